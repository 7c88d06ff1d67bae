const LONGEST_STEP_MS = 1000;
const FEWEST_STEPS = 4;

/**
 * A time limit for the other side of a connection. After this process has been frozen, a plain timer fires before the
 * answer that came meanwhile is read, and blames a server that did nothing wrong. This one counts in short steps, so a
 * freeze of any length uses up only one.
 */
export class Patience implements Disposable {
  readonly #stepMs: number;
  readonly #onOver: () => void;
  #stepsLeft: number;
  #timer: NodeJS.Timeout | undefined;

  constructor(ms: number, onOver: () => void) {
    this.#stepsLeft = Math.max(FEWEST_STEPS, Math.ceil(ms / LONGEST_STEP_MS));
    this.#stepMs = ms / this.#stepsLeft;
    this.#onOver = onOver;
    this.#step();
  }

  /** For a wait that is not the other side's doing. */
  async pausedDuring(work: () => Promise<void>): Promise<void> {
    clearTimeout(this.#timer);
    try {
      await work();
    } finally {
      if (this.#stepsLeft > 0) this.#step();
    }
  }

  stop(): void {
    this.#stepsLeft = 0;
    clearTimeout(this.#timer);
  }

  [Symbol.dispose](): void {
    this.stop();
  }

  #step(): void {
    this.#timer = setTimeout(
      () => (--this.#stepsLeft > 0 ? this.#step() : this.#onOver()),
      this.#stepMs,
    ).unref();
  }
}
