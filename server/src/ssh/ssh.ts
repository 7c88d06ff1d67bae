import type { Feed } from '../platform/feed.ts';
import type { Vault } from '../vault/vault.ts';
import type { Timing } from './connect.ts';
import { Pool } from './pool.ts';
import { runScript, type ScriptEnd, type ScriptRequest } from './run-script.ts';
import { type ServerTest, testServer } from './test-server.ts';

export interface Ssh {
  run(request: ScriptRequest): Promise<ScriptEnd>;
  test(server: string, credential?: string): Promise<ServerTest>;
  close(): Promise<void>;
}

const TIMING: Timing = { connectTimeoutMs: 20_000, keepaliveMs: 5000, idleMs: 90_000 };

export function createSsh({ feed, vault }: { feed: Feed; vault: Vault }, timing: Partial<Timing> = {}): Ssh {
  const pool = new Pool({ ...TIMING, ...timing });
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
