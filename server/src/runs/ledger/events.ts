import type { WaitAnswer, WaitRequest } from '../../agents/journal.ts';
import type { Failure } from '../../platform/errors.ts';
import type { RunStatus } from '../../platform/generated/prisma/enums.ts';
import { parseJson } from '../../platform/json.ts';
import { MASK } from '../../vault/masker.ts';
import type { NodeDetails } from '../node-kind.ts';
import type { EventRef, Part } from './outputs.ts';

export const NODE_STATUSES = [
  'PENDING',
  'RUNNING',
  'WAITING',
  'SUCCEEDED',
  'FAILED',
  'SKIPPED',
  'CANCELLED',
] as const;
export type NodeStatus = (typeof NODE_STATUSES)[number];

export type LogStream = 'stdout' | 'stderr';

/** Failures that did not fail the node or run around them. */
export interface Tolerated {
  failures: number;
  /** How many servers or items there were, when all the failures are among one node's. */
  outOf?: number;
}

/** A cancel, or with `resolved` its gentler form. */
export interface Stop {
  /** Its cause has gone away. Work in progress finishes. */
  resolved?: boolean;
  /** The person's name. */
  by?: string;
  /** No cleanup node starts, and those in progress stop. */
  withoutCleanup?: boolean;
  /** Watchbill itself stopped the run, which fails with this. */
  failure?: Failure;
}

/** The newest of these is all there is to know about a node. PENDING forgets the node and all inside it. */
export interface NodeState extends NodeDetails, Part {
  status: NodeStatus;
  /** Only on the event that starts an attempt. */
  attempt?: number;
  /** The event that has its `inputs`, when they are too long to carry about. */
  inputsAt?: EventRef;
  error?: Failure;
  /** Where the error arose, when that is inside this node. */
  failedPath?: string;
  /** SUCCEEDED in spite of these. */
  tolerated?: Tolerated;
  /** WAITING for the next attempt, until this time. */
  retryAt?: number;
  /** WAITING for a person. */
  waitId?: string;
  /** WAITING in the queue for an outside call: for this, such as "a free session on db-1". */
  waitingFor?: string;
  /** WAITING for the lock of this name. */
  waitingForLock?: string;
  /** It ended without getting its lock, so there is nothing to undo. */
  unbegun?: boolean;
  /** SKIPPED because the run was stopping, and not because its branch was not taken. */
  blocked?: boolean;
  /** Running it again could repeat an outside effect, or ask what was already refused. */
  unsafeToRepeat?: boolean;
  /** The run whose result this is, in a re-run from failure. */
  keptFrom?: string;
  /** Its path in that run, where a map's item may have stood elsewhere. */
  keptFromPath?: string;
  /** A fingerprint of a map child's item. */
  item?: string;
}

/** The data of each type of event. */
export interface EventData {
  run: { status: RunStatus };
  node: NodeState;
  stdout: string;
  stderr: string;
  wait: { waitId: string; kind: WaitRequest['kind']; message: string };
  answer: { waitId: string; leavesOpen?: boolean } & WaitAnswer;
  withdrawn: { waitId: string };
  cancel: Stop;
}

export type EventType = keyof EventData;

/** An event as it is stored: a log's data is its text, and any other's is JSON. */
export interface EventRow {
  seq: number;
  /** Milliseconds since 1970. */
  at: number;
  type: EventType;
  path: string;
  data: string;
  /** A node's output as JSON. It is stored beside the data, since it can be large and most readers leave it out. */
  output?: string | null;
}

/** A node event as it is read back. Its `output` is null when it was too long to send unasked. */
export interface NodeRow extends EventRow {
  outputBytes: number;
}

/** In characters of JSON. Anything longer is left in the database until it is needed. */
export const MAX_INLINE_LENGTH = 2048;

export function nodeStateIn(runId: string, { seq, data, output, outputBytes }: NodeRow): NodeState {
  const state = parseJson<NodeState>(data);
  if (state.stored) return state;
  // The oldest events have their output inside their data.
  const text = state.output === undefined ? output : JSON.stringify(state.output);
  if (text === '') return state;
  if (text && text.length <= MAX_INLINE_LENGTH && !text.includes(MASK))
    return { ...state, output: parseJson(text) };
  // Only version 0.2 left a long or masked output without a reference.
  const bytes = text ? Buffer.byteLength(text) : outputBytes;
  return { ...state, output: undefined, stored: { runId, seq, bytes, masks: 'lost', mayNotify: true } };
}

export function withoutInputs(state: NodeState, inputsAt: EventRef): NodeState {
  return state.inputs === undefined ? state : { ...state, inputs: undefined, inputsAt };
}

/** `text` is for the event's own column, where that is known already. */
export function storedFormOf(state: NodeState, text?: string): Pick<EventRow, 'data' | 'output'> {
  if (state.output === undefined) return { data: JSON.stringify(state), output: text };
  return {
    data: JSON.stringify({ ...state, output: undefined }),
    output: text ?? JSON.stringify(state.output),
  };
}

export type RunEvent = {
  [Type in EventType]: Omit<EventRow, 'type' | 'data' | 'output'> & { type: Type; data: EventData[Type] };
}[EventType];

export function isLog(type: EventType): type is LogStream {
  return type === 'stdout' || type === 'stderr';
}

export function decodeEvent(row: EventRow): RunEvent {
  return (isLog(row.type) ? row : { ...row, data: parseJson<unknown>(row.data) }) as RunEvent;
}

export function hasEnded(status: NodeStatus | RunStatus): boolean {
  return status === 'SUCCEEDED' || status === 'FAILED' || status === 'SKIPPED' || status === 'CANCELLED';
}

/** What a node lacks, such as "a free session on db-1". */
export function lackOf({ waitingFor, waitingForLock }: NodeState): string | undefined {
  return waitingForLock === undefined ? waitingFor : `the lock "${waitingForLock}"`;
}
