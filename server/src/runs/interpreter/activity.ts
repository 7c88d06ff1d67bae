/** The longest delay that setTimeout takes. */
const MAX_DELAY_MS = 2 ** 31 - 1;
/** Twice the most outside calls that a worker makes at once, so that there is always a next one ready. */
const CROWD = 2000;

/** Tells when a run can do nothing but wait, and until when. */
export class Activity {
  readonly #now: () => number;
  readonly #onIdle: (wakeAt: number | undefined) => void;
  readonly #timers = new Set<{ at: number; handle: NodeJS.Timeout }>();
  #busy = 0;
  #checkDue = false;
  #thinningOut: PromiseWithResolvers<void> | undefined;

  constructor(now: () => number, onIdle: (wakeAt: number | undefined) => void) {
    this.#now = now;
    this.#onIdle = onIdle;
  }

  begin(): void {
    this.#busy++;
  }

  end(): void {
    if (--this.#busy <= CROWD / 2) {
      this.#thinningOut?.resolve();
      this.#thinningOut = undefined;
    }
    this.check();
  }

  get isCrowded(): boolean {
    return this.#busy >= CROWD;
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
      if (this.#busy > 0) return;
      const earliest = this.#timers.values().reduce((min, { at }) => Math.min(min, at), Infinity);
      this.#onIdle(earliest === Infinity ? undefined : earliest);
    });
  }

  /** A timer that a parked run is woken for. Returns how to clear it. */
  at(at: number, action: () => void): () => void {
    const clear = () => {
      clearTimeout(timer.handle);
      this.#timers.delete(timer);
    };
    const arm = (): NodeJS.Timeout =>
      setTimeout(
        () => {
          if (this.#now() < at) return void (timer.handle = arm());
          clear();
          action();
          this.check();
        },
        Math.min(Math.max(at - this.#now(), 0), MAX_DELAY_MS),
      );
    const timer = { at, handle: arm() };
    this.#timers.add(timer);
    return clear;
  }
}
