import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { AppError } from '../platform/errors.ts';
import type { Target } from '../vault/targets.ts';
import { connect, type Connection, type Timing, TurnedAwayError } from './connect.ts';
import { ConnectionGroup, type Lease, type Use } from './connection-group.ts';

/** Well under sshd's default `MaxStartups` of 10, which other workers and people share. */
const HANDSHAKES_PER_ADDRESS = 2;
const TURNED_AWAY_RETRIES = 6;

/** This process's SSH connections, in one group for each server and credential. */
export class Pool {
  readonly #timing: Timing;
  readonly #groups = new Map<string, { target: Target; group: ConnectionGroup }>();
  readonly #gates = new Map<string, LimitFunction>();
  readonly #open = new Set<Connection>();
  #closed = false;

  constructor(timing: Timing) {
    this.#timing = timing;
  }

  /** Groups go by revision, so a changed server or credential never gets an old connection, even if a hint is lost. */
  lease(target: Target, use: Use, signal?: AbortSignal): Promise<Lease> {
    let entry = this.#groups.get(target.revision);
    if (!entry) {
      const group = new ConnectionGroup({
        connect: () => this.connect(target),
        idleMs: this.#timing.idleMs,
        onEmpty: () => {
          if (this.#groups.get(target.revision)?.group === group) this.#groups.delete(target.revision);
        },
      });
      this.#groups.set(target.revision, (entry = { target, group }));
    }
    return entry.group.lease(use, signal);
  }

  /** A new connection, which the caller closes. */
  async connect(target: Target): Promise<Connection> {
    const jump = target.jumpHost && (await this.lease(target.jumpHost, 'tunnel'));
    try {
      const connection = await this.#inTurn(target, () =>
        connect(target, jump?.connection ?? null, this.#timing),
      );
      if (this.#closed) connection.close();
      if (connection.lost.aborted) throw new AppError('connection_failed', `${target.displayName} hung up.`);
      this.#open.add(connection);
      // Each script and tunnel on the connection listens for its end.
      setMaxListeners(0, connection.lost);
      connection.lost.addEventListener('abort', () => {
        this.#open.delete(connection);
        jump?.release();
      });
      return connection;
    } catch (error) {
      jump?.release();
      throw error;
    }
  }

  /** Drops the connections made with this server or credential, each as soon as its scripts have finished. */
  retire(id: string): void {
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

  async #inTurn(target: Target, handshake: () => Promise<Connection>): Promise<Connection> {
    const address = `${target.jumpHost?.serverId} ${target.host} ${target.port}`;
    const gate = this.#gates.get(address) ?? pLimit(HANDSHAKES_PER_ADDRESS);
    this.#gates.set(address, gate);
    for (let retry = 0; ; retry++) {
      try {
        return await gate(handshake);
      } catch (error) {
        if (!(error instanceof TurnedAwayError) || retry === TURNED_AWAY_RETRIES || this.#closed) throw error;
        await sleep(100 * 2 ** retry * (0.5 + Math.random()));
      }
    }
  }
}

function dependsOn(target: Target | null, id: string): boolean {
  if (!target) return false;
  return target.serverId === id || target.login?.credentialId === id || dependsOn(target.jumpHost, id);
}
