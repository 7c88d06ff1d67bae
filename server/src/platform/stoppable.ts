/**
 * An async generator notices that its reader has left only at its next yield, which for a quiet subscription is never.
 * This one's signal aborts at once, so it can end what it waits on.
 */
export function stoppable<T>(generate: (signal: AbortSignal) => AsyncGenerator<T>): AsyncIterableIterator<T> {
  const stopped = new AbortController();
  const generator = generate(stopped.signal);
  return {
    next: () => generator.next(),
    return() {
      stopped.abort();
      return generator.return(undefined);
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
