import type { WaitAnswer } from '../../agents/journal.ts';
import type { Database } from '../../platform/database.ts';
import { type Json, parseJson } from '../../platform/json.ts';
import type { Masker } from '../../vault/masker.ts';
import type { InboxMessage } from '../inbox.ts';
import { type Cancel, type NodeState, storedFormOf } from '../ledger/events.ts';
import type { Ledger, Release } from '../ledger/ledger.ts';
import type { NodeRecord } from '../ledger/node-record.ts';
import { MAX_OUTPUT_BYTES, type NodeContext, type NodeKind, type NodeServices } from '../node-kind.ts';
import { Activity } from './activity.ts';
import { CANCELLED, Scope } from './scope.ts';

export interface Engine {
  db: Database;
  services: NodeServices;
  kinds: Map<string, NodeKind>;
  reportBug(error: unknown): void;
}

/** What earlier holders left in the database. */
export interface Progress {
  root: NodeRecord;
  checkpoints: Map<string, string>;
  startedNodes: number;
  /** The seqs of the first and newest cancel events, or 0. */
  firstCancelSeq: number;
  lastCancelSeq: number;
  /** A cancel asked that no cleanup node run. */
  withoutCleanup?: boolean;
}

export interface ExecutionParts {
  engine: Engine;
  run: NodeContext['run'];
  ledger: Ledger;
  progress: Progress;
  masker: Masker;
  /** Throws when the secret cannot be had. */
  secret(name: string): string;
}

export type TimedAnswer = WaitAnswer & { at: number };

/** Resuming a run replays its nodes, so parking for less than this, plus a millisecond for each node, is a loss. */
const SHORTEST_PARK_MS = 500;

/** One run, for as long as this worker holds it. It lives in memory, and the ledger can rebuild it. */
export class Execution {
  readonly engine: Engine;
  readonly run: NodeContext['run'];
  readonly ledger: Ledger;
  readonly progress: Progress;
  readonly masker: Masker;
  readonly secret: (name: string) => string;
  readonly activity: Activity = new Activity((wakeAt) => this.#parkIfWorthIt(wakeAt));
  /** Who to tell when a wait is answered or closed, by its id. */
  readonly waiters: Map<string, () => void> = new Map();
  /** Settles when the run is parked, ended or lost. */
  readonly released: Promise<void>;
  /** Everything runs inside this, but for cleanup nodes. */
  readonly scope: Scope = new Scope();
  /** Replaced whenever a cancel stops cleanup, so that the cleanup nodes which come later still run. */
  cleanupScope: Scope = new Scope();
  /** The worker is shutting down: nodes in progress finish, and the rest is left to another worker. */
  draining = false;
  readonly #releasing = Promise.withResolvers<void>();
  readonly #readMessageIds = new Set<string>();
  #isReleased = false;

  constructor({ engine, run, ledger, progress, masker, secret }: ExecutionParts) {
    this.engine = engine;
    this.run = run;
    this.ledger = ledger;
    this.progress = progress;
    this.masker = masker;
    this.secret = secret;
    this.released = this.#releasing.promise;
    if (progress.firstCancelSeq > 0) this.scope.abort(CANCELLED);
    ledger.onFailure = (error) => {
      this.#releasing.reject(error);
      this.#unwind();
    };
  }

  /** Writes a node's new state. It must be masked already. */
  record(record: NodeRecord, path: string, state: NodeState): void {
    const { data, output } = storedFormOf(state);
    if (output && output.length > MAX_OUTPUT_BYTES / 3 && outputBytes(state.output) > MAX_OUTPUT_BYTES)
      return this.record(record, path, { ...state, output: null, outputDropped: 'too_large' });
    const { seq, at } = this.ledger.appendText('node', path, data, output);
    record.apply(state, seq, at);
  }

  /** Stores a checkpoint, and returns the value as a later pass would read it. */
  remember<T>(key: string, value: T): T {
    const text = JSON.stringify(value);
    this.progress.checkpoints.set(key, text);
    this.ledger.batch.checkpoints.push([key, text]);
    return parseJson<T>(text);
  }

  masked<T>(value: T): T {
    return this.masker.value((value ?? null) as Json) as T;
  }

  recall<T>(key: string): T | undefined {
    const text = this.progress.checkpoints.get(key);
    return text === undefined ? undefined : parseJson<T>(text);
  }

  answerTo(waitId: string): TimedAnswer | undefined {
    return this.recall(`answer ${waitId}`);
  }

  /** A message leaves the inbox in the commit that records it, and can be read again until then. */
  receive(id: string, message: InboxMessage): void {
    if (this.#readMessageIds.has(id)) return;
    this.#readMessageIds.add(id);
    this.ledger.batch.readMessageIds.push(id);
    if (message.type === 'answer') {
      const { waitId, path, answer } = message;
      const { at: _at, ...masked } = this.remember(`answer ${waitId}`, {
        ...answer,
        value: this.masked(answer.value),
      });
      this.ledger.append('answer', path, { waitId, ...masked });
      this.waiters.get(waitId)?.();
    } else this.#cancel({ by: message.by, withoutCleanup: message.withoutCleanup });
  }

  /** Cleanup nodes that started before this seq are to stop. The first cancel spares them, and any later one does not. */
  get cleanupStoppedSeq(): number {
    const { firstCancelSeq, lastCancelSeq, withoutCleanup } = this.progress;
    return withoutCleanup || lastCancelSeq > firstCancelSeq ? lastCancelSeq : 0;
  }

  #cancel(cancel: Cancel): void {
    const { progress } = this;
    progress.lastCancelSeq = this.ledger.append('cancel', '', cancel).seq;
    progress.firstCancelSeq ||= progress.lastCancelSeq;
    progress.withoutCleanup ||= cancel.withoutCleanup;
    this.scope.abort(CANCELLED);
    if (this.cleanupStoppedSeq > 0) {
      this.cleanupScope.abort(CANCELLED);
      this.cleanupScope = new Scope();
    }
    // A cancel closes every open wait, a cleanup node's too.
    for (const wake of this.waiters.values()) wake();
  }

  drain(): void {
    this.draining = true;
    this.activity.check();
  }

  release(release: Release): void {
    if (this.#isReleased) return;
    this.#releasing.resolve(this.ledger.release(release));
    this.#unwind();
  }

  /** Ends what is still in memory, with its timers and connections. None of that reaches the ledger. */
  #unwind(): void {
    this.#isReleased = true;
    this.scope.abort(CANCELLED);
    this.cleanupScope.abort(CANCELLED);
  }

  #parkIfWorthIt(wakeAt: number | undefined): void {
    if (this.draining) this.release({ status: 'QUEUED' });
    else if (wakeAt === undefined || wakeAt - Date.now() > SHORTEST_PARK_MS + this.progress.startedNodes) {
      this.release({ status: 'WAITING', wakeAt });
    }
  }
}

export function outputBytes(output: Json | undefined): number {
  return Buffer.byteLength(typeof output === 'string' ? output : JSON.stringify(output ?? null));
}
