import type { buildConnector, Client, Dispatcher } from 'undici';
import { pausingConnector } from './guarded-connector.ts';
import { descriptorLimit } from '../../platform/descriptors.ts';

/**
 * A connection that has lain idle may be dead, and nobody could then tell whether a request on it had arrived. Servers
 * keep theirs for several seconds, so one that answered within this time is as good as new.
 */
const FRESH_MS = 1000;
const MAX_IDLE = 1000;
/** SSH and the calls in progress may take three quarters. */
const SHARE_OF_DESCRIPTORS = 1 / 8;

interface Kept {
  client: Client;
  /** What a new socket of this client waits for. */
  beforeUse: () => Promise<void>;
}

export interface Borrowed {
  dispatcher: Dispatcher;
  /** Call it once the response has been read or dropped. */
  giveBack(): void;
}

interface Parts {
  createClient(origin: string, options: Client.Options): Client;
  connect: buildConnector.connector;
}

/** Connections for requests that have an effect. Each carries one request at a time. */
export class RecentConnections {
  readonly #parts: Parts;
  readonly #idle = new Map<string, Set<Kept>>();
  readonly #maxIdle = Math.min(MAX_IDLE, descriptorLimit() * SHARE_OF_DESCRIPTORS);
  #idleCount = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** `beforeSending` is awaited when there is a connection, and before anything is sent on it. */
  async borrow(origin: string, beforeSending: () => Promise<void>): Promise<Borrowed> {
    const [recent] = this.#idle.get(origin) ?? [];
    const kept = recent ?? this.#create(origin);
    kept.beforeUse = beforeSending;
    const giveBack = () => this.#keep(origin, kept);
    if (recent) {
      this.#forget(origin, recent);
      await beforeSending().catch((error: unknown) => {
        giveBack();
        throw error;
      });
    }
    return { dispatcher: kept.client, giveBack };
  }

  async close(): Promise<void> {
    await Promise.all(this.#idle.values().flatMap((all) => [...all].map(({ client }) => client.destroy())));
  }

  #create(origin: string): Kept {
    const connect = pausingConnector(this.#parts.connect, () => kept.beforeUse(), FRESH_MS);
    const client = this.#parts.createClient(origin, {
      connect,
      keepAliveTimeout: FRESH_MS,
      keepAliveMaxTimeout: FRESH_MS,
    });
    const kept: Kept = { client, beforeUse: nothing };
    client.on('disconnect', () => this.#forget(origin, kept));
    return kept;
  }

  #keep(origin: string, kept: Kept): void {
    kept.beforeUse = nothing;
    if (!kept.client.stats.connected || this.#idleCount >= this.#maxIdle) return void kept.client.destroy();
    this.#idle.set(origin, (this.#idle.get(origin) ?? new Set<Kept>()).add(kept));
    this.#idleCount++;
  }

  #forget(origin: string, kept: Kept): void {
    const all = this.#idle.get(origin);
    if (all?.delete(kept)) this.#idleCount--;
    if (all?.size === 0) this.#idle.delete(origin);
  }
}

async function nothing(): Promise<void> {}
