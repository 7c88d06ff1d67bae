import type { Platform } from '../platform/platform.ts';
import { unbuilt } from '../platform/unbuilt.ts';
import type { Keyring } from './keyring.ts';

/** Safe to show: nothing here is secret. */
export interface ServerSummary {
  /** `vault/name`. */
  qualifiedName: string;
  name: string;
  /** How people would write it: `name` when that is unique, else `vault/name`. */
  displayName: string;
  tags: string[];
  /** The qualified name of its default credential. */
  credential: string | null;
  hostKeyPinned: boolean;
}

export interface Vault {
  /** Resolves `name` or `vault/name` to `vault/name`. Throws `not_found`, or `ambiguous_name` with the matches. */
  qualify(kind: 'server' | 'credential' | 'secret', name: string): Promise<string>;
  server(name: string): Promise<ServerSummary>;
  /** Sorted by name. Throws `no_servers` when there is none. */
  serversTagged(tag: string): Promise<ServerSummary[]>;
  revealSecret(name: string): Promise<string>;
}

export async function createVault(_deps: Platform & { keyring: Keyring }): Promise<Vault> {
  return unbuilt<Vault>('vault');
}
