// The one clock. It is the database's, so that processes whose own clocks differ agree, and it has two readings:
// the time of day, for schedules and for what people read, and steady time, for sleeps, timeouts and delays.
//
// Every process compares the database's clock with its own monotonic one once a second. The first to see the two part
// adds the step to `clock.stepped_ms`, and in that transaction lets each part of the product adjust. Steady time is
// the time of day less all steps so far, so every process agrees on it, across restarts too.
import { uptime } from 'node:os';
import type { Logger } from 'pino';
import { type Background, createLoop } from './background.ts';
import type { Database, Sql } from './database.ts';

export interface ClockStep {
  /** Negative for a step back. */
  ms: number;
  /** The time of day just after it. */
  now: Date;
}

/** Tests pass one that they can move. */
export interface Clock extends Background {
  /** The time of day. After a step it is wrong for up to a second. */
  now(): Date;
  /** The time of day, asked of the database. Use it to decide what is due, where that second would fire a wrong tick. */
  nowIn(sql: Sql): Promise<Date>;
  /** Steady time, in milliseconds. */
  steady(): number;
  /** Calls `action` once steady time has reached `at`, and never before returning. Returns how to call it off. */
  at(at: number, action: () => void): () => void;
  /** Of all processes, one calls its listeners for each step. */
  onStep(listener: (tx: Sql, step: ClockStep) => Promise<void>): void;
}

interface Reading {
  now: number;
  /** When any process last looked. */
  seenAt: number | null;
  steppedMs: number;
}

const LOOK_INTERVAL_MS = 1000;
const SMALLEST_STEP_MS = 5000;
/** The longest delay that setTimeout takes. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/**
 * `driftMs` is how far the database's clock has moved against this process's, and `gapMs` how far since anyone looked.
 * Drift with no gap means that this machine stood still while others went on. A gap with no drift is downtime, unless it
 * is negative: then the clock went back while nothing ran.
 */
export function stepOf(driftMs: number, gapMs: number): number {
  if (gapMs < -SMALLEST_STEP_MS) return driftMs < -SMALLEST_STEP_MS ? driftMs : gapMs;
  return driftMs > SMALLEST_STEP_MS && gapMs > SMALLEST_STEP_MS / 2 ? driftMs : 0;
}

export async function openClock(db: Database, log: Logger): Promise<Clock> {
  const listeners: Parameters<Clock['onStep']>[0][] = [];
  let allStepsMs = (await read(db)).steppedMs;
  /** Steady time less `performance.now()`. This machine's own clock is only the first guess. */
  let offset = Date.now() - allStepsMs - performance.now();
  let suspendedMs = totalSuspendedMs();

  async function measure(): Promise<Reading & { driftMs: number }> {
    const askedAt = performance.now();
    const reading = await read(db.vital);
    // The database read its clock at some time between the question and the answer.
    const steady = reading.now - reading.steppedMs;
    const nearest = Math.min(Math.max(offset, steady - performance.now()), steady - askedAt);
    return { ...reading, driftMs: nearest - offset };
  }

  async function record(before: number, step: ClockStep): Promise<void> {
    await db.sqlTransaction(async (tx) => {
      const recorded = await tx.query(
        `UPDATE clock SET stepped_ms = stepped_ms + $2, seen_at = $3,
           stepped_forward_at = CASE WHEN $2 > 0 THEN $3::timestamptz END
         WHERE stepped_ms = $1 RETURNING 1`,
        [before, step.ms, step.now],
      );
      if (recorded.length === 0) return;
      log.warn({ seconds: step.ms / 1000 }, 'the clock stepped');
      for (const listener of listeners) await listener(tx, step);
    });
  }

  async function pass(): Promise<number | void> {
    const { now, seenAt, driftMs, steppedMs } = await measure();
    const suspended = totalSuspendedMs();
    const ms = Math.round(stepOf(driftMs - (suspended - suspendedMs), now - (seenAt ?? now)));
    if (ms !== 0) return record(steppedMs, { ms, now: new Date(now) }).then(() => 0);
    offset += driftMs;
    allStepsMs = steppedMs;
    suspendedMs = suspended;
    await db.vital.query(
      `INSERT INTO clock (seen_at) VALUES ($2)
       ON CONFLICT (id) DO UPDATE SET seen_at = $2 WHERE clock.stepped_ms = $1`,
      [steppedMs, new Date(now)],
    );
  }

  const { driftMs } = await measure();
  offset += driftMs;
  const steady = () => Math.floor(offset + performance.now());
  return {
    ...createLoop({ name: 'watching the clock', log, intervalMs: LOOK_INTERVAL_MS, pass }),
    now: () => new Date(steady() + allStepsMs),
    async nowIn(sql) {
      const [row] = await sql.query<{ now: Date }>('SELECT clock_timestamp()::timestamptz(3) AS now');
      return (row as { now: Date }).now;
    },
    steady,
    at(at, action) {
      const arm = () => setTimeout(ring, Math.min(Math.max(at - steady(), 0), MAX_DELAY_MS));
      function ring(): void {
        if (steady() < at) timer = arm();
        else action();
      }
      let timer = arm();
      return () => clearTimeout(timer);
    },
    onStep: (listener) => void listeners.push(listener),
  };
}

/** True for a day after a step forward, which may be a mistake that someone has yet to correct. */
export async function isClockInDoubt(sql: Sql): Promise<boolean> {
  return (
    (await sql.query(`SELECT 1 FROM clock WHERE stepped_forward_at > now() - interval '24 hours'`)).length > 0
  );
}

async function read(sql: Sql): Promise<Reading> {
  const [reading] = await sql.query<Reading>(
    `SELECT extract(epoch FROM clock_timestamp())::float * 1000 AS now,
       extract(epoch FROM max(seen_at))::float * 1000 AS "seenAt", coalesce(max(stepped_ms), 0) AS "steppedMs"
     FROM clock`,
  );
  return reading as Reading;
}

/** Uptime goes on while a machine sleeps, and the monotonic clock does not. Waking up is no step. */
function totalSuspendedMs(): number {
  return uptime() * 1000 - performance.now();
}
