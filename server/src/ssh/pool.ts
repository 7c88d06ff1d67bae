import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { AppError } from '../platform/errors.ts';
import type { Target } from '../vault/targets.ts';
import { connect, type Connection, type Timing, TurnedAwayError } from './connect.ts';
import { type Caller, ConnectionGroup, type Demand, type Lease, type Use } from './connection-group.ts';
import { Refusals } from './refusals.ts';
import { SocketBudget } from './socket-budget.ts';

/** Well under sshd's default `MaxStartups` of 10, which other workers and people share. */
const HANDSHAKES_PER_ADDRESS = 2;

export interface PoolOptions extends Timing {
  /** By default, what the process's limit on open files allows. */
  maxSockets?: number;
  /** Told the type of a host key that was pinned by its fingerprint alone. */
  onHostKeyType(target: Target, type: string): Promise<void>;
  /** Told whenever a server's connection is put to use. */
  onContact?(target: Target): void;
}

/** This process's SSH connections, in one group for each server and credential. */
export class Pool {
  readonly #options: PoolOptions;
  readonly #groups = new Map<string, { target: Target; group: ConnectionGroup }>();
  readonly #gates = new Map<string, LimitFunction>();
  readonly #open = new Set<Connection>();
  readonly #sockets: SocketBudget;
  readonly #refusals: Refusals;
  #closed = false;

  constructor(options: PoolOptions) {
    this.#options = options;
    this.#sockets = new SocketBudget(options.maxSockets);
    this.#refusals = new Refusals(options.refusalMs);
  }

  /** Groups go by revision, so a changed server or credential never gets an old connection, even if a hint is lost. */
  async lease(target: Target, use: Use, caller: Caller): Promise<Lease> {
    let entry = this.#groups.get(target.revision);
    if (!entry) {
      const group = new ConnectionGroup({
        server: target.displayName,
        connect: (demand) => this.#connect(target, demand),
        idleMs: this.#options.idleMs,
        setIdle: (connection, isIdle) => this.#sockets.setIdle(connection, isIdle),
        onEmpty: () => {
          if (this.#groups.get(target.revision)?.group === group) this.#groups.delete(target.revision);
        },
      });
      this.#groups.set(target.revision, (entry = { target, group }));
    }
    const lease = await entry.group.lease(use, caller);
    this.#options.onContact?.(target);
    return lease;
  }

  /** A new connection, which the caller closes. It is tried even if the server has just refused one. */
  connectAfresh(target: Target, signal: AbortSignal): Promise<Connection> {
    for (const hop of routeTo(target)) this.#refusals.forget((refused) => refused.revision === hop.revision);
    return this.#connect(target, { signal, onQueued: () => {} });
  }

  /** Drops the connections made with this server or credential, each as soon as its scripts have finished. */
  retire(id: string): void {
    this.#refusals.forget((target) => dependsOn(target, id));
    for (const [revision, { target, group }] of this.#groups) {
      if (!dependsOn(target, id)) continue;
      this.#groups.delete(revision);
      group.retire();
    }
  }

  close(): void {
    this.#closed = true;
    for (const connection of this.#open) connection.close();
  }

  async #connect(target: Target, demand: Demand): Promise<Connection> {
    const { jump, release } = await this.#takeCarrier(target, demand);
    let connection: Connection;
    try {
      connection = await this.#inTurn(target, () =>
        this.#refusals.unlessRefused(target, () => connect(target, jump, this.#options)),
      );
      if (target.hostKey?.type === null) {
        target.hostKey.type = connection.hostKeyType;
        await this.#options.onHostKeyType(target, connection.hostKeyType);
      }
      if (this.#closed) connection.close();
      if (connection.lost.aborted) throw new AppError('connection_failed', `${target.displayName} hung up.`);
    } catch (error) {
      release();
      throw error;
    }
    this.#open.add(connection);
    // Each script and tunnel on the connection listens for its end.
    setMaxListeners(0, connection.lost);
    connection.lost.addEventListener('abort', () => {
      this.#open.delete(connection);
      release();
    });
    return connection;
  }

  /** What a connection travels on: a tunnel through its jump host, or a socket of its own. */
  async #takeCarrier(
    { jumpHost }: Target,
    { signal, onQueued }: Demand,
  ): Promise<{ jump: Connection | null; release(): void }> {
    if (!jumpHost) {
      await this.#sockets.take(signal, () => onQueued('a free SSH connection'));
      return { jump: null, release: () => this.#sockets.giveBack() };
    }
    const { connection, release } = await this.lease(jumpHost, 'tunnel', {
      signal,
      whenFull: (_served, what) => onQueued(what),
    });
    return { jump: connection, release };
  }

  async #inTurn(target: Target, handshake: () => Promise<Connection>): Promise<Connection> {
    const address = `${target.jumpHost?.serverId} ${target.host} ${target.port}`;
    const gate = this.#gates.get(address) ?? pLimit(HANDSHAKES_PER_ADDRESS);
    this.#gates.set(address, gate);
    for (let retry = 0; ; retry++) {
      try {
        return await gate(handshake);
      } catch (error) {
        const isLast = retry === this.#options.turnedAwayRetries || this.#closed;
        if (!(error instanceof TurnedAwayError) || isLast) throw error;
        await sleep(100 * 2 ** retry * (0.5 + Math.random()));
      }
    }
  }
}

function routeTo(target: Target): Target[] {
  return [...(target.jumpHost ? routeTo(target.jumpHost) : []), target];
}

function dependsOn(target: Target, id: string): boolean {
  return routeTo(target).some(({ serverId, login }) => serverId === id || login?.credentialId === id);
}
