import type { Actor } from '../access/actor.ts';
import type { Proof } from '../access/authenticate.ts';
import { hasLostRights } from '../access/policy.ts';
import { type Background, createLoop } from '../platform/background.ts';
import type { Services } from './services.ts';

export interface Revocations extends Background {
  /** Calls `end` once the proof no longer shows this person with all these rights. Returns how to stop watching. */
  watch(proof: Proof, actor: Actor, end: () => void): () => void;
}

/** Checks every open connection again, in one query, after each hint about people and at each poll in case one was lost. */
export function createRevocations({ access, feed, config, log }: Services): Revocations {
  const watched = new Set<{ proof: Proof; actor: Actor; end(): void }>();

  const checking = createLoop({
    name: 'checking for revoked access',
    log,
    intervalMs: config.pollIntervalMs,
    wakeOn(wake) {
      const unsubscribers = (['people', 'rights'] as const).map((topic) => feed.subscribe(topic, null, wake));
      return () => unsubscribers.forEach((unsubscribe) => unsubscribe());
    },
    async pass() {
      await Promise.all(
        [...watched].map(async (connection) => {
          const current = await access.authenticate(connection.proof);
          // A right that was gained may be in use by now, and its loss must end the connection too.
          if (current && !hasLostRights(connection.actor, current)) connection.actor = current;
          else if (watched.delete(connection)) connection.end();
        }),
      );
    },
  });

  return {
    ...checking,
    watch(proof, actor, end) {
      const connection = { proof, actor, end };
      watched.add(connection);
      return () => watched.delete(connection);
    },
  };
}
