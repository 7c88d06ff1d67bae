import type { SecretName } from '../plans.ts';
import type { NodeBody } from '../../library/document.ts';
import type { Reference } from '../../library/liquid/compile.ts';
import type { TemplateScope } from '../../library/templates.ts';
import type { Clock } from '../../platform/clock.ts';
import type { Database } from '../../platform/database.ts';
import { parseJson } from '../../platform/json.ts';
import type { Keyring } from '../../vault/keyring.ts';
import type { Masker } from '../../vault/masker.ts';
import type { Calls } from '../calls/calls.ts';
import {
  hasEnded,
  MAX_INLINE_LENGTH,
  type NodeState,
  type Stop,
  storedFormOf,
  withoutInputs,
} from '../ledger/events.ts';
import type { Ledger, Release } from '../ledger/ledger.ts';
import type { NodeRecord } from '../ledger/node-record.ts';
import type { NodeContext, NodeKind, NodeServices } from '../node-kind.ts';
import { type Sent, type Signal, STOP } from '../signals.ts';
import { Activity } from './activity.ts';
import type { Checkpoints } from './checkpoints.ts';
import { type NewOutput, Outputs } from './outputs.ts';
import { Pacer } from './pacer.ts';
import { CANCELLED, Scope } from './scope.ts';
import type { Stops } from './stops.ts';

export interface Engine {
  db: Database;
  clock: Clock;
  keyring: Keyring;
  services: NodeServices;
  calls: Calls;
  kinds: Map<string, NodeKind>;
  /** The paths by which a node's templates, and its body's, read `nodes` and `previous`. */
  outputsReadBy(node: NodeBody): Reference['path'][];
  reportBug(error: unknown): void;
}

/** What earlier holders left in the database. */
export interface Progress {
  root: NodeRecord;
  checkpoints: Checkpoints;
  startedNodes: number;
  stops: Stops;
}

export interface ExecutionParts {
  engine: Engine;
  run: NodeContext['run'];
  runView: TemplateScope['run'];
  ledger: Ledger;
  progress: Progress;
  masker: Masker;
  /** Throws when the secret cannot be had. */
  secret(wanted: SecretName): string;
}

export const SECRETS_KEY = 'secrets';

/** Resuming a run replays its nodes, so parking for less than this, plus a millisecond for each node, is a loss. */
const SHORTEST_PARK_MS = 500;
/** How long a run that gave up its slot stays away before it queues again. */
const GIVE_WAY_MS = { least: 1000, most: 30_000 };

/** One run, for as long as this worker holds it. It lives in memory, and the ledger can rebuild it. */
export class Execution {
  readonly engine: Engine;
  readonly run: NodeContext['run'];
  /** What templates see as `run`. */
  readonly runView: TemplateScope['run'];
  readonly ledger: Ledger;
  readonly progress: Progress;
  readonly masker: Masker;
  readonly outputs: Outputs;
  readonly pacer: Pacer;
  readonly secret: ExecutionParts['secret'];
  readonly activity: Activity;
  /** By the key that each waits for, the nodes to tell of that signal and of any stop. */
  readonly waiters: Map<string, () => void> = new Map();
  /** Settles when the run is parked, ended or lost. */
  readonly released: Promise<void>;
  /** Everything runs inside this, but for cleanup nodes. */
  readonly scope: Scope = new Scope();
  /** Replaced whenever a cancel stops cleanup, so that the cleanup nodes which come later still run. */
  cleanupScope: Scope = new Scope();
  /** The worker is shutting down: nodes in progress finish, and the rest is left to another worker. */
  draining = false;
  /** Called when all that the run could do is queued for outside calls. It keeps its slot until `giveWay`. */
  onStalled: () => void = () => {};
  readonly #releasing = Promise.withResolvers<void>();
  readonly #readSignalIds = new Set<string>();
  readonly #restoredSecrets: number;
  #isReleased = false;

