import ms from 'ms';
import { type Background, createLoop } from '../platform/background.ts';
import type { Sql } from '../platform/database.ts';
import type { Platform } from '../platform/platform.ts';

export interface DatabaseSize {
  bytes: number;
  /** Over the last week, or as much of it as is known. Null during the first hour. */
  bytesPerDay: number | null;
}

/** Keeps the database's size for each hour of the last week. */
export function createSizeRecording({ db, log }: Platform): Background {
  return createLoop({
    name: "recording the database's size",
    log,
    intervalMs: ms('1m'),
    pass: () => recordSize(db),
  });
}

export async function recordSize(sql: Sql): Promise<void> {
  await sql.query(
    `WITH outdated AS (
       DELETE FROM database_size WHERE at < now() - interval '7 days' OR at >= date_trunc('hour', now()) + interval '2 h'
     )
     INSERT INTO database_size VALUES (date_trunc('hour', now()) + interval '1 h', pg_database_size(current_database()))
     ON CONFLICT (at) DO UPDATE SET bytes = excluded.bytes`,
  );
}

/** At most a minute old. Measuring looks at every file, which is too much for each health check. */
export async function newestSize(sql: Sql): Promise<number> {
  const [row] = await sql.query<{ bytes: number }>(
    'SELECT bytes FROM database_size ORDER BY at DESC LIMIT 1',
  );
  return row?.bytes ?? 0;
}

/** A row is stamped with the end of its hour, which is when it was last written. */
export async function measureDatabase(sql: Sql): Promise<DatabaseSize> {
  const [size] = await sql.query<DatabaseSize>(
    `SELECT present.bytes, (
       SELECT (present.bytes - bytes) / extract(epoch FROM now() - at)::float * 86400
       FROM database_size WHERE at <= now() - interval '1 h' ORDER BY at LIMIT 1
     ) AS "bytesPerDay"
     FROM (SELECT pg_database_size(current_database())::float AS bytes) AS present`,
  );
  return size as DatabaseSize;
}
