import type { WaitRequest } from '../../agents/journal.ts';
import type { Clock } from '../../platform/clock.ts';
import type { Failure } from '../../platform/errors.ts';
import type { Job } from '../../platform/jobs.ts';
import { storableText } from '../../platform/json.ts';
import type { Shortfalls } from '../interpreter/shortfalls.ts';
import type { VisitResult } from '../visits/visits.ts';
import type { EventData, EventRow, EventType, LogStream } from './events.ts';
import type { LockRequest } from '../locks/granting.ts';

/** A worker's claim on a run. Writes count only while the run's epoch is still this one. */
export interface Hold {
  runId: string;
  epoch: number;
  job: Job<{ runId: string }>;
  automationId: string | null;
  occurrenceId: string | null;
  threadId: string | null;
}

/** How a holder lets go of a run: parked, or ended. */
export interface Release {
  status: 'WAITING' | 'QUEUED' | 'SUCCEEDED' | 'FAILED' | 'CANCELLED';
  /** The steady time of its earliest timer. */
  wakeAt?: number;
  /** JSON text. */
  output?: string;
  response?: string;
  /** In place of those two: see `result.ts`. */
  sinks?: string;
  error?: Failure;
  failedPath?: string;
  repeatable?: boolean;
  shortfalls?: Shortfalls;
  visits?: VisitResult[];
}

export interface OpenedWait extends WaitRequest {
  id: string;
  path: string;
}

export interface SealedRow {
  seq: number;
  sealed: string;
  /** The run or occurrence at whose end it is erased, because it holds a password that was typed for that alone. */
  erasedWith: string | null;
}

/** What one run writes in one commit. */
export class Batch {
  readonly ledger: Ledger;
  readonly events: EventRow[] = [];
  readonly checkpoints: [key: string, value: string][] = [];
  readonly visits: [serverId: string, name: string][] = [];
  readonly sealedOutputs: SealedRow[] = [];
  readonly openedWaits: OpenedWait[] = [];
  readonly withdrawnWaitIds: string[] = [];
  readonly comments: { waitId: string; number: number; comment: string }[] = [];
  readonly readSignalIds: string[] = [];
  readonly askedLocks: LockRequest[] = [];
  /** The paths of the nodes that have ended. */
  readonly releasedLocks: string[] = [];
  release: Release | undefined;
  /** Set when its flush begins. Later writes go in the next batch. */
  sealed = false;
  /** The characters of its events and sealed outputs. */
  length = 0;
  /** How many nodes start with it. */
  starts = 0;

  constructor(ledger: Ledger) {
    this.ledger = ledger;
  }
}

export interface LedgerDeps {
  clock: Clock;
  flush: (batch: Batch) => Promise<void>;
}

export class RunLostError extends Error {
  constructor() {
    super('This worker no longer holds the run.');
  }
}

const MAX_LOG_EVENT_LENGTH = 64 * 1024;
/** A run whose unsent text passes this must wait for the database. */
const MAX_UNSENT_LENGTH = 1024 * 1024;

/** The holder's end of a run's ledger. Writing is synchronous; `committed` tells when it is durable. */
export class Ledger {
  readonly hold: Hold;
  /** Set when a write failed or the run was lost. Nothing more is written, so the ledger has no gap. */
  failure: Error | undefined;
  onFailure: (error: Error) => void = () => {};
  readonly #flush: (batch: Batch) => Promise<void>;
  readonly #clock: Clock;
  #visited: Set<string> | undefined;
  #seq: number;
  #batch: Batch | undefined;
  #committed: Promise<void> = Promise.resolve();
  #released = false;

  constructor(hold: Hold, lastSeq: number, { flush, clock }: LedgerDeps) {
    this.#clock = clock;
    this.hold = hold;
    this.#seq = lastSeq;
    this.#flush = flush;
  }

  /** The batch that the next flush takes. */
  get batch(): Batch {
    // Nodes unwind after the run is let go, and what they write then goes nowhere.
    if (this.#released || this.failure) return new Batch(this);
    if (!this.#batch || this.#batch.sealed) {
      this.#batch = new Batch(this);
      this.#committed = this.#flush(this.#batch);
      this.#committed.catch((error: Error) => this.fail(error));
    }
    return this.#batch;
  }

  append<Type extends Exclude<EventType, LogStream>>(
    type: Type,
    path: string,
    data: EventData[Type],
  ): EventRow {
    return this.appendText(type, path, JSON.stringify(data));
  }

  appendText(type: EventType, path: string, data: string, output?: EventRow['output']): EventRow {
    const row = { seq: ++this.#seq, at: +this.#clock.now(), type, path, data, output };
    const { batch } = this;
    batch.events.push(row);
    batch.length += data.length + (output?.length ?? 0);
    return row;
  }

  addVisit(serverId: string, name: string): void {
    if (this.#visited?.has(serverId)) return;
    (this.#visited ??= new Set()).add(serverId);
    this.batch.visits.push([serverId, name]);
  }

  addSealedOutput(row: SealedRow): void {
    this.batch.sealedOutputs.push(row);
    this.batch.length += row.sealed.length;
  }

  get lastSeq(): number {
    return this.#seq;
  }

  /** A promise only when writers should slow down. It never rejects. */
  get backlog(): Promise<void> | undefined {
    return this.#batch && this.#batch.length > MAX_UNSENT_LENGTH
      ? this.#committed.catch(() => {})
      : undefined;
  }

  /** Returns a promise only when the caller should slow down. */
  log(stream: LogStream, path: string, text: string): Promise<void> | undefined {
    const { batch } = this;
    let rest = storableText(text).toWellFormed();
    const last = batch.events.at(-1);
    if (
      last?.type === stream &&
      last.path === path &&
      last.data.length + rest.length <= MAX_LOG_EVENT_LENGTH
    ) {
      last.data += rest;
      batch.length += rest.length;
      rest = '';
    }
    while (rest) {
      const splitsPair = (rest.codePointAt(MAX_LOG_EVENT_LENGTH - 1) ?? 0) > 0xffff;
      const end = MAX_LOG_EVENT_LENGTH - Number(splitsPair);
      this.appendText(stream, path, rest.slice(0, end));
      rest = rest.slice(end);
    }
    return this.backlog;
  }

  /** Resolves once all that was written so far is durable. */
  committed(): Promise<void> {
    return this.#released || this.failure
      ? Promise.reject(this.failure ?? new RunLostError())
      : this.#committed;
  }

  /** The holder's last write. */
  release(release: Release): Promise<void> {
    this.append('run', '', { status: release.status });
    this.batch.release = release;
    const committed = this.committed();
    this.#released = true;
    return committed;
  }

  fail(error: Error): void {
    if (this.failure) return;
    this.failure = error;
    this.onFailure(error);
  }
}
