import type { Connection } from './connect.ts';

/** sshd limits the sessions on a connection, but not its tunnels. */
export type Use = 'session' | 'tunnel';

export interface Lease {
  connection: Connection;
  release(): void;
  /** Releases it, and notes that the server allows no more sessions than the others on its connection. */
  refused(): void;
}

/** sshd's default `MaxSessions`. A lower limit is learnt from its refusals. */
const ASSUMED_MAX_SESSIONS = 10;
const MAX_CONNECTIONS = 32;

interface Member extends Record<Use, number> {
  connection: Connection;
  maxSessions: number;
  idleTimer?: NodeJS.Timeout;
}

interface Waiter {
  use: Use;
  resolve(lease: Lease): void;
  reject(error: unknown): void;
}

interface GroupOptions {
  connect(): Promise<Connection>;
  idleMs: number;
  onEmpty(): void;
}

/** The connections to one server as one user. It adds one at a time while callers are waiting, oldest caller first. */
export class ConnectionGroup {
  readonly #options: GroupOptions;
  readonly #members = new Set<Member>();
  readonly #waiters = new Set<Waiter>();
  #maxConnections = MAX_CONNECTIONS;
  #connecting = false;
  #retired = false;

  constructor(options: GroupOptions) {
    this.#options = options;
  }

  lease(use: Use, signal?: AbortSignal): Promise<Lease> {
    const { promise, resolve, reject } = Promise.withResolvers<Lease>();
    const waiter = { use, resolve, reject };
    const giveUp = () => this.#waiters.delete(waiter) && reject(signal?.reason);
    this.#waiters.add(waiter);
    if (signal?.aborted) giveUp();
    signal?.addEventListener('abort', giveUp);
    this.#serve();
    return promise.finally(() => signal?.removeEventListener('abort', giveUp));
  }

  retire(): void {
    this.#retired = true;
    for (const member of this.#members) this.#closeWhenIdle(member);
  }

  #serve(): void {
    for (const waiter of this.#waiters) {
      const member = this.#members
        .values()
        .find(({ session, maxSessions }) => waiter.use === 'tunnel' || session < maxSessions);
      if (!member) break;
      this.#waiters.delete(waiter);
      waiter.resolve(this.#lend(member, waiter.use));
    }
    if (this.#waiters.size === 0) this.#maxConnections = MAX_CONNECTIONS;
    if (this.#connecting) return;
    if (this.#waiters.size > 0 && this.#members.size < this.#maxConnections) void this.#grow();
    else if (this.#members.size === 0) this.#options.onEmpty();
  }

  async #grow(): Promise<void> {
    let added: Member | undefined;
    this.#connecting = true;
    try {
      added = this.#add(await this.#options.connect());
    } catch (error) {
      // A server that limits connections can still serve everyone, in turn, on those that it allowed.
      if (this.#members.size > 0) this.#maxConnections = this.#members.size;
      else {
        for (const waiter of this.#waiters) waiter.reject(error);
        this.#waiters.clear();
      }
    }
    this.#connecting = false;
    this.#serve();
    if (added) this.#closeWhenIdle(added);
  }

  #add(connection: Connection): Member {
    const maxSessions = this.#members.values().next().value?.maxSessions ?? ASSUMED_MAX_SESSIONS;
    const member: Member = { connection, maxSessions, session: 0, tunnel: 0 };
    this.#members.add(member);
    connection.lost.addEventListener('abort', () => {
      clearTimeout(member.idleTimer);
      this.#members.delete(member);
      this.#serve();
    });
    return member;
  }

  #lend(member: Member, use: Use): Lease {
    clearTimeout(member.idleTimer);
    member[use]++;
    const release = () => {
      member[use]--;
      this.#serve();
      this.#closeWhenIdle(member);
    };
    return {
      connection: member.connection,
      release,
      refused() {
        member.maxSessions = Math.max(1, Math.min(member.maxSessions, member.session - 1));
        release();
      },
    };
  }

  #closeWhenIdle(member: Member): void {
    if (member.session + member.tunnel > 0 || !this.#members.has(member)) return;
    clearTimeout(member.idleTimer);
    member.idleTimer = setTimeout(member.connection.close, this.#retired ? 0 : this.#options.idleMs);
  }
}
