import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { environmentSchema, settingsFrom } from '../../server/src/cli/environment.ts';
import { createTestDatabase } from '../../server/test/support/postgres.ts';
import { startDatabaseRelay } from '../../server/test/support/relay.ts';
import { startServerProcess } from '../../server/test/support/server-process.ts';
import { startTestApp } from '../../server/test/support/test-app.ts';

const database = await createTestDatabase();
const opened = [];
const keep = (resource) => (opened.push(resource), resource);

afterAll(async () => {
  for (const each of opened) await each.close();
  await database.drop();
});

test('six servers that start at the same moment migrate an empty database once', async () => {
  const options = { databaseUrl: database.url, worker: false, firstBootDocument: undefined };
  const apps = await Promise.all(Array.from({ length: 6 }, () => startTestApp(options)));
  for (const app of apps)
    expect((await app.graphql('{ automations { nodes { id } } }')).automations.nodes).toHaveLength(1);
  await Promise.all(apps.map((app) => app.close()));
});

test('a port that is taken stops start-up with advice', async () => {
  const taken = keep(await startTestApp({ databaseUrl: database.url, worker: false }));
  const env = { WATCHBILL_PORT: new URL(taken.url).port };
  await expect(startServerProcess({ databaseUrl: database.url, env })).rejects.toThrow(
    /already in use.*WATCHBILL_PORT/,
  );
});

// A process that stayed alive without serving would never be restarted.
test.for([
  ['the job queue has started', /^Q.{4}COMMIT.$/s, 2],
  ['its queues are made', /create_queue/, 2],
])('a worker that loses Postgres as %s exits', async ([, statement, count]) => {
  let seen = 0;
  const onSend = (chunk) => statement.test(chunk.toString()) && ++seen === count && relay.goDown();
  const relay = keep(await startDatabaseRelay(database.url, { onSend }));
  await expect(startServerProcess({ command: 'worker', databaseUrl: relay.url })).rejects.toThrow(
    'did not start',
  );
  expect(seen).toBe(count);
});

test('settings are read as environment files leave them', () => {
  const env = {
    WATCHBILL_PORT: ' 8080\r',
    WATCHBILL_HOST: '',
    WATCHBILL_NOTIFY: 'False',
    WATCHBILL_ALLOW_HOSTS: 'a, b,',
  };
  expect(settingsFrom(env)).toMatchObject({
    port: 8080,
    host: '127.0.0.1',
    notifications: false,
    allowHosts: ['a', 'b'],
  });
  expect(settingsFrom({ WATCHBILL_PUBLIC_URL: 'HTTPS://Ops.example.com/' }).publicUrl).toBe(
    'https://ops.example.com',
  );
});

test.for([
  ['WATCHBILL_PORT', 'http'],
  ['WATCHBILL_PUBLIC_URL', 'ops.example.com'],
  ['WATCHBILL_PUBLIC_URL', 'https://example.com/watchbill'],
  ['WATCHBILL_SECRET_KEY', 'short'],
  ['DATABASE_URL', 'localhost'],
])('%s=%s is refused by name', ([name, value]) => {
  expect(() => settingsFrom({ [name]: value })).toThrow(new RegExp(`^${name}: `));
});

test('the manual lists every setting', () => {
  const listed = readFileSync('docs/operating.md', 'utf8').match(/(?<=^\| `)[A-Z_]+(?=`)/gm);
  expect(listed).toEqual(Object.keys(environmentSchema.shape));
});
