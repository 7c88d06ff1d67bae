import type { Platform } from '../platform/platform.ts';
import type { Vault } from '../vault/vault.ts';

export interface Ssh {
  close(): Promise<void>;
}

export function createSsh(_deps: Platform & { vault: Vault }): Ssh {
  return { close: async () => {} };
}
