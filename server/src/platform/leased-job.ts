/** Long enough to ride out a network break of 10 s, and short enough that a dead worker's jobs return within 20 s. */
export const LEASE_SECONDS = 14;
const SURE_FOR_MS = (LEASE_SECONDS - 3) * 1000;

/** A job that this process has fetched, and keeps only while it renews the lease. */
export class LeasedJob<Data> {
  readonly id: string;
  readonly retryCount: number;
  readonly data: Data;
  readonly #lossListeners: (() => void)[] = [];
  #renewedAt: number;
  #news: PromiseWithResolvers<void> | undefined;
  #lost = false;
  #signal: AbortSignal | undefined;

  constructor({ id, retryCount, data }: { id: string; retryCount: number; data: Data }, fetchedAt: number) {
    this.id = id;
    this.retryCount = retryCount;
    this.data = data;
    this.#renewedAt = fetchedAt;
  }

  /** Aborts when the lease is lost and another worker may have the job. */
  get signal(): AbortSignal {
    if (this.#signal) return this.#signal;
    const controller = new AbortController();
    this.onLeaseLost(() => controller.abort());
    return (this.#signal = controller.signal);
  }

  /** The same news, without the cost of making a signal. */
  onLeaseLost(listener: () => void): void {
    if (this.#lost) listener();
    else this.#lossListeners.push(listener);
  }

  /** Until this time, on the clock of `performance.now()`, no other worker can have the job. */
  get heldUntil(): number {
    return this.#renewedAt + LEASE_SECONDS * 1000;
  }

  /** Resolves at once while the lease is fresh. After a freeze or an outage, waits until it is renewed or lost. */
  async leaseConfirmed(): Promise<void> {
    while (!this.#lost && performance.now() - this.#renewedAt > SURE_FOR_MS) {
      await (this.#news ??= Promise.withResolvers()).promise;
    }
  }

  renewLease(at: number): void {
    this.#renewedAt = at;
    this.#tellWaiters();
  }

  loseLease(): void {
    this.#lost = true;
    for (const listener of this.#lossListeners.splice(0)) listener();
    this.#tellWaiters();
  }

  #tellWaiters(): void {
    this.#news?.resolve();
    this.#news = undefined;
  }
}
