import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { createTestDatabase } from '../support/postgres.ts';
import { startDatabaseRelay } from '../support/relay.ts';
import { startTestApp } from '../support/test-app.ts';

test('a job that an outage fails is put back by its holder, and does not wait for its lease to end', async () => {
  const database = await createTestDatabase();
  const relay = await startDatabaseRelay(database.url);
  const logged = [];
  const log = pino({ level: 'warn' }, { write: (line) => logged.push(JSON.parse(line).msg) });
  const app = await startTestApp({ databaseUrl: relay.url, worker: false, pollIntervalMs: 50, log });
  const queue = await app.jobs.queue('outage');
  let tries = 0;
  const consumer = queue.consumer({
    slots: 2,
    handle: (jobs) =>
      jobs.map((job) => {
        if (++tries === 1) relay.goDown();
        return queue.complete(app.db, [job]);
      }),
  });
  onTestFinished(async () => {
    await consumer.stop();
    await app.close();
    relay.close();
    await database.drop();
  });

  await queue.add(app.db, [{ data: {} }]);
  consumer.start();
  await expect.poll(() => logged).toContain('renewing outage leases failed');
  relay.comeBack();
  await expect.poll(() => tries).toBe(2);
  expect(logged).not.toContain('job returns when its lease ends');
});
