import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  afterOccurrences,
  automationWhen,
  control,
  createAutomation,
  finish,
  movableClock,
  QUICK,
  readAutomation,
  revise,
  runNow,
  SLOW,
} from '../support/automations.ts';
import { rerun, saveWorkflow } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';

const clock = movableClock();
let app;
let twin;
beforeAll(async () => {
  app = await startTestApp({ clock });
  twin = await startTestApp({ clock, databaseUrl: app.databaseUrl });
});
afterAll(async () => {
  await twin.close();
  await app.close();
});

/** Both servers' own loops race these passes. */
const catchUp = () => Promise.all([app, twin, app].map(({ automations }) => automations.catchUp()));

/** What should happen, worked out one second at a time, with no arithmetic on the grid. */
class Model {
  state = 'ACTIVE';
  busy = false;
  second = 0;
  /** Ticks that have come due and have no occurrence yet. */
  owed = [0];
  occurrences = [];

  constructor(every) {
    this.every = every;
  }

  pass(seconds) {
    for (let left = seconds; left > 0; left--) {
      this.second++;
      if (this.state === 'ACTIVE' && this.second % this.every === 0) this.owed.push(this.second);
    }
  }

  admit() {
    if (this.busy || this.owed.length === 0) return;
    this.occurrences.push({ due: this.owed.at(-1), missed: this.owed.length - 1 });
    Object.assign(this, { owed: [], busy: true });
  }

  become(state) {
    Object.assign(this, { state, owed: [] });
  }

  /** The code that a command to start a run is refused with. */
  get refusal() {
    return this.state === 'ARCHIVED' ? 'automation_archived' : this.busy ? 'automation_busy' : undefined;
  }
}

const codeOf = (request) =>
  request.then(
    () => undefined,
    (error) => error.code,
  );
const archivedRefusal = (model) => (model.state === 'ARCHIVED' ? 'automation_archived' : undefined);

const ACTIONS = {
  async wait(model, _id, seconds) {
    clock.advance(seconds * 1000);
    model.pass(seconds);
  },
  async finish(model, id, decision) {
    if (model.busy) await finish(app, id, decision);
    model.busy = false;
  },
  async stop(model, id) {
    const current = async () =>
      (await app.db.prisma.automation.findUnique({ where: { id } })).slots.map(({ runId }) => runId);
    const running = await current();
    await control(twin, 'stopCurrentOccurrence', id);
    for (const runId of running) await expect.poll(current).not.toContain(runId);
    model.busy = false;
  },
  async runNow(model, id) {
    expect(await codeOf(runNow(twin, id))).toBe(model.refusal);
    if (!model.refusal) model.occurrences.push({ due: null, missed: 0 });
    model.busy ||= !model.refusal;
  },
  async rerun(model, id) {
    const { occurrences } = await readAutomation(app, id);
    expect(await codeOf(rerun(app, occurrences[0].runs[0].id))).toBe(model.refusal);
    model.busy ||= !model.refusal;
  },
  async pause(model, id) {
    expect(await codeOf(control(app, 'pauseAutomation', id))).toBe(archivedRefusal(model));
    if (model.state === 'ACTIVE') model.become('PAUSED');
  },
  async resume(model, id) {
    expect(await codeOf(control(twin, 'resumeAutomation', id))).toBe(archivedRefusal(model));
    if (model.state === 'PAUSED') model.become('ACTIVE');
  },
  async archive(model, id) {
    await control(app, 'archiveAutomation', id);
    model.become('ARCHIVED');
  },
  async restore(model, id) {
    await control(app, 'restoreAutomation', id);
    if (model.state === 'ARCHIVED') model.become('PAUSED');
  },
  async edit(model, id, every) {
    const input = { title: 'Edited', trigger: { interval: { every: `${every}s` } } };
    expect(await codeOf(revise(app, id, input))).toBe(archivedRefusal(model));
    if (model.state !== 'ARCHIVED' && every !== model.every) Object.assign(model, { every, owed: [] });
  },
};

