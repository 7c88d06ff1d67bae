import { createHmac, randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  afterOccurrences,
  automationWhen,
  control,
  createAutomation,
  emitEvent,
  finish,
  movableClock,
  QUICK,
  readAutomation,
  runOnce,
  SLOW,
  tool,
} from '../support/automations.ts';
import { runToEnd, saveWorkflow } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

const clock = movableClock();
let app;
beforeAll(async () => void (app = await startTestApp({ clock })));
afterAll(() => app.close());

const ECHO = { nodes: [tool('echo', 'set', { value: '{{ trigger.payload }}' })] };
const listening = (workflow, type, options = {}) =>
  createAutomation(app, { workflow, trigger: { event: { type, ...options } } });
const reasonsOf = async (id) => (await readAutomation(app, id)).suppressions.map(({ reason }) => reason);

describe('events', () => {
  test('fire on an exact type, once for each command', async () => {
    const id = await listening(ECHO, 'backup.failed', { whenBusy: 'QUEUE' });
    const commandId = randomUUID();
    await emitEvent(app, 'backup');
    await emitEvent(app, 'backup.failed', { host: 'db-1' }, commandId);
    await emitEvent(app, 'backup.failed', { host: 'db-1' }, commandId);
    expect((await afterOccurrences(app, id, 1)).occurrences).toMatchObject([
      { prompt: '[Event: backup.failed]', runs: [{ source: 'EVENT', output: { host: 'db-1' } }] },
    ]);
  });

  test('are suppressed during a run and for 30 s after it', async () => {
    const id = await listening(SLOW, 'flap');
    await Promise.all([1, 2, 3].map(() => emitEvent(app, 'flap')));
    await finish(app, id);
    clock.advance(29_000);
    await emitEvent(app, 'flap');
    clock.advance(1000);
    await emitEvent(app, 'flap');
    expect(await reasonsOf(id)).toEqual(['BUSY', 'BUSY', 'COOLDOWN']);
    expect((await readAutomation(app, id)).occurrences).toHaveLength(2);
  });

  test('queue in order, filtered and merged, until they are too old', async () => {
    const id = await listening(SLOW, 'alert', {
      whenBusy: 'QUEUE',
      cooldown: '10s',
      maxAge: '1m',
      when: 'trigger.payload.level > 1',
      dedupeKey: '{{ trigger.payload.host }}',
    });
    const alert = (host, level = 2) => emitEvent(app, 'alert', { host, level });
    await alert('a');
    await automationWhen(app, id, ({ waiting }) => waiting);
    for (const host of ['a', 'b', 'b']) await alert(host);
    await alert('quiet', 1);
    await emitEvent(app, 'alert', { host: 'no level' });
    clock.advance(55_000);
    await alert('c');
    await finish(app, id);
    await app.automations.catchUp();
    expect(await readAutomation(app, id)).toMatchObject({ busy: false, queued: 2 });

    clock.advance(10_000);
    await finish(app, id);
    const { occurrences, queued } = await readAutomation(app, id);
    expect(
      occurrences.map(({ payload, merged, status, error }) => [payload.host, merged, status, error?.code]),
    ).toEqual([
      ['a', 1, 'SUCCEEDED', undefined],
      ['b', 1, 'CANCELLED', 'expired'],
      ['c', 0, 'SUCCEEDED', undefined],
    ]);
    expect([queued, await reasonsOf(id)]).toEqual([0, ['FILTER_ERROR']]);
  });

  test('a pause keeps the queue and ignores what comes', async () => {
    const id = await listening(SLOW, 'storm', { whenBusy: 'QUEUE', cooldown: '0s' });
    await emitEvent(app, 'storm');
    await emitEvent(app, 'storm');
    await automationWhen(app, id, ({ waiting }) => waiting);
    await control(app, 'pauseAutomation', id);
    await emitEvent(app, 'storm');
    await control(app, 'resumeAutomation', id);
    await finish(app, id);
    await finish(app, id);
    expect((await readAutomation(app, id)).occurrences.map(({ status }) => status)).toEqual([
      'SUCCEEDED',
      'SUCCEEDED',
    ]);
  });

  test('a malformed filter is refused on save', async () => {
    await expect(listening(QUICK, 'x', { when: 'trigger.payload.n >' })).rejects.toThrow(
      /trigger.event.when/,
    );
  });

  test('a chain stops at five, and never comes back to where it began', async () => {
    const relay = (type, next) =>
      listening({ nodes: [tool('on', 'emit_event', { type: next })] }, type, { whenBusy: 'QUEUE' });
    const chain = await Promise.all([1, 2, 3, 4, 5, 6].map((n) => relay(`link.${n}`, `link.${n + 1}`)));
    const [ping] = await Promise.all([relay('ping', 'pong'), relay('pong', 'ping')]);
    await Promise.all([emitEvent(app, 'link.1'), emitEvent(app, 'ping')]);
    await expect.poll(() => reasonsOf(chain[5])).toEqual(['CHAIN_TOO_LONG']);
    await expect.poll(() => reasonsOf(ping)).toEqual(['LOOP']);
    expect((await readAutomation(app, chain[4])).occurrences).toHaveLength(1);
  });

  test('finished runs emit events', async () => {
    const id = await listening(ECHO, 'run.failed', { when: 'trigger.payload.workflowId == "doomed"' });
    const run = await runToEnd(app, { id: 'doomed', nodes: [tool('stop', 'fail', { message: 'No disk' })] });
    const { occurrences } = await afterOccurrences(app, id, 1);
    expect(occurrences[0].payload).toMatchObject({ runId: run.id, failedPath: 'stop', error: run.error });
  });

  test('a skill fires its own listeners once, and those of each type that it emits', async () => {
    await app.agents.skills.save(app.db, SYSTEM_ACTOR, {
      id: 'triage',
      instructions: 'Sort it.',
      emits: ['seen', 'sorted'],
    });
    const bySkill = await createAutomation(app, {
      workflow: ECHO,
      trigger: { skill: { id: 'triage', whenBusy: 'QUEUE' } },
    });
    const byType = await listening(ECHO, 'sorted');
    await emitEvent(app, 'seen');
    await runToEnd(app, { nodes: [tool('fire', 'fire_skill', { skill: 'triage', payload: 'hello' })] });
    expect((await afterOccurrences(app, bySkill, 1)).occurrences).toMatchObject([
      { answer: 'hello', runs: [{ source: 'SKILL' }] },
    ]);
    expect((await afterOccurrences(app, byType, 1)).occurrences).toMatchObject([{ answer: 'hello' }]);
  });
});

