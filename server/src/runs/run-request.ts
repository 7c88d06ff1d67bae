import type { Sql, Store } from '../platform/database.ts';
import type { RunSource, RunStatus } from '../platform/generated/prisma/enums.ts';
import type { Json, JsonObject } from '../platform/json.ts';
import type { AdHoc } from './launch/ad-hoc.ts';

/** What templates see as `trigger`. */
export interface RunTrigger {
  kind: string;
  input: string | null;
  prompt: string | null;
  /** Left out unless an event or a webhook gave them. */
  event?: string | null;
  headers?: Record<string, string>;
  payload: Json;
}

/** What an automation asks of its runs. */
export interface RunSetting {
  /** Whoever last changed the automation, if they did so by right of a grant. */
  granteeId?: string;
  toolApproval?: 'AUTO' | 'ASK';
  growing?: boolean;
  /** Given to every agent, beside its own. */
  skills?: string[];
  workspaceId?: string;
  /** The run that templates see as `previous`. */
  previousRunId?: string;
  lineage?: string[];
  /** A person's re-run is no occurrence, but has the earlier turns of the one that it repeats. */
  repeatsOccurrenceId?: string;
  /** Whoever pressed Run now. */
  startedBy?: string;
}

/** The person who started a run. An occurrence has one, through all its attempts, only if someone pressed Run now. */
export function starterOf(
  { ownerId, occurrenceId }: { ownerId: string; occurrenceId?: string | null },
  setting: RunSetting,
): string | null {
  return occurrenceId ? (setting.startedBy ?? null) : ownerId;
}

export interface RunOrigin {
  ownerId: string;
  source: RunSource;
  automationId?: string;
  occurrenceId?: string;
  threadId?: string;
}

export interface Supplied {
  /** A password's value may be `{{ secrets.<name> }}`. With the source COPILOT, passwords here are dropped. */
  inputs?: JsonObject;
  /** Inputs that a person posted through the secure form. They count whatever the source. */
  secureInputs?: JsonObject;
}

export interface WorkflowRequest extends RunOrigin, Supplied {
  workflowId: string;
  version?: number;
  /** `kind` defaults to the source in lower case, and `prompt` to `input`. */
  trigger?: Partial<RunTrigger>;
  setting?: RunSetting;
}

export interface OneOffRequest extends RunOrigin {
  script: { id: string; vault: string; server: string; credential: string; env?: JsonObject };
}

/** Made by `adHocRequest`. */
export interface AdHocRequest extends RunOrigin {
  adHoc: AdHoc;
}

/** The new run has the trigger and setting of the old one. */
export interface RerunRequest extends RunOrigin, Supplied {
  rerunOf: string;
  fromFailure?: boolean;
  /** An automation's retry keeps the versions of its first attempt. */
  keepVersions?: boolean;
}

export type RunRequest = WorkflowRequest | OneOffRequest | AdHocRequest | RerunRequest;

/** A run that has ended (its status is final), or that has opened a wait (its status is WAITING). */
export interface RunChange {
  runId: string;
  status: RunStatus;
  automationId: string | null;
  occurrenceId: string | null;
  threadId: string | null;
}

export interface Rerun {
  runId: string;
  automationId: string;
  /** The occurrence that it repeats. */
  repeats?: string;
}

/** A higher part's interest in runs. Every member is optional. */
export interface RunListener {
  /** Called in the commit that ends these runs or opens their waits. Queue jobs here and do little else. */
  runsChanged?(tx: Sql, changes: RunChange[]): Promise<void>;
  /** Called in the commit that creates a person's re-run of an automation's run. Throw to refuse it. */
  admitRerun?(tx: Store, rerun: Rerun): Promise<void>;
  /** Which of these runs must outlive the retention period. */
  runsInUse?(sql: Sql, runIds: string[]): Promise<string[]>;
}
