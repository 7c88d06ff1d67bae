import type { Actor } from '../access/actor.ts';
import type { Proof } from '../access/authenticate.ts';
import { type Background, createLoop } from '../platform/background.ts';
import type { Services } from './services.ts';

export interface Revocations extends Background {
  /** Calls `end` once the proof no longer shows this person in this role. Returns how to stop watching. */
  watch(proof: Proof, actor: Actor, end: () => void): () => void;
}

/** Checks every open connection again, in one query, after each hint about people and at each poll in case one was lost. */
export function createRevocations({ access, feed, config, log }: Services): Revocations {
  const watched = new Set<{ proof: Proof; actor: Actor; end(): void }>();

  const checking = createLoop({
    name: 'checking for revoked access',
    log,
    intervalMs: config.pollIntervalMs,
    wakeOn: (wake) => feed.subscribe('people', null, wake),
    async pass() {
      await Promise.all(
        [...watched].map(async (connection) => {
          const current = await access.authenticate(connection.proof);
          if (current?.role !== connection.actor.role && watched.delete(connection)) connection.end();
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
