import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import {
  afterOccurrences,
  automationWhen,
  control,
  createAutomation,
  emitEvent,
  movableClock,
  noticesOf,
  QUICK,
  readAutomation,
  SLOW,
  tool,
} from '../support/automations.ts';
import { answerWait, chain, saveWorkflow } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';

const clock = movableClock();
const app = await startTestApp({ clock });
afterAll(() => app.close());

const webhookSecret = 'webhook-secret-0123456789';
const BY_HOST = {
  splitBy: 'trigger.payload.alerts',
  dedupeKey: '{{ trigger.payload.host }}',
  resolveWhen: 'trigger.payload.status == "resolved"',
};
const firing = (host) => ({ host, status: 'firing' });
const resolved = (host) => ({ host, status: 'resolved' });
const hook = (workflow, options, more) =>
  createAutomation(app, {
    workflow,
    webhookSecret,
    trigger: { webhook: { ...BY_HOST, ...options } },
    ...more,
  });

async function post(id, alerts) {
  const reply = await fetch(`${app.url}/hooks/${id}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${webhookSecret}` },
    body: JSON.stringify({ alerts }),
  });
  return { status: reply.status, ...(await reply.json()) };
}
const outcomes = ({ arrivals }) => arrivals.map(({ outcome }) => outcome);
const endings = ({ occurrences }) => occurrences.map(({ status, error }) => error?.code ?? status);

test('a bad element costs no other, and a key that still fires is not resolved', async () => {
  const id = await hook(SLOW, { when: 'trigger.payload.status == "firing"' });
  const reply = await post(id, [
    { status: 'firing' },
    firing('a'),
    resolved('a'),
    firing('a'),
    { host: 'b', status: 'muted' },
    resolved('c'),
  ]);
  expect([reply.status, outcomes(reply)]).toEqual([
    202,
    ['suppressed', 'queued', 'filtered', 'merged', 'filtered', 'resolved'],
  ]);
  expect((await readAutomation(app, id)).occurrences).toMatchObject([{ merged: 1, payload: firing('a') }]);
  expect((await post(id, 'none')).status).toBe(422);
  expect(await post(id, [])).toMatchObject({ status: 200, outcome: 'filtered' });
  await expect(hook(SLOW, { dedupeKey: null })).rejects.toThrow(/resolveWhen goes by keys/);
  await expect(hook(SLOW, { splitBy: 'payload.alerts' })).rejects.toThrow(/splitBy: .*Only `trigger`/);
});

test('a call that does not fit the queue adds nothing, and its resolves still count', async () => {
  const id = await hook(SLOW);
  await post(
    id,
    Array.from({ length: 1000 }, (_, n) => firing(`h${n}`)),
  );
  await automationWhen(app, id, ({ waiting }) => waiting);
  expect((await post(id, [resolved('h5'), firing('x'), firing('y'), firing('z')])).status).toBe(503);
  expect((await readAutomation(app, id)).queued).toBe(998);
  await control(app, 'archiveAutomation', id);
});

test('a resolve reaches a paused automation, runs its cleanup, and tells only of a cleanup that fails', async () => {
  for (const [cleanup, ending, kinds] of [
    ['set', 'resolved', ['WAIT']],
    ['fail', 'failed', ['WAIT', 'FAILURE']],
  ]) {
    const args = cleanup === 'set' ? { value: 1 } : { message: 'Stuck.' };
    const id = await hook(chain(SLOW.nodes[0], { ...tool('tidy', cleanup, args), always: true }));
    await post(id, [firing('a')]);
    await expect.poll(() => noticesOf(app, id)).toHaveLength(1);
    await control(app, 'pauseAutomation', id);
    expect((await post(id, [firing('b')])).status).toBe(409);
    expect(await post(id, [resolved('a')])).toMatchObject({
      status: 200,
      outcome: 'resolved',
      occurrence: { number: 1 },
    });
    expect(endings(await afterOccurrences(app, id, 1))).toEqual([ending]);
    expect((await noticesOf(app, id)).map(({ kind }) => kind)).toEqual(kinds);
  }
});

test('a resolve ends a pending retry, and mends a key that had failed', async () => {
  const failing = { nodes: [{ ...tool('no', 'fail', { message: 'No.' }), repeatable: true }] };
  const retrying = await hook(failing);
  await post(retrying, [firing('a')]);
  await automationWhen(app, retrying, ({ retryAt }) => retryAt);
  await post(retrying, [resolved('a')]);
  expect(await readAutomation(app, retrying)).toMatchObject({
    busy: false,
    occurrences: [{ error: { code: 'resolved' } }],
  });

  const id = await hook(failing, {}, { title: 'Mend', retry: { attempts: 1 } });
  await post(id, [firing('a'), firing('b')]);
  await afterOccurrences(app, id, 2);
  await post(id, [resolved('b')]);
  expect((await noticesOf(app, id)).map(({ title }) => title)).toEqual([
    'Mend failed for a',
    'Mend failed for b',
    'Mend has recovered for b',
  ]);
});

