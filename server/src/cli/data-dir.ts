import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { isCheckout, packageRoot } from '../platform/package-root.ts';

/** A checkout keeps its data beside its source. An installed package must not, since an upgrade replaces its folder. */
export function dataDirOf(env: NodeJS.ProcessEnv): string {
  if (env.WATCHBILL_DATA_DIR) return resolve(env.WATCHBILL_DATA_DIR);
  if (isCheckout) return join(packageRoot, '.watchbill');
  return join(env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'watchbill');
}
