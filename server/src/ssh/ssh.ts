import type { Platform } from '../platform/platform.ts';
import { recordHostKeyType } from '../vault/targets.ts';
import type { Vault } from '../vault/vault.ts';
import type { Timing } from './connect.ts';
import { Pool, type PoolOptions } from './pool.ts';
import { runScript, type ScriptEnd, type ScriptRequest } from './run-script.ts';
import { type ServerTest, testServer } from './test-server.ts';

export interface Ssh {
  run(request: ScriptRequest): Promise<ScriptEnd>;
  test(server: string, credential?: string): Promise<ServerTest>;
  close(): Promise<void>;
}

const TIMING: Timing = {
  connectTimeoutMs: 20_000,
  keepaliveMs: 5000,
  idleMs: 90_000,
  refusalMs: 30_000,
  turnedAwayRetries: 6,
};

export function createSsh(
  { db, feed, vault }: Platform & { vault: Vault },
  options: Partial<PoolOptions> = {},
): Ssh {
  const pool = new Pool({
    ...TIMING,
    // If this is not stored, the next process finds the type again.
    onHostKeyType: (target, type) => recordHostKeyType(db, target, type).catch(() => {}),
    ...options,
  });
  const unsubscribe = feed.subscribe('vault', null, (id) => pool.retire(id));
  return {
    run: (request) => runScript(pool, request),
    test: async (server, credential) => testServer(pool, await vault.target(server, credential)),
    async close() {
      unsubscribe();
      pool.close();
    },
  };
}
