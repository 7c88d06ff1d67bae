import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { packageRoot } from '../platform/package-root.ts';

/** A checkout keeps its data beside its source. An installed package must not, since an upgrade replaces its folder. */
export function dataDirOf(env: NodeJS.ProcessEnv): string {
  if (env.WATCHBILL_DATA_DIR) return resolve(env.WATCHBILL_DATA_DIR);
  if (existsSync(join(packageRoot, 'server/src'))) return join(packageRoot, '.watchbill');
  return join(env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'watchbill');
}
