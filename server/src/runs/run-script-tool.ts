import type { Tool } from '../agents/tool.ts';
import type { Library } from '../library/library.ts';
import type { Platform } from '../platform/platform.ts';
import type { Ssh } from '../ssh/ssh.ts';
import type { Vault } from '../vault/vault.ts';

export function createScriptTools(_deps: Platform & { vault: Vault; ssh: Ssh; library: Library }): Tool[] {
  return [];
}
