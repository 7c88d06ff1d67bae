import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  afterOccurrences,
  control,
  createAutomation,
  movableClock,
  QUICK,
  readAutomation,
  revise,
  runOnce,
} from '../support/automations.ts';
import { startTestApp } from '../support/test-app.ts';

const HOUR = 3_600_000;
const clock = movableClock();
let app;
beforeAll(async () => (app = await startTestApp({ clock })));
afterAll(() => app.close());

const inHours = (hours) => new Date(+clock.now() + hours * HOUR).toISOString();
const hourly = { interval: { every: '1h' } };

async function preview(id, input) {
  const query = `query ($id: ID, $input: AutomationInput!) { previewTrigger(id: $id, input: $input) { nextRuns paused } }`;
  return (await app.graphql(query, { id, input })).previewTrigger;
}

test('the preview of an edit keeps the first run that saving keeps', async () => {
  const trigger = { interval: { every: '1h', startAt: inHours(5.5) } };
  const id = await createAutomation(app, { workflow: QUICK, trigger });
  const { nextRuns } = await preview(id, { trigger: hourly });
  expect(nextRuns).toEqual([5.5, 6.5, 7.5].map(inHours));
  await revise(app, id, { trigger: hourly });
  expect((await readAutomation(app, id)).nextRunAt).toBe(nextRuns[0]);

  await control(app, 'pauseAutomation', id);
  expect(await preview(id, { trigger: hourly })).toEqual({ nextRuns, paused: true });
});

test('it counts the runs that are spent, and promises no run at once', async () => {
  const id = await createAutomation(app, { workflow: QUICK, trigger: hourly, maxRuns: 1 });
  await afterOccurrences(app, id, 1);
  expect((await preview(id, { trigger: hourly, maxRuns: 1 })).nextRuns).toEqual([]);
  expect((await preview(id, { trigger: hourly, maxRuns: 3 })).nextRuns).toEqual([1, 2].map(inHours));

  const manual = await createAutomation(app, { workflow: QUICK });
  const [first] = (await preview(manual, { trigger: hourly })).nextRuns;
  await revise(app, manual, { trigger: hourly });
  expect((await readAutomation(app, manual)).nextRunAt).toBe(first);
});

test('a time of day that cannot be read is named', async () => {
  const trigger = { calendar: { times: ['9:30', 'pm'], timeZone: 'UTC' } };
  await expect(preview(null, { trigger })).rejects.toThrow('"pm" is not a time of day');
});

test('a Once automation that was paused past its time has missed it, until it runs or gets a new one', async () => {
  const once = () => createAutomation(app, { workflow: QUICK, trigger: { once: inHours(1) } });
  const [fired, paused, moved] = [await once(), await once(), await once()];
  const read = async (id) => (await app.graphql(`{ automation(id: "${id}") { state missed } }`)).automation;
  for (const id of [paused, moved]) await control(app, 'pauseAutomation', id);
  expect(await read(paused)).toEqual({ state: 'PAUSED', missed: false });

  clock.advance(2 * HOUR);
  await app.automations.catchUp();
  await afterOccurrences(app, fired, 1);
  expect(await read(fired)).toEqual({ state: 'COMPLETED', missed: false });
  expect(await read(paused)).toEqual({ state: 'PAUSED', missed: true });
  for (const id of [paused, moved]) await control(app, 'resumeAutomation', id);
  expect(await read(paused)).toEqual({ state: 'COMPLETED', missed: true });

  await runOnce(app, paused);
  await revise(app, moved, { trigger: { once: inHours(1) } });
  expect(await read(paused)).toEqual({ state: 'COMPLETED', missed: false });
  expect(await read(moved)).toEqual({ state: 'ACTIVE', missed: false });
});
