import pLimit from 'p-limit';
import type { Actor } from '../../access/actor.ts';
import { audit } from '../../access/audit.ts';
import { AppError, type Failure, failureOf } from '../../platform/errors.ts';
import type { JsonObject } from '../../platform/json.ts';
import type { Platform } from '../../platform/platform.ts';
import { qualifiedName } from '../../vault/names.ts';
import { deedOn, type Selection, selectServers } from '../../vault/selection.ts';
import type { Target } from '../../vault/targets.ts';
import type { Vault } from '../../vault/vault.ts';
import type { Pool } from '../pool.ts';
import { type ServerTest, testServer, unreached } from '../test-server.ts';
import type { ProbeName } from './probes.ts';
import { readCrontab, runProbe } from './run-probe.ts';
import { demand, usableVaults } from '../../access/policy.ts';

/** What one server answered, or why it did not. */
export interface Finding {
  /** `vault/name`. */
  server: string;
  result: JsonObject | null;
  error: Failure | null;
}

/** Each reaches every selected server, whatever fails, and answers in order of name. */
export interface Probing {
  /** Once `signal` aborts, no more servers are reached. */
  probe(actor: Actor, selection: Selection, probe: ProbeName, signal?: AbortSignal): Promise<Finding[]>;
  gatherFacts(actor: Actor, selection: Selection): Promise<Finding[]>;
  testMany(actor: Actor, selection: Selection): Promise<ServerTest[]>;
  /** Of the account that Watchbill signs in as. It may hold passwords, so it is no probe that a model can ask for. */
  readCrontab(actor: Actor, server: string): Promise<string>;
  /** Gathers the server's facts too. */
  test(actor: Actor, server: string, credential?: string): Promise<ServerTest>;
}

/** In one process, however many people ask. */
const SERVERS_AT_ONCE = 100;

export function createProbing(
  { db, clock, vault }: Platform & { vault: Vault },
  pool: Pool,
  timeoutMs: number,
): Probing {
  const inTurn = pLimit(SERVERS_AT_ONCE);

  async function onEach<Result>(
    actor: Actor,
    selection: Selection,
    [verb, detail]: [verb: string, detail?: string],
    work: (server: string) => Promise<Result>,
  ): Promise<Result[]> {
    const servers = await selectServers(db, actor, selection);
    await audit(db, actor, deedOn(servers, verb, detail));
    // With a limit of its own, a request for 5,000 takes turns with others and does not queue ahead of them.
    return pLimit(SERVERS_AT_ONCE).map(servers, (server) => inTurn(work, qualifiedName(server)));
  }

  async function findingOn(server: string, look: (target: Target) => Promise<JsonObject>): Promise<Finding> {
    try {
      return { server, result: await look(await vault.target(server)), error: null };
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      return { server, result: null, error: failureOf(error) };
    }
  }

  async function gatherFacts(target: Target): Promise<JsonObject> {
    const system = await runProbe(pool, target, 'system', timeoutMs);
    // A disk that hangs `df` must not cost the server its other facts.
    const { disks = null } = await runProbe(pool, target, 'disks', timeoutMs).catch(
      (error: unknown): JsonObject => {
        if (error instanceof AppError) return {};
        throw error;
      },
    );
    const facts = { gatheredAt: clock.now().toISOString(), ...system, disks };
    await vault.noteFacts(target, facts);
    return facts;
  }

  return {
    probe: (actor, selection, probe, signal) =>
      onEach(actor, selection, ['probed', probe], (server) => {
        return findingOn(server, (target) => {
          if (signal?.aborted) throw new AppError('timeout', 'There was no time left to reach it.');
          return runProbe(pool, target, probe, timeoutMs);
        });
      }),
    async readCrontab(actor, server) {
      const [text = ''] = await onEach(actor, { servers: [server] }, ['read the crontab of'], async (name) =>
        readCrontab(pool, await vault.target(name), timeoutMs),
      );
      return text;
    },
    gatherFacts: (actor, selection) =>
      onEach(actor, selection, ['gathered facts from'], (server) => findingOn(server, gatherFacts)),
    testMany: (actor, selection) =>
      onEach(actor, selection, ['tested'], (server) =>
        // Such as a credential that a restore could not bring back.
        vault
          .target(server)
          .then((target) => testServer(pool, target, gatherFacts))
          .catch((error: unknown) => {
            if (!(error instanceof AppError)) throw error;
            return unreached(server, failureOf(error));
          }),
      ),
    async test(actor, server, credential) {
      demand(actor, 'connect');
      const target = await vault.within(usableVaults(actor)).target(server, credential);
      await audit(db, actor, { verb: 'tested', kind: 'server', target: target.qualifiedName });
      return testServer(pool, target, gatherFacts);
    },
  };
}
