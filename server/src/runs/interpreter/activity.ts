import type { Clock } from '../../platform/clock.ts';

/** Twice the most outside calls that a worker makes at once, so that there is always a next one ready. */
const CROWD = 2000;

/** Tells when a run can do nothing but wait, and until when. */
export class Activity {
  readonly #clock: Clock;
  readonly #onIdle: () => void;
  readonly #timers = new Set<{ at: number }>();
  /** The nodes that stand in the queue for an outside call, and since when. They are not busy. */
  readonly #queued = new Set<{ since: number }>();
  #busy = 0;
  #checkDue = false;
  #thinningOut: PromiseWithResolvers<void> | undefined;

  constructor(clock: Clock, onIdle: () => void) {
    this.#clock = clock;
    this.#onIdle = onIdle;
  }

  begin(): void {
    this.#busy++;
  }

  end(): void {
    if (--this.#busy + this.#queued.size <= CROWD / 2) {
      this.#thinningOut?.resolve();
      this.#thinningOut = undefined;
    }
    this.check();
  }

  /** Call it just before `end`. Returns what to call when the node leaves the queue. */
  queue(since: number): () => void {
    const entry = { since };
    this.#queued.add(entry);
    return () => this.#queued.delete(entry);
  }

  /** Nothing works, and something would if its call had a place. */
  get isStalled(): boolean {
    return this.#busy === 0 && this.#queued.size > 0;
  }

  get queuedSince(): number {
    return this.#queued.values().reduce((min, { since }) => Math.min(min, since), Infinity);
  }

  /** When the next timer is due, or Infinity. */
  get wakeAt(): number {
    return this.#timers.values().reduce((min, { at }) => Math.min(min, at), Infinity);
  }

  get isCrowded(): boolean {
    return this.#busy + this.#queued.size >= CROWD;
  }

  /** Resolves once half of the crowd has gone. */
  uncrowded(): Promise<void> {
    return (this.#thinningOut ??= Promise.withResolvers()).promise;
  }

  /** Looks after the promises in hand have run, since a finished node starts its children through them. */
  check(): void {
    if (this.#busy > 0 || this.#checkDue) return;
    this.#checkDue = true;
    setImmediate(() => {
      this.#checkDue = false;
      if (this.#busy === 0) this.#onIdle();
    });
  }

  /** A timer that a parked run is woken for. Returns how to clear it. */
  at(at: number, action: () => void): () => void {
    const timer = { at };
    this.#timers.add(timer);
    const callOff = this.#clock.at(at, () => {
      this.#timers.delete(timer);
      action();
      this.check();
    });
    return () => {
      callOff();
      this.#timers.delete(timer);
    };
  }
}
