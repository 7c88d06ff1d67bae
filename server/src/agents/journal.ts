import type { WaitRules } from '../access/answering.ts';
import type { Store } from '../platform/database.ts';
import type { Json } from '../platform/json.ts';

export interface WaitRequest {
  kind: 'INTERRUPT' | 'QUESTION' | 'TOOL_APPROVAL';
  message: string;
  payload?: Json;
  /** Only Approve (RESUME) and Reject are allowed. */
  approval?: boolean;
  /** Who may answer, and how many must. */
  rules?: WaitRules;
}

export interface WaitAnswer {
  decision: 'RESUME' | 'SKIP' | 'REJECT';
  value: string | null;
  comment?: string;
  answeredBy: { id: string; name: string; email?: string };
}

/** The answer that closed a wait. */
export interface WaitOutcome extends WaitAnswer {
  /** The approvals that came before it and still counted, where several were required. */
  earlier?: WaitAnswer[];
}

/** The server that a call needs a session on. */
export interface CalledServer {
  id: string;
  name: string;
}

export interface CallTurn {
  /** Then what was read before the call may be out of date. */
  hasQueued: boolean;
  /** Tells of a further queue that the call has met inside its work, and of when that queue has served it. */
  whenFull(served: Promise<void>, what: string): void;
}

/**
 * Lets ordinary async code survive parking and crashes. After either, the code runs again from its start, and each
 * call here returns what it returned before. So keys must be the same every time and unique within one journal.
 * Values and payloads are stored as JSON and not masked, since only the caller can tell their text from their
 * structure: mask the text first. Make one call at a time.
 * When the node is cancelled or times out, or its wait is withdrawn, calls reject and the node's signal aborts:
 * never swallow an error once that signal is aborted.
 */
export interface Journal {
  /** Runs `work` unless an earlier pass finished it. A throw is not stored. */
  step<T>(key: string, work: (journal: Journal) => Promise<T>): Promise<T>;
  /** A step that only writes to the database: its effect and its result commit together. */
  transact<T>(key: string, work: (tx: Store) => Promise<T>): Promise<T>;
  /**
   * Await this just before an outside effect. If the process dies before the enclosing step or node finishes,
   * that step or node fails with `outcome_unknown`, unless the node is repeatable.
   */
  beginEffect(): Promise<void>;
  /**
   * Wrap each call to the outside in this, with its timers and its `beginEffect`. A worker makes only so many at once,
   * so `work` may have to queue. The node then says so, its timeout stands still, and its run may be parked.
   */
  call<T>(work: (turn: CallTurn) => Promise<T>, server?: CalledServer): Promise<T>;
  /** Until this time, on the clock of `performance.now()`, no other worker can have taken this work over. */
  readonly heldUntil: number;
  wait(key: string, request: WaitRequest): Promise<WaitOutcome>;
  sleep(key: string, ms: number): Promise<void>;
}