describe('webhooks', () => {
  const webhookSecret = 'webhook-secret-0123456789';
  const bearer = { authorization: `Bearer ${webhookSecret}` };
  const hook = (workflow, webhook = {}) =>
    createAutomation(app, { workflow, trigger: { webhook }, webhookSecret });
  async function post(id, body, headers = bearer) {
    const response = await fetch(`${app.url}/hooks/${id}`, { method: 'POST', body, headers });
    return { status: response.status, ...(await response.json()) };
  }

  test('take the secret as a token or a signature, and nothing else', async () => {
    const id = await hook(ECHO);
    const signed = {
      'x-hub-signature-256': `sha256=${createHmac('sha256', webhookSecret).update('{"n":2}').digest('hex')}`,
    };
    expect(await post(id, '{"n":1}')).toMatchObject({ status: 202, occurrence: { number: 1 } });
    expect(await post(id, '{"n":2}', signed)).toMatchObject({ status: 202, occurrence: { number: 2 } });
    const refusals = [
      post(id, '{"n":3}', signed),
      post(id, '{}', {}),
      post(id, '{}', { authorization: 'Bearer wrong' }),
      post('none', '{}'),
    ];
    expect((await Promise.all(refusals)).map(({ status }) => status)).toEqual([401, 401, 401, 401]);
    expect((await afterOccurrences(app, id, 2)).occurrences.map(({ answer }) => answer)).toEqual([
      '{"n":1}',
      '{"n":2}',
    ]);
    const stored = [
      await app.db.prisma.automation.findMany(),
      await app.db.prisma.automationRevision.findMany(),
    ];
    expect(JSON.stringify(stored)).not.toContain(webhookSecret);
  });

  test('answer a repeated Idempotency-Key with the first occurrence', async () => {
    const id = await hook(QUICK);
    const replies = await Promise.all(
      [1, 2, 3, 4].map(() => post(id, '{}', { ...bearer, 'idempotency-key': 'one' })),
    );
    expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 200, 200, 202]);
    expect(new Set(replies.map(({ occurrence }) => occurrence.id)).size).toBe(1);
  });

  test('survive NUL and invalid UTF-8, and refuse broken JSON', async () => {
    const id = await hook(ECHO, { dedupeKey: '{{ trigger.payload }}' });
    await post(id, Buffer.from([0x61, 0x00, 0xff, 0x62]));
    await post(id, '\uFEFF{"text":"\\u0000\\ud800"}');
    const { occurrences } = await afterOccurrences(app, id, 2);
    expect(occurrences.map(({ status, payload }) => [status, payload])).toEqual([
      ['SUCCEEDED', 'a\0\uFFFDb'],
      ['SUCCEEDED', { text: '\0\ud800' }],
    ]);
    const broken = await post(id, '{"n":', { ...bearer, 'content-type': 'application/json' });
    expect(broken).toMatchObject({ status: 400, error: { code: 'invalid_json' } });
  });

  test('a payload that cannot be stored in a run fails its own occurrence and no other', async () => {
    const [bad, good] = [await hook(QUICK, { cooldown: '1m' }), await hook(QUICK, { cooldown: '1m' })];
    for (const id of [bad, good]) {
      await runOnce(app, id);
      await post(id, '{}');
    }
    const payload = '['.repeat(100_000) + ']'.repeat(100_000);
    await app.db.prisma.occurrence.updateMany({ where: { automationId: bad, number: 2 }, data: { payload } });
    clock.advance(60_000);
    expect((await afterOccurrences(app, good, 2)).occurrences[1].status).toBe('SUCCEEDED');
    const failed = () => app.db.prisma.occurrence.count({ where: { automationId: bad, status: 'FAILED' } });
    await expect.poll(failed).toBe(1);
  });

  test('say when they were filtered, paused or one too many', async () => {
    const id = await hook(SLOW, { when: 'trigger.payload.go == true' });
    expect(await post(id, '{"go":false}')).toEqual({ status: 200, outcome: 'filtered', occurrence: null });
    await post(id, '{"go":true}');
    await automationWhen(app, id, ({ waiting }) => waiting);
    await app.db.prisma.automation.update({ where: { id }, data: { queued: 999 } });
    expect((await post(id, '{"go":true}')).status).toBe(202);
    expect(await post(id, '{"go":true}')).toMatchObject({ status: 503, error: { code: 'queue_full' } });
    expect(await reasonsOf(id)).toEqual(['QUEUE_FULL']);
    await control(app, 'pauseAutomation', id);
    expect(await post(id, '{"go":true}')).toMatchObject({
      status: 409,
      error: { code: 'automation_paused' },
    });
  });
});

test('Run now works whatever the trigger', async () => {
  const id = await createAutomation(app, {
    workflowId: await saveWorkflow(app, QUICK),
    trigger: { event: { type: 'never' } },
  });
  expect(await runOnce(app, id, { input: 'Go' })).toMatchObject({
    prompt: expect.stringMatching(/^\[Run now, by .+]\nGo$/),
  });
});
