import type { Platform } from '../platform/platform.ts';
import { recordHostKeyType } from '../vault/targets.ts';
import type { Vault } from '../vault/vault.ts';
import type { Timing } from './connect.ts';
import { Pool, type PoolOptions } from './pool.ts';
import { createProbing, type Probing } from './probes/probing.ts';
import { runScript, type ScriptEnd, type ScriptRequest } from './run-script.ts';
import { readFile, type FileSource } from './files/transfer.ts';
import { writeFile, type FileWrite, type FileWritten } from './files/write-file.ts';
import type { ShellRequest } from './shell.ts';

export interface Ssh extends Probing {
  run(request: ScriptRequest): Promise<ScriptEnd>;
  readFile(request: ShellRequest & { path: string }): Promise<FileSource>;
  writeFile(write: FileWrite): Promise<FileWritten>;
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
  deps: Platform & { vault: Vault },
  { probeTimeoutMs = 30_000, ...options }: Partial<PoolOptions> & { probeTimeoutMs?: number } = {},
): Ssh {
  const { db, feed, vault } = deps;
  const pool = new Pool({
    ...TIMING,
    // If this is not stored, the next process finds the type again.
    onHostKeyType: (target, type) => recordHostKeyType(db, target, type).catch(() => {}),
    onContact: vault.noteContact,
    ...options,
  });
  const unsubscribe = feed.subscribe('vault', null, (id) => pool.retire(id));
  return {
    run: (request) => runScript(pool, request),
    readFile: (request) => readFile(pool, request),
    writeFile: (write) => writeFile(pool, write),
    ...createProbing(deps, pool, probeTimeoutMs),
    async close() {
      unsubscribe();
      pool.close();
    },
  };
}