const every = fc.constantFrom(1, 3, 10);
const action = (name, weight, argument = fc.constant(null)) => ({
  weight,
  arbitrary: fc.tuple(fc.constant(name), argument),
});
const anyAction = fc.oneof(
  action('wait', 8, fc.integer({ min: 1, max: 12 })),
  // An outage: no worker sees any of the time in between.
  action('wait', 2, fc.integer({ min: 100, max: 5000 })),
  action('finish', 8, fc.constantFrom('RESUME', 'REJECT')),
  action('edit', 2, every),
  action('resume', 4),
  action('restore', 4),
  ...['stop', 'runNow', 'rerun', 'pause', 'archive'].map((name) => action(name, name === 'archive' ? 1 : 2)),
);

test(
  'no tick is admitted twice, lost uncounted, overlapped or moved off its grid',
  { timeout: 240_000 },
  async () => {
    const workflowId = await saveWorkflow(app, SLOW);
    const scenario = fc.asyncProperty(
      every,
      fc.array(anyAction, { minLength: 25, maxLength: 25 }),
      async (first, actions) => {
        const start = +clock.now();
        const model = new Model(first);
        const id = await createAutomation(app, { workflowId, trigger: { interval: { every: `${first}s` } } });
        for (const [name, argument] of [['wait', 0], ...actions, ['archive'], ['stop']]) {
          await ACTIONS[name](model, id, argument);
          model.admit();
          await catchUp();
          const rows = await app.db.prisma.occurrence.findMany({
            where: { automationId: id },
            orderBy: { number: 'asc' },
          });
          const actual = rows.map(({ dueAt, missedTicks }) => ({
            due: dueAt && (+dueAt - start) / 1000,
            missed: missedTicks,
          }));
          expect(actual).toEqual(model.occurrences);
          expect(rows.map(({ number }) => number)).toEqual(rows.map((_, index) => index + 1));
          const unfinished = await app.db.prisma.run.count({ where: { automationId: id, finishedAt: null } });
          expect(unfinished).toBe(model.busy ? 1 : 0);
        }
      },
    );
    await fc.assert(scenario, { seed: 2027, numRuns: 10, endOnFailure: true });
  },
);

test('two servers on one database make one occurrence for each of 20 ticks', async () => {
  const start = +clock.now();
  const id = await createAutomation(app, {
    workflow: QUICK,
    trigger: { interval: { every: '1s' } },
    maxRuns: 20,
  });
  for (let tick = 1; tick <= 20; tick++) {
    await catchUp();
    await afterOccurrences(twin, id, tick);
    clock.advance(1000);
  }
  const { occurrences, nextRunAt } = await automationWhen(app, id, ({ state }) => state === 'COMPLETED');
  expect(nextRunAt).toBeNull();
  expect(
    occurrences.map(({ dueAt, missedTicks, runs }) => [Date.parse(dueAt) - start, missedTicks, runs.length]),
  ).toEqual(Array.from({ length: 20 }, (_, tick) => [tick * 1000, 0, 1]));
});

test('only the newest of five edits fires', async () => {
  const workflow = {
    nodes: [{ id: 'say', kind: 'tool', tool: 'set', args: { value: '{{ trigger.input }}' } }],
  };
  const id = await createAutomation(app, {
    workflow,
    prompt: 'edit 0',
    trigger: { interval: { every: '1s' } },
  });
  await afterOccurrences(app, id, 1);
  for (let edit = 1; edit <= 5; edit++) await revise(twin, id, { prompt: `edit ${edit}` }, edit);
  clock.advance(1000);
  await catchUp();
  const { occurrences } = await afterOccurrences(app, id, 2);
  expect(occurrences.map(({ revision, answer }) => [revision, answer])).toEqual([
    [1, 'edit 0'],
    [6, 'edit 5'],
  ]);
  await control(app, 'archiveAutomation', id);
});
