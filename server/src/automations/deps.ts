import type { Agents } from '../agents/agents.ts';
import type { Library } from '../library/library.ts';
import type { Clock } from '../platform/clock.ts';
import type { Commands } from '../platform/commands.ts';
import type { Sql } from '../platform/database.ts';
import type { Queue } from '../platform/jobs.ts';
import type { Platform } from '../platform/platform.ts';
import type { Runs } from '../runs/runs.ts';
import type { Keyring } from '../vault/keyring.ts';
import type { Vault } from '../vault/vault.ts';

export interface AutomationsDeps extends Platform {
  keyring: Keyring;
  commands: Commands;
  vault: Vault;
  agents: Agents;
  library: Library;
  runs: Runs;
}

/** A job that looks at a channel's queues. */
export interface Delivery {
  channelId: string;
}

/** What the files of this folder are handed. */
export interface Deps extends AutomationsDeps {
  deliveries: Queue<Delivery>;
}

export const TOPICS = {
  automations: 'automations',
  notices: 'notices',
  /** Something is due sooner than workers would next look. */
  schedule: 'schedule',
} as const;

export function timeNow(sql: Sql, clock: Clock): Promise<Date> {
  return clock.nowIn(sql);
}