  constructor({ engine, run, runView, ledger, progress, masker, secret }: ExecutionParts) {
    this.engine = engine;
    this.run = run;
    this.runView = runView;
    this.ledger = ledger;
    this.progress = progress;
    this.masker = masker;
    this.activity = new Activity(engine.clock, () => this.#parkIfWorthIt());
    this.outputs = new Outputs(engine, ledger, masker);
    this.pacer = new Pacer(ledger);
    this.#restoredSecrets = masker.secrets.length;
    this.secret = secret;
    this.released = this.#releasing.promise;
    this.#stopScope();
    ledger.onFailure = (error) => {
      this.#releasing.reject(error);
      this.#unwind();
    };
  }

  /** Steady time, in which every timer and deadline is stored. */
  now(): number {
    return this.engine.clock.steady();
  }

  /** Writes a node's new state, which must be masked already, with the output that it has just made. */
  record(record: NodeRecord, path: string, state: NodeState, made?: NewOutput): void {
    if (made) Object.assign(state, this.outputs.store(made, this.ledger.lastSeq + 1));
    if (made?.toStore) this.pacer.noteOutput(made.toStore.bytes);
    const { data, output } = storedFormOf(state, made?.text);
    const { seq, at } = this.ledger.appendText('node', path, data, output);
    const isLong = data.length > MAX_INLINE_LENGTH;
    record.apply(isLong ? withoutInputs(state, { runId: this.run.id, seq }) : state, seq, at);
  }

  /** Stores a checkpoint, and returns the value as a later pass would read it. */
  remember<T>(key: string, value: T): T {
    const text = JSON.stringify(value);
    this.progress.checkpoints.set(key, text);
    this.ledger.batch.checkpoints.push([key, text]);
    return parseJson<T>(text);
  }

  recall<T>(key: string): T | undefined {
    const text = this.progress.checkpoints.get(key);
    return text === undefined ? undefined : parseJson<T>(text);
  }

  /** A signal is deleted in the commit that records it, and can be read again until then. */
  receive({ id, key, value }: Signal<Sent> & { id: string }): void {
    if (this.#readSignalIds.has(id)) return;
    this.#readSignalIds.add(id);
    this.ledger.batch.readSignalIds.push(id);
    if (key === STOP) return this.stop(value as Stop);
    this.remember(key, value);
    this.waiters.get(key)?.();
  }

  /** A timer's signal is not stored, since each holder can tell it from the time. Returns how to call it off. */
  signalAt(key: string, at: number): () => void {
    const ring = () => {
      this.progress.checkpoints.set(key, JSON.stringify({ at }));
      this.waiters.get(key)?.();
    };
    if (at <= this.now()) ring();
    return this.activity.at(at, ring);
  }

  stop({ by, resolved, withoutCleanup, failure }: Stop): void {
    const stop = { by, resolved, withoutCleanup, failure };
    const { seq } = this.ledger.append('cancel', '', stop);
    this.progress.stops.add(stop, seq);
    this.#stopScope();
    if (this.progress.stops.cleanupStoppedSeq === seq) {
      this.cleanupScope.abort(CANCELLED);
      this.cleanupScope = new Scope();
    }
    for (const wake of this.waiters.values()) wake();
  }

  #stopScope(): void {
    const { firstCancelSeq, isResolved } = this.progress.stops;
    if (firstCancelSeq > 0) this.scope.abort(CANCELLED);
    else if (isResolved) this.scope.halt();
  }

  drain(): void {
    this.draining = true;
    this.activity.check();
  }

  get isReleased(): boolean {
    return this.#isReleased;
  }

  /** Parks a stalled run. The longer it has queued, the longer it stays away, so that a backlog costs few replays. */
  giveWay(): void {
    const { queuedSince, wakeAt } = this.activity;
    const awayMs = Math.min(
      Math.max((+this.engine.clock.now() - queuedSince) / 2, GIVE_WAY_MS.least),
      GIVE_WAY_MS.most,
    );
    this.release({ status: 'WAITING', wakeAt: Math.min(wakeAt, this.now() + awayMs) });
  }

  release(release: Release): void {
    if (this.#isReleased) return;
    if (!hasEnded(release.status)) this.#passSecretsOn();
    this.#releasing.resolve(this.ledger.release(release));
    this.#unwind();
  }

  /** The next holder must mask what this one has met on the way, such as a server's password. */
  #passSecretsOn(): void {
    const met = this.masker.secrets.slice(this.#restoredSecrets);
    if (met.length > 0) this.remember(`${SECRETS_KEY} ${this.ledger.hold.epoch}`, this.outputs.seal(met));
  }

  /** Ends what is still in memory, with its timers and connections. None of that reaches the ledger. */
  #unwind(): void {
    this.#isReleased = true;
    this.scope.abort(CANCELLED);
    this.cleanupScope.abort(CANCELLED);
  }

  #parkIfWorthIt(): void {
    const { isStalled, wakeAt } = this.activity;
    if (this.draining) this.release({ status: 'QUEUED' });
    else if (isStalled) this.onStalled();
    else if (wakeAt - this.now() > SHORTEST_PARK_MS + this.progress.startedNodes) {
      this.release({ status: 'WAITING', wakeAt: wakeAt === Infinity ? undefined : wakeAt });
    }
  }
}
