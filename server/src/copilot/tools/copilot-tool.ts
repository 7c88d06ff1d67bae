import type { Actor } from '../../access/actor.ts';
import type { Callable } from '../../agents/executor.ts';
import type { Thread, ThreadMode } from '../../platform/generated/prisma/client.ts';
import { type Json, parseJson } from '../../platform/json.ts';
import type { CopilotDeps } from '../deps.ts';
import type { ThreadChange } from '../thread-change.ts';
import type { GateReason, LaunchGate } from '../turns/launch-gate.ts';
import { rowsFor, type Rows } from '../../access/visible-rows.ts';

/** The turn that a tool is called in: one held by a worker, or a single MCP call. */
export interface TurnScope {
  id: string;
  /** As they stood when the present call began. */
  actor: Actor;
  thread: Pick<Thread, 'id' | 'automationId' | 'throughNumber'>;
  gate: LaunchGate;
  /** Set for an MCP call, whose caller sees no cards and needs a link to the app instead. */
  link?: string;
  /** Reads `actor` again and gives the mode, since either can be lowered in the middle of a turn. */
  refresh(): Promise<ThreadMode>;
  /** One transaction on the thread. It is refused once the turn was stopped or has moved to another worker. */
  change<T>(work: (change: ThreadChange) => Promise<T>): Promise<T>;
}

export interface CopilotToolContext extends CopilotDeps {
  turn: TurnScope;
  signal: AbortSignal;
}

export interface CopilotTool<Args = unknown> extends Callable<CopilotToolContext, Args> {
  /** The lowest mode that has it. */
  mode: ThreadMode;
  /** Why a turn that calls it can launch nothing afterwards. Results that are `readOutput` last for one turn. */
  closesGate?: GateReason;
  /** What later turns are given of a result that quotes logs only in part. */
  remembered?(text: string): string;
  onlyInDiscussions?: boolean;
  /** What the chat shows while it runs, such as `Read workflow`. */
  label: string;
}

export function defineCopilotTool<Args>(tool: CopilotTool<Args>): CopilotTool {
  return tool as CopilotTool;
}

/** Drops `undefined` and writes times as text. */
export function toJson(value: unknown): Json {
  return parseJson(JSON.stringify(value));
}

/** The database as the turn's person may see it. */
export function rowsOf({ db, turn }: CopilotToolContext): Rows {
  return rowsFor(db, turn.actor);
}

export function snakeCase(name: string): string {
  return name.replaceAll(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}
