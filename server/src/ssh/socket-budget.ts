import { descriptorLimit } from '../platform/descriptors.ts';
import type { Connection } from './connect.ts';

/** Each connection also takes memory, so a generous limit on descriptors is no reason to keep more. */
const MAX_SOCKETS = 2000;

/** Bounds the sockets that SSH holds. When none is free, the connection that has been idle longest makes room. */
export class SocketBudget {
  readonly #size: number;
  #taken = 0;
  /** Both are in order of arrival. */
  readonly #idle = new Set<Connection>();
  readonly #waiters = new Set<() => void>();

  /** The other half of the process's descriptors is for the API, the database and HTTP calls. */
  constructor(size: number = Math.min(MAX_SOCKETS, Math.floor(descriptorLimit() / 2))) {
    this.#size = size;
  }

  /** Calls `onQueued` when every socket is in use, so that the caller has to wait for a script to end. */
  take(signal: AbortSignal, onQueued: () => void): Promise<void> {
    signal.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const giveUp = () => this.#waiters.delete(resolve) && reject(signal.reason);
    signal.addEventListener('abort', giveUp);
    this.#waiters.add(resolve);
    this.#serve();
    if (this.#waiters.has(resolve)) onQueued();
    return promise.finally(() => signal.removeEventListener('abort', giveUp));
  }

  giveBack(): void {
    this.#taken--;
    this.#serve();
  }

  /** A tunnelled connection counts too: it has no socket, but it keeps its jump host's from being idle. */
  setIdle(connection: Connection, isIdle: boolean): void {
    if (!isIdle) return void this.#idle.delete(connection);
    this.#idle.add(connection);
    // In a moment, so that its owner has finished its own bookkeeping when it is closed.
    if (this.#waiters.size > 0) queueMicrotask(() => this.#serve());
  }

  #serve(): void {
    while (this.#waiters.size > 0) {
      if (this.#taken < this.#size) {
        this.#taken++;
        takeFirst(this.#waiters)?.();
      } else if (this.#idle.size > 0) takeFirst(this.#idle)?.close();
      else return;
    }
  }
}

function takeFirst<T>(set: Set<T>): T | undefined {
  const [first] = set;
  if (first) set.delete(first);
  return first;
}
