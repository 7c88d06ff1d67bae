import type { Platform } from '../platform/platform.ts';
import type { Keyring } from '../vault/keyring.ts';
import type { Provider } from './provider.ts';
import type { SignOnSettings } from './settings.ts';

export interface SignOnDeps extends Platform {
  keyring: Keyring;
  /** The provider of the present settings. Throws `not_found` when there is none. */
  connect(): Promise<{ settings: SignOnSettings; provider: Provider }>;
  /** Asks afresh, for settings that need not be stored. */
  discover(settings: SignOnSettings): Promise<Provider>;
}
