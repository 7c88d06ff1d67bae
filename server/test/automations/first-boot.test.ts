import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { readFirstBootFile } from '../../src/resources/first-boot-file.ts';
import { afterOccurrences, control, emitEvent, runOnce } from '../support/automations.ts';
import { startModelServer } from '../support/model-server.ts';
import { createTestDatabase } from '../support/postgres.ts';
import { startTestApp } from '../support/test-app.ts';

const EXAMPLE = readFileSync(new URL('../../../examples/first-boot.yaml', import.meta.url), 'utf8');

async function bootOnOneDatabase() {
  const database = await createTestDatabase();
  const apps = [];
  onTestFinished(async () => {
    await Promise.all(apps.map((app) => app.close()));
    await database.drop();
  });
  return async (firstBootDocument) => {
    const app = await startTestApp({ databaseUrl: database.url, firstBootDocument });
    apps.push(app);
    return app;
  };
}

const listed = async (app) =>
  (await app.graphql('{ automations { nodes { id state cadence } } }')).automations.nodes;

test('a bad file imports nothing, and the example then works as written', async () => {
  const boot = await bootOnOneDatabase();
  await expect(boot(EXAMPLE.replace('agent: writer', 'agent: nobody'))).rejects.toThrow(
    /Nothing was imported.*"pro:explain-failure": There is no agent "nobody"/,
  );
  const [app] = await Promise.all([boot(EXAMPLE), boot(EXAMPLE)]);
  expect(await listed(app)).toEqual([
    { id: 'sched:daily-health', state: 'PAUSED', cadence: 'Every day' },
    { id: 'pro:explain-failure', state: 'ACTIVE', cadence: 'On the event backup.failed' },
  ]);

  const model = await startModelServer();
  onTestFinished(() => model.close());
  await model.saveKey(app, { shared: true });
  model.reply('The facts', 'The report', 'The cause');
  expect((await runOnce(app, 'sched:daily-health')).answer).toBe('The report');
  expect(model.requests[1].messages).toMatchObject([
    { content: expect.stringContaining('Write a short report.') },
    { content: expect.stringMatching(/How is this machine\?\n\nFrom collector:\nThe facts$/) },
  ]);
  await emitEvent(app, 'backup.failed');
  expect((await afterOccurrences(app, 'pro:explain-failure', 1)).occurrences[0].answer).toBe('The cause');
});

test('with no file there is a starter that runs, speaks once of a full disk, and stays deleted', async () => {
  const boot = await bootOnOneDatabase();
  const app = await boot(undefined);
  const { occurrences } = await afterOccurrences(app, 'host-health', 1);
  expect(occurrences[0]).toMatchObject({
    status: 'SUCCEEDED',
    answer: expect.stringMatching(/Disk [\d.]+% full, memory/),
  });
  const again = await runOnce(app, 'host-health', { inputs: { threshold: 0 } });
  expect(again.answer).toMatch(/^Disk [^\n]*$/);

  await control(app, 'archiveAutomation', 'host-health');
  await control(app, 'deleteAutomation', 'host-health');
  expect(await listed(await boot(EXAMPLE))).toEqual([]);
});

test('the file reads the same however it was saved, and its mistakes are named', () => {
  expect(readFirstBootFile(`\uFEFF${EXAMPLE.replaceAll('\n', '\r\n')}`)).toEqual(readFirstBootFile(EXAMPLE));
  expect(readFirstBootFile('# nothing yet\nschedules:\n').schedules).toEqual([]);
  expect(() => readFirstBootFile(EXAMPLE.replace('enabled: false', 'enabled: no'))).toThrow(
    /enabled: Write true or false/,
  );
  expect(() => readFirstBootFile(EXAMPLE.replace('every: 1d', 'every: "0 2 * * *"'))).toThrow(
    /use the cron trigger/,
  );
  expect(() => readFirstBootFile('\n')).toThrow(/empty/);
  expect(() => readFirstBootFile(EXAMPLE.replace('schedules', 'schedule'))).toThrow(/"schedule"/);
  expect(() => readFirstBootFile(EXAMPLE.replace('id: writer', 'id: collector'))).toThrow(/used twice/);
});

test('an optional key with nothing after it is the same as none', () => {
  const file = (blanks) => `schedules:\n  - id: a\n    every: 5m\n    input: Go.\n${blanks}`;
  expect(readFirstBootFile(file('    name:\n    workflow:\n'))).toEqual(readFirstBootFile(file('')));
});
