import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { StampWatcher } from '../../src/platform/lease-watch.ts';
import { LEASE_SECONDS } from '../../src/platform/leased-job.ts';
import { startDatabaseRelay } from '../support/relay.ts';
import { startTestApp } from '../support/test-app.ts';

const LEASE_MS = LEASE_SECONDS * 1000;

test('a lease never ends early, whatever the ages say, and ends once it has been watched', async () => {
  const looks = fc.array(fc.record({ gapMs: fc.nat(40_000), ageMs: fc.integer() }), { minLength: 1 });
  await fc.assert(
    fc.property(looks, (later) => {
      const watcher = new StampWatcher();
      watcher.look([], 0);
      watcher.look([{ stamp: 'a', ageMs: 3_600_000, nowMs: 0 }], 0);
      let now = 0;
      for (const { gapMs, ageMs } of later) {
        const lapsed = watcher.look([{ stamp: 'a', ageMs, nowMs: ageMs }], (now += gapMs));
        if (now < LEASE_MS) expect(lapsed).toEqual([]);
      }
      const steady = Array.from({ length: LEASE_SECONDS }, () =>
        watcher.look([{ stamp: 'a', ageMs: -1, nowMs: 0 }], (now += 1000)),
      );
      expect(steady.at(-1)).toEqual(['a']);
    }),
    { seed: 1 },
  );
});

test('an outage is not watched time, even for a process that starts as it ends', () => {
  const stamps = [{ stamp: 'a', ageMs: 30_000, nowMs: 30_000 }];
  const [old, fresh] = [new StampWatcher(), new StampWatcher()];
  old.look([{ stamp: 'a', ageMs: 0, nowMs: 0 }], 0);
  for (let now = 30_000; now <= 36_000; now += 500)
    expect([old.look(stamps, now), fresh.look(stamps, now)]).toEqual([[], []]);
});

test.each([
  ['a stamp that was made while the watcher was slow counts from then', { ageMs: 3000, nowMs: 3500 }, 14_500],
  ['but not if only a step of the clock has aged it', { ageMs: 63_000, nowMs: 66_500 }, 17_500],
])('%s', (_name, found, lapsesAt) => {
  const watcher = new StampWatcher();
  watcher.look([{ stamp: 'other', ageMs: 0, nowMs: 0 }], 0);
  let now = 3500;
  while (watcher.look([{ stamp: 'a', ...found }], now).length === 0) now += 500;
  expect(now).toBe(lapsesAt);
});

test('a job that a stuck transaction is completing does not keep the others from being renewed', async () => {
  const app = await startTestApp({ worker: false, logLevel: 'silent' });
  onTestFinished(app.close);
  const queue = await app.jobs.queue('example');
  const [taken, done] = [Promise.withResolvers(), Promise.withResolvers()];
  await queue.add(app.db, [{ data: {} }, { data: {} }]);
  const consumer = queue.consumer({
    slots: 2,
    handle: (jobs) => (taken.resolve(jobs), jobs.map(() => done.promise)),
  });
  consumer.start();
  onTestFinished(() => (done.resolve(), consumer.stop()));
  const [stuck, other] = await taken.promise;

  await app.db.sqlTransaction(async (tx) => {
    await queue.complete(tx, [stuck]);
    const lockedAt = performance.now();
    await expect.poll(() => other.heldUntil, { timeout: 8000 }).toBeGreaterThan(lockedAt + LEASE_MS);
    expect(stuck.heldUntil).toBeLessThan(lockedAt + LEASE_MS);
    expect(stuck.signal.aborted).toBe(false);
  });
});

test('a holder that reaches the database last after a long outage keeps its job', async () => {
  const first = await startTestApp({ worker: false, logLevel: 'silent' });
  onTestFinished(first.close);
  const relay = await startDatabaseRelay(first.databaseUrl);
  const holder = await startTestApp({ databaseUrl: relay.url, worker: false, logLevel: 'silent' });
  onTestFinished(() => holder.close().finally(relay.close));
  const queue = await holder.jobs.queue('example');
  const [taken, done] = [Promise.withResolvers(), Promise.withResolvers()];
  const consumer = queue.consumer({ slots: 1, handle: ([job]) => (taken.resolve(job), [done.promise]) });
  consumer.start();
  onTestFinished(() => (done.resolve(), consumer.stop()));
  await queue.add(holder.db, [{ data: {} }]);
  const job = await taken.promise;

  relay.goDown();
  // What an outage of a minute leaves, and then time enough for the other process to see it twice.
  await first.db.query(
    `UPDATE pgboss.job SET heartbeat_on = now() - interval '1 minute' WHERE name = 'example'`,
  );
  await first.db.query('SELECT pg_sleep(2.5)::text');
  const { heldUntil } = job;
  relay.comeBack();
  await expect.poll(() => job.signal.aborted || job.heldUntil > heldUntil).toBe(true);
  expect(job.signal.aborted).toBe(false);
});
