import type { Actor } from '../access/actor.ts';
import type { Services } from './services.ts';

export interface Context {
  services: Services;
  /** Throws `unauthenticated` when nobody is signed in. */
  readonly actor: Actor;
  /** For the few public fields. */
  viewer: Actor | null;
}
