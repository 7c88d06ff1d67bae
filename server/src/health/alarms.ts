// Tells people when a warning begins, once a day while it lasts, and when it is over.
//
// Every process does this, since any may be the last one alive, and some see a disk that others cannot. A row in `alarm`
// makes them tell it once between them. It ends when none of them has confirmed it for a while, so it cannot flap.
import type { Announcement } from '../automations/notices/announcements.ts';
import { type Background, createLoop } from '../platform/background.ts';
import { type Check, DEFAULT_PATIENCE_MS, type HealthDeps, type Warning } from './warnings.ts';

export function createAlarms(
  deps: HealthDeps,
  checks: Check[],
  warnings: () => Promise<Warning[]>,
): Background {
  const { config, db, feed, log } = deps;
  const { announcements } = deps.automations;
  const patienceMs = config.alarmPatienceMs ?? DEFAULT_PATIENCE_MS;
  /** When this process first saw each warning that holds, on its monotonic clock. */
  let seenSince = new Map<string, number>();

  function confirm({ code, title, message }: Warning): Promise<void> {
    return db.sqlTransaction(async (tx) => {
      const [alarm] = await tx.query<{ key: string }>(
        `INSERT INTO alarm VALUES ($1, now(), now()) ON CONFLICT (code) DO UPDATE SET confirmed_at = now()
         RETURNING concat_ws(' ', 'alarm', code, raised_at, extract(day FROM now() - raised_at)) AS key`,
        [code],
      );
      const key = alarm?.key ?? '';
      if (await tx.query('SELECT 1 FROM notice WHERE key = $1', [key]).then(({ length }) => length > 0))
        return;
      await announcements.post(tx, { key, kind: 'FAILURE', title, body: message, incident: `alarm ${code}` });
    });
  }

  async function endUnconfirmed(): Promise<void> {
    const stale = `abs(extract(epoch FROM now() - confirmed_at)) * 1000 > $1 AND code <> ALL($2::text[])`;
    const values = [patienceMs, [...seenSince.keys()]];
    if ((await db.query(`SELECT 1 FROM alarm WHERE ${stale}`, values)).length === 0) return;
    await db.sqlTransaction(async (tx) => {
      const ended = await tx.query<{ code: string; key: string }>(
        `DELETE FROM alarm WHERE ${stale} RETURNING code, concat_ws(' ', 'alarm over', code, raised_at) AS key`,
        values,
      );
      for (const { code, key } of ended) await announcements.post(tx, overNotice(code, key));
    });
  }

  function overNotice(code: string, key: string): Announcement {
    const title = checks.find((check) => check.code === code)?.alarm?.over ?? code;
    return { key, kind: 'RECOVERY', title, body: '', ends: [`alarm ${code}`] };
  }

  /** With no row to agree by, each process speaks for itself. */
  async function tellUnstored(begun: Warning[], ended: string[]): Promise<void> {
    const keyOf = (code: string) => `${code}-${Date.now()}`;
    for (const { code, title, message, alarm } of begun) {
      if (alarm?.unstored)
        await announcements.sendUnstored({
          key: keyOf(code),
          kind: 'FAILURE',
          title,
          body: message,
          incident: `alarm ${code}`,
        });
    }
    for (const { code, alarm } of checks) {
      if (alarm?.unstored && ended.includes(code))
        await announcements.sendUnstored(overNotice(code, keyOf(code)));
    }
  }

  return createLoop({
    name: "checking Watchbill's health",
    log,
    intervalMs: Math.min(config.pollIntervalMs, patienceMs / 3),
    async pass() {
      const found = await warnings();
      const now = performance.now();
      const begun = found.filter(({ code }) => !seenSince.has(code));
      const ended = [...seenSince.keys()].filter((code) => !found.some((warning) => warning.code === code));
      seenSince = new Map(found.map(({ code }) => [code, seenSince.get(code) ?? now]));
      feed.publish(db, 'health', ...begun.map(({ code }) => code), ...ended);
      await tellUnstored(begun, ended);

      for (const warning of found) {
        const { code, alarm } = warning;
        const hasLasted = now - (seenSince.get(code) ?? now) >= patienceMs;
        if (alarm && !alarm.unstored && (hasLasted || !alarm.waits)) await confirm(warning);
      }
      await endUnconfirmed();
    },
  });
}
