// What is seen of a server, as opposed to what people say of it. Neither kind changes its etag.
import { LRUCache } from 'lru-cache';
import ms from 'ms';
import { createBatcher } from '../platform/batcher.ts';
import type { JsonObject } from '../platform/json.ts';
import type { Platform } from '../platform/platform.ts';
import { takeTurns } from '../platform/take-turns.ts';
import { VAULT_TURN } from './names.ts';
import type { ServerSummary } from './targets.ts';

type Observed = Pick<ServerSummary, 'serverId' | 'host' | 'port'>;

export interface Observations {
  noteFacts(server: Observed, facts: JsonObject): Promise<void>;
  /** It has just let Watchbill sign in, or still holds a connection. Stored once a minute at most, in the background. */
  noteContact(server: Observed): void;
}

/** What was seen at an address that the server has since left says nothing about it. */
const SEEN = `json_to_recordset($1::text::json) AS seen("serverId" text, host text, port int, facts text)`;
const IS_SEEN = '(server.id, server.host, server.port) = (seen."serverId", seen.host, seen.port)';

export function createObservations({ db, feed, log }: Platform): Observations {
  const lately = new LRUCache<string, true>({ max: 100_000, ttl: ms('1m') });
  const keyOf = ({ serverId, host, port }: Observed) => ({ serverId, host, port });

  const storeFacts = createBatcher((seen: object[]) =>
    db.sqlTransaction(async (tx) => {
      // This and a bulk change would otherwise lock the same rows in different orders.
      await takeTurns(tx, VAULT_TURN);
      feed.publish(tx, 'vault', 'facts');
      await tx.query(
        `UPDATE server SET facts = seen.facts, last_contact_at = now() FROM ${SEEN} WHERE ${IS_SEEN}`,
        [JSON.stringify(seen)],
      );
      return [];
    }),
  );

  const storeContact = createBatcher(async (seen: object[]) => {
    await db
      .query(
        `UPDATE server SET last_contact_at = now() WHERE id = ANY(ARRAY(
           SELECT server.id FROM ${SEEN} JOIN server ON ${IS_SEEN} FOR NO KEY UPDATE OF server SKIP LOCKED
         ))`,
        [JSON.stringify(seen)],
      )
      .catch((err: unknown) => log.debug({ err }, 'last contact not stored'));
    return [];
  });

  return {
    noteFacts: async (server, facts) => {
      await storeFacts({ ...keyOf(server), facts: JSON.stringify(facts) });
    },
    noteContact(server) {
      if (lately.has(server.serverId)) return;
      lately.set(server.serverId, true);
      void storeContact(keyOf(server));
    },
  };
}
