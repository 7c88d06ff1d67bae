// Finds the jobs of workers that have died.
//
// A holder stamps its jobs every second. Comparing a stamp with the time would condemn every living holder when the
// database returns from an outage, or when its clock steps forward. So each process watches the stamps instead, and
// takes a job back once its stamp has stayed the same for a whole lease *of watching*, on the process's own monotonic
// clock. Time in which the database could not be reached does not count, since the holder could not reach it either.
// Watched time never exceeds real time, which is what lets a holder trust `heldUntil`.
import type { Logger } from 'pino';
import { type Background, createLoop } from './background.ts';
import type { Sql } from './database.ts';
import { LEASE_SECONDS } from './leased-job.ts';

const LEASE_MS = LEASE_SECONDS * 1000;
const LOOK_INTERVAL_MS = 500;
/** A busy process may take this long to reconnect and look again. A longer gap was an outage, or a freeze. */
const LONGEST_WATCHED_GAP_MS = 4000;
/** A new process has only the stamps' ages to go by. It may have started just as the database came back. */
const LONGEST_TRUSTED_AGE_MS = LEASE_MS / 2;

interface Stamp {
  stamp: string;
  ageMs: number;
  /** The database's time of day, by which `ageMs` was worked out. */
  nowMs: number;
}

export class StampWatcher {
  #watchedMs = new Map<string, number>();
  #lastAnsweredAt: number | undefined;
  /** How far the database's clock was ahead of the monotonic one. It grows when that clock steps forward. */
  #clockOffsetMs = -Infinity;

  /** Takes the stamps that a query has just found, and gives those whose lease has run out. */
  look(stamps: Stamp[], answeredAt: number): string[] {
    const last = this.#lastAnsweredAt;
    const offsetMs = stamps[0] ? stamps[0].nowMs - answeredAt : this.#clockOffsetMs;
    const steppedMs = Math.max(offsetMs - this.#clockOffsetMs, 0);
    const watchedMsOf = ({ stamp, ageMs }: Stamp): number => {
      if (last === undefined) return Math.min(Math.max(ageMs, 0), LONGEST_TRUSTED_AGE_MS);
      const gapMs = Math.min(answeredAt - last, LONGEST_WATCHED_GAP_MS);
      const before = this.#watchedMs.get(stamp);
      return before === undefined ? Math.min(Math.max(ageMs - steppedMs, 0), gapMs) : before + gapMs;
    };
    this.#watchedMs = new Map(stamps.map((found) => [found.stamp, watchedMsOf(found)]));
    this.#lastAnsweredAt = answeredAt;
    this.#clockOffsetMs = offsetMs;
    return [...this.#watchedMs].flatMap(([stamp, ms]) => (ms >= LEASE_MS ? [stamp] : []));
  }
}

/** Naming the queues lets Postgres skip the jobs that wait, which may be very many. */
const HELD = `name = ANY(ARRAY(SELECT name FROM pgboss.queue)) AND state = 'active'`;

export function createLeaseWatch(sql: Sql, log: Logger, onReturned: (queues: string[]) => void): Background {
  const watcher = new StampWatcher();
  return createLoop({
    name: 'watching leases',
    log,
    intervalMs: LOOK_INTERVAL_MS,
    async pass() {
      const stamps = await sql.query<Stamp>(
        `SELECT heartbeat_on::text AS stamp, extract(epoch FROM now() - heartbeat_on)::float * 1000 AS "ageMs",
           extract(epoch FROM now())::float * 1000 AS "nowMs"
         FROM pgboss.job WHERE ${HELD} GROUP BY heartbeat_on`,
      );
      const lapsed = watcher.look(stamps, performance.now());
      if (lapsed.length === 0) return;
      const returned = await sql.query<{ name: string }>(
        `UPDATE pgboss.job SET state = 'retry', start_after = now(), heartbeat_on = NULL
         WHERE (name, id) IN (
           SELECT name, id FROM pgboss.job WHERE ${HELD} AND heartbeat_on = ANY($1::timestamptz[]) FOR UPDATE SKIP LOCKED
         )
         RETURNING name`,
        [lapsed],
      );
      if (returned.length > 0) log.warn({ count: returned.length }, 'took back jobs whose leases ran out');
      onReturned([...new Set(returned.map(({ name }) => name))]);
    },
  });
}
