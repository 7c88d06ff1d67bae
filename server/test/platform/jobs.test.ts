import { afterAll, expect, test } from 'vitest';
import { startTestApp } from '../support/test-app.ts';

const app = await startTestApp({ logLevel: 'silent' });
afterAll(app.close);

test('a job exists only if its transaction commits, and a failed one is tried again', async () => {
  const queue = await app.jobs.queue('example');
  const seen = [];
  const consumer = queue.consumer({
    slots: 5,
    handle: (jobs) =>
      jobs.map(async (job) => {
        seen.push(`${job.data.id} ${job.retryCount}`);
        if (job.retryCount === 0) throw new Error('not yet');
        await app.db.transaction((tx) => queue.complete(tx, [job]));
      }),
  });
  consumer.start();
  const rolledBack = app.db.transaction(async (tx) => {
    await queue.add(tx, [{ data: { id: 'lost' } }]);
    throw new Error('rolled back');
  });
  await expect(rolledBack).rejects.toThrow('rolled back');
  await app.db.transaction((tx) => queue.add(tx, [{ data: { id: 'kept' } }]));
  await expect.poll(() => seen).toEqual(['kept 0', 'kept 1']);
  await consumer.stop();
  expect(await app.db.query(`SELECT id FROM pgboss.job WHERE name = 'example'`)).toEqual([]);
});

test('a subscriber hears of changes made by another process', async () => {
  const other = await startTestApp({ databaseUrl: app.databaseUrl });
  const changes = other.subscribe(`subscription { changed(topics: ["a", "b"]) }`);
  expect((await changes.next()).value).toEqual({ changed: ['a', 'b'] });
  app.feed.publish(app.db, 'b', 'x');
  expect((await changes.next()).value.changed).toContain('b');
  await changes.return();
  await other.close();
});