test('each key of an event has its own cooldown and its own previous', async () => {
  const workflow = { nodes: [tool('n', 'set', { value: '{{ previous.output | default: 0 | plus: 1 }}' })] };
  const id = await createAutomation(app, { workflow, trigger: { event: { type: 'keys', ...BY_HOST } } });
  await emitEvent(app, 'keys', { alerts: [firing('a'), firing('b')] });
  await afterOccurrences(app, id, 2);
  await emitEvent(app, 'keys', { alerts: [firing('a'), firing('c')] });
  await afterOccurrences(app, id, 3);
  clock.advance(31_000);
  await emitEvent(app, 'keys', { alerts: [firing('a')] });
  const { occurrences, suppressions } = await afterOccurrences(app, id, 4);
  expect(occurrences.map(({ payload, answer }) => payload.host + answer)).toEqual(['a1', 'b1', 'c1', 'a2']);
  expect(suppressions).toEqual([{ reason: 'COOLDOWN', detail: 'a' }]);
});

test('a heartbeat needs no workflow, and its silence and return are each told once', async () => {
  const id = await createAutomation(app, {
    title: 'Backup',
    webhookSecret,
    trigger: { webhook: {} },
    expectSuccessWithin: '26h',
  });
  for (const hours of [25, 0, 25, 2, 30, 0, 0]) {
    if (hours === 0) await post(id, null);
    clock.advance(hours * 3_600_000);
    await app.automations.catchUp();
  }
  expect((await noticesOf(app, id)).map(({ kind, title }) => `${kind} ${title}`)).toEqual([
    'OVERDUE Backup is overdue',
    'RECOVERY Backup has recovered',
  ]);
  await expect(createAutomation(app, { workflow: QUICK, expectSuccessWithin: 'soon' })).rejects.toThrow(
    /expectSuccessWithin/,
  );
});

test('keys, resolves and an expectation behave as a plain model does', { timeout: 240_000 }, async () => {
  const workflowId = await saveWorkflow(app, SLOW);
  const host = fc.constantFrom('a', 'b', 'c');
  const action = fc.oneof(
    {
      weight: 4,
      arbitrary: fc.tuple(
        fc.constant('post'),
        fc.uniqueArray(fc.tuple(host, fc.nat(2)), { minLength: 1, selector: ([key]) => key }),
      ),
    },
    { weight: 2, arbitrary: fc.tuple(fc.constant('answer'), host, fc.constantFrom('RESUME', 'REJECT')) },
    { weight: 2, arbitrary: fc.tuple(fc.constant('wait'), fc.constantFrom(20, 45, 500)) },
    { weight: 1, arbitrary: fc.tuple(fc.constant('pause')) },
  );
  const scenario = fc.asyncProperty(
    fc.integer({ min: 1, max: 3 }),
    fc.array(action, { minLength: 14, maxLength: 14 }),
    async (maxParallel, actions) => {
      const id = await createAutomation(app, {
        workflowId,
        webhookSecret,
        expectSuccessWithin: '1h',
        trigger: { webhook: { ...BY_HOST, maxParallel } },
      });
      const model = { all: [], isPaused: false, silentMinutes: 0, isOverdue: false, overdueCount: 0 };
      const open = (key) =>
        model.all.find((it) => it.key === key && ['QUEUED', 'WAITING'].includes(it.status));
      const those = (status) => model.all.filter((it) => it.status === status);
      for (const [name, first, second] of actions) {
        if (name === 'post') {
          await post(
            id,
            first.map(([key, fires]) => (fires ? firing : resolved)(key)),
          );
          for (const [key, fires] of first) {
            if (!fires && open(key)) open(key).status = 'resolved';
            if (fires && !open(key) && !model.isPaused) model.all.push({ key, status: 'QUEUED' });
          }
        } else if (name === 'answer' && open(first)?.status === 'WAITING') {
          const { runs } = (await readAutomation(app, id)).occurrences[model.all.indexOf(open(first))];
          await answerWait(app, runs[0].waits[0].id, second);
          open(first).status = second === 'RESUME' ? 'SUCCEEDED' : 'rejected';
          if (second === 'RESUME') model.silentMinutes = 0;
        } else if (name === 'wait') {
          clock.advance(first * 60_000);
          model.silentMinutes += first;
        } else if (name === 'pause') {
          await control(app, model.isPaused ? 'resumeAutomation' : 'pauseAutomation', id);
          Object.assign(model, { isPaused: !model.isPaused, silentMinutes: 0 });
        }
        while (!model.isPaused && those('QUEUED')[0] && those('WAITING').length < maxParallel)
          those('QUEUED')[0].status = 'WAITING';
        const isOverdue = !model.isPaused && model.silentMinutes >= 60;
        model.overdueCount += Number(isOverdue && !model.isOverdue);
        model.isOverdue = isOverdue;

        await expect
          .poll(
            async () => {
              await app.automations.catchUp();
              const { occurrences } = await readAutomation(app, id);
              return occurrences.map(({ payload, status, error }) => ({
                key: payload.host,
                status: error?.code ?? status,
              }));
            },
            { interval: 10 },
          )
          .toEqual(model.all);
        const { automation } = await app.graphql(`{ automation(id: "${id}") { health } }`);
        expect(automation.health).toBe(isOverdue ? 'OVERDUE' : 'OK');
      }
      const told = (await noticesOf(app, id)).map(({ kind }) => kind);
      expect([told.filter((kind) => kind === 'OVERDUE').length, told.includes('FAILURE')]).toEqual([
        model.overdueCount,
        false,
      ]);
      await control(app, 'archiveAutomation', id);
    },
  );
  await fc.assert(scenario, { seed: 19, numRuns: 10, endOnFailure: true });
});
