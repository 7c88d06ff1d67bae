import type { Connection } from './connect.ts';

/** sshd limits the sessions on a connection, but not its tunnels. */
export type Use = 'session' | 'tunnel';

export interface Lease {
  connection: Connection;
  /** Whether its connection could take one more session. */
  hasRoom: boolean;
  release(): void;
  /** Releases it, and notes that the server allows no more sessions than the others on its connection. */
  refused(): void;
}

export interface Caller {
  signal: AbortSignal;
  /** Called when it has to wait for some other script to end. `what` is such as "a free session on db-1". */
  whenFull?(served: Promise<void>, what: string): void;
}

/** A group's need for one more connection. */
export interface Demand {
  /** Aborts when nobody is waiting for it any more. */
  signal: AbortSignal;
  onQueued(what: string): void;
}

/** sshd's default `MaxSessions`. A lower limit is learnt from its refusals. */
const ASSUMED_MAX_SESSIONS = 10;
const MAX_CONNECTIONS = 32;
export const SESSIONS_PER_SERVER: number = MAX_CONNECTIONS * ASSUMED_MAX_SESSIONS;

interface Member extends Record<Use, number> {
  connection: Connection;
  maxSessions: number;
  idleTimer?: NodeJS.Timeout;
}

interface Waiter {
  use: Use;
  resolve(lease: Lease): void;
  reject(error: unknown): void;
  onQueued(what: string): void;
}

interface GroupOptions {
  server: string;
  connect(demand: Demand): Promise<Connection>;
  idleMs: number;
  setIdle(connection: Connection, isIdle: boolean): void;
  onEmpty(): void;
}

/** The connections to one server as one user. It adds one at a time while callers are waiting, oldest caller first. */
export class ConnectionGroup {
  readonly #options: GroupOptions;
  readonly #members = new Set<Member>();
  readonly #waiters = new Set<Waiter>();
  /** The waiters that may yet be served by a handshake, and so have not been told that they wait for capacity. */
  readonly #untold = new Set<Waiter>();
  #maxConnections = MAX_CONNECTIONS;
  /** The connection that is being added, and what it is queued for, if anything. */
  #growth: { demand: AbortController; queuedFor?: string } | undefined;
  #retired = false;

  constructor(options: GroupOptions) {
    this.#options = options;
  }

  lease(use: Use, { signal, whenFull }: Caller): Promise<Lease> {
    const { promise, resolve, reject } = Promise.withResolvers<Lease>();
    const waiter = { use, resolve, reject, onQueued: (what: string) => whenFull?.(served, what) };
    const giveUp = () => {
      if (!this.#waiters.delete(waiter)) return;
      reject(signal.reason);
      this.#serve();
    };
    const forget = () => {
      this.#untold.delete(waiter);
      signal.removeEventListener('abort', giveUp);
    };
    const served: Promise<void> = promise.then(forget, forget);
    this.#waiters.add(waiter);
    this.#untold.add(waiter);
    signal.addEventListener('abort', giveUp);
    if (signal.aborted) giveUp();
    else this.#serve();
    return promise;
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
    if (this.#waiters.size === 0) {
      this.#maxConnections = MAX_CONNECTIONS;
      if (this.#growth) this.#growth.demand.abort();
      else if (this.#members.size === 0) this.#options.onEmpty();
    } else if (this.#growth) this.#tellWaiters(this.#growth.queuedFor);
    else if (this.#members.size < this.#maxConnections) void this.#grow();
    else this.#tellWaiters(`a free session on ${this.#options.server}`);
  }

  #tellWaiters(what: string | undefined): void {
    if (!what) return;
    for (const waiter of this.#untold) if (this.#waiters.has(waiter)) waiter.onQueued(what);
    this.#untold.clear();
  }

  async #grow(): Promise<void> {
    let added: Member | undefined;
    const growth = (this.#growth = { demand: new AbortController(), queuedFor: '' });
    const { signal } = growth.demand;
    const onQueued = (what: string) => this.#tellWaiters((growth.queuedFor = what));
    try {
      added = this.#add(await this.#options.connect({ signal, onQueued }));
    } catch (error) {
      if (error !== signal.reason) this.#failToGrow(error);
    }
    this.#growth = undefined;
    this.#serve();
    if (added) this.#closeWhenIdle(added);
  }

  #failToGrow(error: unknown): void {
    // A server that limits connections can still serve everyone, in turn, on those that it allowed.
    if (this.#members.size > 0) return void (this.#maxConnections = this.#members.size);
    for (const waiter of this.#waiters) waiter.reject(error);
    this.#waiters.clear();
  }

  #add(connection: Connection): Member {
    const maxSessions = this.#members.values().next().value?.maxSessions ?? ASSUMED_MAX_SESSIONS;
    const member: Member = { connection, maxSessions, session: 0, tunnel: 0 };
    this.#members.add(member);
    connection.lost.addEventListener('abort', () => {
      this.#endIdleness(member);
      this.#members.delete(member);
      this.#serve();
    });
    return member;
  }

  #lend(member: Member, use: Use): Lease {
    this.#endIdleness(member);
    member[use]++;
    const release = () => {
      member[use]--;
      this.#serve();
      this.#closeWhenIdle(member);
    };
    return {
      connection: member.connection,
      hasRoom: member.session < member.maxSessions,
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
    this.#options.setIdle(member.connection, true);
  }

  #endIdleness(member: Member): void {
    clearTimeout(member.idleTimer);
    this.#options.setIdle(member.connection, false);
  }
}
