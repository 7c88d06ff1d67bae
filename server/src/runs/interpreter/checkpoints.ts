/**
 * The checkpoints that a holder may still need. A key starts with the seq at which its attempt started, and all of an
 * attempt's are forgotten when it ends. A key that starts with a word belongs to the run.
 */
export class Checkpoints {
  /** The run's own are under NaN. */
  readonly #byAttempt = new Map<number, Map<string, string>>();

  get(key: string): string | undefined {
    return this.#byAttempt.get(parseInt(key))?.get(key);
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  set(key: string, value: string): void {
    const startSeq = parseInt(key);
    this.#byAttempt.set(
      startSeq,
      (this.#byAttempt.get(startSeq) ?? new Map<string, string>()).set(key, value),
    );
  }

  hasAnyOf(startSeq: number): boolean {
    return this.#byAttempt.has(startSeq);
  }

  forget(startSeq: number): void {
    this.#byAttempt.delete(startSeq);
  }
}
