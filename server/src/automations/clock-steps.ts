// What a step back of the clock does to automations, whose next ticks would otherwise be that much further away.
// A step forward needs nothing: its ticks are missed ones, as after an outage.
import type { Sql } from '../platform/database.ts';
import { durationMs } from '../platform/duration.ts';
import type { ClockStep } from '../platform/clock.ts';
import { lockAllAutomations } from './automation-rows.ts';
import { Changes } from './changes.ts';
import type { Deps } from './deps.ts';
import { tickAfter } from './schedule.ts';
import { isScheduled, scheduleOf, type Trigger } from './trigger.ts';

const DAY_MS = durationMs('1d');

export async function followClockStep(deps: Deps, tx: Sql, { ms, now }: ClockStep): Promise<void> {
  const shift = (table: string, column: string, where: string) =>
    tx.query(`UPDATE ${table} SET ${column} = ${column} + $1 * interval '1 ms' WHERE ${where}`, [ms]);
  const automations = await lockAllAutomations(tx);
  await shift('occurrence', 'expires_at', `status = 'QUEUED'`);
  if (ms > 0) return;

  const changes = new Changes(deps, tx, now);
  const shifted = (time: Date | null) => time && new Date(+time + ms);
  for (const automation of automations) {
    const { id, definition, nextRunAt, slots, lastFinishedAt } = automation;
    const keepsTimesOfDay = isScheduled(definition.trigger) && !scheduleOf(definition.trigger).period;
    const fired = keepsTimesOfDay ? await ticksFiredAfter(tx, id, now) : [];
    changes.save({
      ...automation,
      nextRunAt: nextRunAt && tickAfterStepBack(definition.trigger, nextRunAt, now, fired),
      slots: slots.map((slot) => ({ ...slot, retryAt: slot.retryAt && slot.retryAt + ms })),
      // A cooldown counts from this.
      lastFinishedAt: lastFinishedAt && lastFinishedAt > now ? shifted(lastFinishedAt) : lastFinishedAt,
    });
  }
  await changes.write();
  await shift('delivery', 'retry_at', 'retry_at IS NOT NULL');
}

/** `fired` holds the ticks that have fired and now lie ahead, ascending. */
export function tickAfterStepBack(trigger: Trigger, next: Date, now: Date, fired: Date[]): Date {
  const { period, start = 0 } = scheduleOf(trigger);
  if (period) {
    // It keeps its pace: the new tick is a whole interval or more away, so none comes early.
    const spare = Math.floor((+next - +now) / period) - 1;
    const hasBegun = +next > start;
    // The millisecond keeps the ticks of the repeated time apart from those that have fired.
    return hasBegun && spare > 0 ? new Date(+next - spare * period + 1) : next;
  }
  let first = tickAfter(trigger, now) ?? next;
  // A tick that fired far ahead of the others was the wrong clock's doing, and must not silence all those before it.
  for (const tick of fired) if (+tick <= +first + DAY_MS) first = tickAfter(trigger, tick) ?? next;
  return first < next ? first : next;
}

async function ticksFiredAfter(sql: Sql, automationId: string, now: Date): Promise<Date[]> {
  const rows = await sql.query<{ at: Date }>(
    'SELECT due_at AS at FROM occurrence WHERE automation_id = $1 AND due_at > $2 ORDER BY due_at',
    [automationId, now],
  );
  return rows.map(({ at }) => at);
}
