/**
 * How the audit log is written.
 *
 * A service says what it did with `audit(tx, actor, deed)`. The row goes into the service's own transaction, so a
 * change that was rolled back has none, nor has a repeated command, and a crash cannot part a change from its row.
 *
 * Where the request came from is no business of a service. The door that it came in by (GraphQL, MCP, a copilot turn,
 * the server's command line) opens a *trail* and puts it on the actor. When the request is over, the door closes the
 * trail, which writes a row of its own if the request was refused or recorded no deed.
 */
import { v7 as uuid } from 'uuid';
import { createBatcher } from '../platform/batcher.ts';
import type { Sql } from '../platform/database.ts';
import { storableText } from '../platform/json.ts';
import type { Platform } from '../platform/platform.ts';
import type { Actor } from './actor.ts';
import { type Deed, sentenceOf } from './deeds.ts';

const MAX_TARGET_LENGTH = 200;
const MAX_SENTENCE_LENGTH = 2000;

export interface Origin {
  /** An IP address, or the name of a door that has none, such as `copilot`. */
  address: string;
  /** The name of the mutation or tool. */
  action: string;
  threadId?: string;
}

interface Outcome {
  actor: Actor | null;
  /** The ids or names that were asked for. Never a value that could be secret. */
  target?: string;
  errorCode?: string;
  /** Where there is more to say than the action, target and code do. */
  sentence?: string;
}

export interface Trail {
  origin: Origin & { at: Date };
  /** Takes note of a deed's row, and says whether `tx` is to hold it. */
  admit(tx: Sql, row: Row): boolean;
  /** Never fails: what was done is done, so its caller must not be told otherwise. */
  close(outcome: Outcome): Promise<void>;
}

export type OpenTrail = (origin: Origin) => Trail;

type Row = ReturnType<typeof rowOf>;

/** Records what `actor` has just done in `tx`. */
export function audit(tx: Sql, actor: Actor, ...deeds: Deed[]): Promise<void> {
  return auditAll(
    tx,
    deeds.map((deed) => ({ actor, deed })),
  );
}

/** Like `audit`, in one statement however many actors and deeds there are. */
export async function auditAll(tx: Sql, acts: { actor: Actor; deed: Deed }[]): Promise<void> {
  const rows = acts.flatMap(({ actor, deed }) => {
    const origin = actor.trail?.origin ?? { address: 'Watchbill', action: deed.verb, at: new Date() };
    const { id, name } = typeof deed.target === 'string' ? { name: deed.target } : (deed.target ?? {});
    const row = rowOf(origin, { actor, target: id ?? name, sentence: sentenceOf(deed) }, name);
    return (actor.trail?.admit(tx, row) ?? true) ? [row] : [];
  });
  if (rows.length > 0) await insertRows(tx, rows);
}

export function createTrails({ db, feed, clock, disk, log }: Platform): OpenTrail {
  const write = createBatcher(async (rows: Row[]) => {
    await insertRows(db, rows);
    feed.publish(db, 'audit', 'entries');
    return [];
  });
  const writeApart = (row: Row) =>
    write(row).catch((err: unknown) => log.error({ err, row }, 'audit row not stored'));

  return (given) => {
    const origin = { ...given, at: clock.now() };
    const writes: Promise<unknown>[] = [];
    let hasDeed = false;
    return {
      origin,
      admit(tx, row) {
        // On a full disk, a row that finds no room must not undo the deletion that makes some.
        const isApart = disk.isFull();
        tx.afterCommit(() => {
          hasDeed = true;
          if (isApart) writes.push(writeApart(row));
          else feed.publish(db, 'audit', 'entries');
        });
        return !isApart;
      },
      async close(outcome) {
        if (outcome.errorCode || !hasDeed) writes.push(writeApart(rowOf(origin, outcome)));
        await Promise.all(writes);
      },
    };
  };
}

function rowOf(
  { at, address, action, threadId }: Trail['origin'],
  { actor, target, errorCode, sentence }: Outcome,
  targetName?: string,
) {
  return {
    id: uuid(),
    at,
    person_id: actor?.id,
    person_name: actor?.name,
    token_name: actor?.token?.name,
    address,
    action,
    thread_id: threadId,
    target: clipped(target, MAX_TARGET_LENGTH),
    target_name: clipped(targetName, MAX_TARGET_LENGTH),
    sentence: clipped(sentence, MAX_SENTENCE_LENGTH),
    error_code: errorCode,
  };
}

function clipped(text: string | undefined, most: number): string | undefined {
  if (!text) return undefined;
  return storableText((text.length > most ? `${text.slice(0, most - 1)}…` : text).toWellFormed());
}

async function insertRows(sql: Sql, rows: Row[]): Promise<void> {
  const columns = Object.keys(rows[0] ?? {}).join();
  await sql.query(
    `INSERT INTO audit_entry (person_email, ${columns})
     SELECT (SELECT nullif(email, '') FROM person WHERE person.id = entry.person_id), ${columns}
     FROM json_populate_recordset(NULL::audit_entry, $1::text::json) AS entry`,
    [JSON.stringify(rows)],
  );
}
