import { createBatcher } from '../platform/batcher.ts';
import type { Sql } from '../platform/database.ts';
import type { Platform } from '../platform/platform.ts';
import { type Actor, OWNER_ACTOR } from './actor.ts';
import type { Actors } from './actors.ts';
import { SELECT_RIGHTS_STAMP } from './rights.ts';
import { hashSecret } from './secrets.ts';
import { createGuessLimit, SAFE_TOKEN_LENGTH } from './token-guesses.ts';

/** What a caller presents. When there is an `authorization`, it alone counts. */
export interface Proof {
  /** `Bearer <token>`. */
  authorization?: string | null;
  /** The secret in the browser's cookie. */
  session?: string | null;
  address?: string;
}

export type Authenticate = (proof: Proof) => Promise<Actor | null>;

interface HolderRow extends Omit<Actor, 'token'> {
  hash: string;
  token: Actor['token'] | null;
  use_is_news: boolean;
  stamp: string | null;
}

/**
 * Nothing is cached, so a revocation holds at once on every server.
 * Requests that arrive together share one query instead.
 */
export function createAuthenticate(
  { config, db, feed, clock, log }: Platform,
  { rightsOf }: Actors,
): Authenticate {
  const ownerTokens = new Map<string, Actor>();
  for (const [id, name, secret] of [
    ['admin-token', 'WATCHBILL_ADMIN_TOKEN', config.adminToken],
    ['local-token', 'Local command line', config.localToken],
  ] as const) {
    if (secret)
      ownerTokens.set(hashSecret(secret), { ...OWNER_ACTOR, token: { id, name, mode: 'EXECUTION' } });
  }

  const isGuessable = config.adminToken !== undefined && config.adminToken.length < SAFE_TOKEN_LENGTH;
  const mayAnswer = createGuessLimit(log);

  const lookUp = createBatcher(async (hashes: string[]) => {
    const now = clock.now();
    const rows = await selectHolders(db, [...new Set(hashes)], now);
    const used = rows.filter((row) => row.use_is_news).map((row) => row.hash);
    if (used.length > 0) {
      await markUsed(db, used, now);
      feed.publish(db, 'tokens', 'used');
    }
    const actors = new Map<string, Actor>();
    for (const { hash, id, name, role, token, stamp } of rows)
      actors.set(hash, { id, name, role, rights: await rightsOf(id, stamp), ...(token && { token }) });
    return hashes.map((hash) => actors.get(hash) ?? null);
  });

  return async ({ authorization, session, address = 'unknown' }) => {
    const secret = authorization ? /^\s*bearer\s+(\S.*)$/i.exec(authorization)?.[1]?.trimEnd() : session;
    if (!secret) return null;
    const hash = hashSecret(secret);
    const owner = ownerTokens.get(hash);
    if (isGuessable && secret.length < SAFE_TOKEN_LENGTH) {
      return (await mayAnswer({ hash, isRight: owner !== undefined, address })) ? (owner ?? null) : null;
    }
    return owner ?? lookUp(hash);
  };
}

/** A token's last use is kept to the minute, so that a busy script causes few writes. */
function selectHolders(sql: Sql, hashes: string[], now: Date): Promise<HolderRow[]> {
  return sql.query(
    `SELECT held.hash, person.id, person.name, person.role, held.token, held.use_is_news,
       (${SELECT_RIGHTS_STAMP}) AS stamp
     FROM (
       SELECT secret_hash AS hash, person_id, json_build_object('id', id, 'name', name, 'mode', mode) AS token,
              coalesce(last_used_at < $2::timestamptz - interval '1 minute', true) AS use_is_news
       FROM token WHERE secret_hash = ANY($1) AND coalesce(expires_at > $2, true)
       UNION ALL
       SELECT secret_hash, person_id, NULL, false FROM session WHERE secret_hash = ANY($1) AND expires_at > $2
     ) AS held
     JOIN person ON person.id = held.person_id AND person.revoked_at IS NULL
     WHERE NOT EXISTS (SELECT FROM identity WHERE identity.person_id = person.id AND valid_until <= $2)`,
    [hashes, now],
  );
}

async function markUsed(sql: Sql, hashes: string[], now: Date): Promise<void> {
  await sql.query(
    `UPDATE token SET last_used_at = $2
     WHERE id IN (SELECT id FROM token WHERE secret_hash = ANY($1) FOR UPDATE SKIP LOCKED)`,
    [hashes, now],
  );
}
