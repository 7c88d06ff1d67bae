import { hash } from 'node:crypto';
import type { z } from 'zod';
import type { Sql } from './database.ts';
import { NEW, type Precondition, refuseIfChanged } from './etag.ts';
import { parseOrRefuse } from './parse.ts';
import type { Platform } from './platform.ts';
import { takeTurns } from './take-turns.ts';

/** A value that an admin can change. Each feature declares its own. */
export interface Setting<Value> {
  read(sql: Sql): Promise<Value>;
  write(sql: Sql, value: Value): Promise<Value>;
  /** A person's edit: stores what `edit` makes of the present value, and tells the feed. */
  change<Next extends Value>(
    platform: Pick<Platform, 'db' | 'feed'>,
    edit: (old: Value) => Next,
    precondition?: Precondition,
    alongside?: (tx: Sql, old: Value, next: Next) => Promise<void>,
  ): Promise<Next>;
}

/** A setting is never made or deleted, so its value alone says whether it changed. Null stands for one that is unset. */
export function etagOfSetting(value: unknown): string {
  return value === null ? NEW : hash('sha256', JSON.stringify(value), 'base64url');
}

export function defineSetting<Value>(
  name: string,
  schema: z.ZodType<Value>,
  fallback: Value,
): Setting<Value> {
  async function read(sql: Sql): Promise<Value> {
    const [row] = await sql.query<{ value: string }>('SELECT value::text FROM setting WHERE name = $1', [
      name,
    ]);
    return row ? schema.parse(JSON.parse(row.value)) : fallback;
  }

  async function write<Next extends Value>(sql: Sql, value: Next): Promise<Next> {
    const checked = parseOrRefuse(schema, value) as Next;
    await sql.query(
      `INSERT INTO setting (name, value) VALUES ($1, $2::text::jsonb)
       ON CONFLICT (name) DO UPDATE SET value = excluded.value`,
      [name, JSON.stringify(checked)],
    );
    return checked;
  }

  return {
    read,
    write,
    change: ({ db, feed }, edit, precondition, alongside) =>
      db.sqlTransaction(async (tx) => {
        await takeTurns(tx, `setting ${name}`);
        const old = await read(tx);
        refuseIfChanged(`${name} setting`, etagOfSetting(old), precondition);
        feed.publish(tx, 'settings', name);
        const next = await write(tx, edit(old));
        await alongside?.(tx, old, next);
        return next;
      }),
  };
}
