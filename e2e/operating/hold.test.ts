import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { newThread, threadAt } from '../../server/test/copilot/support.ts';
import { ADMIN_TOKEN, SECRET_KEY } from '../../server/test/support/api-client.ts';
import {
  afterOccurrences,
  automationWhen,
  createAutomation,
  finish,
  QUICK,
  readAutomation,
  runNow,
  SLOW,
  tool,
} from '../../server/test/support/automations.ts';
import { startModelServer } from '../../server/test/support/model-server.ts';
import {
  edges,
  endedRun,
  parkedRun,
  readRun,
  saveWorkflow,
  startRun,
} from '../../server/test/support/runs.ts';
import { startServerProcess } from '../../server/test/support/server-process.ts';
import { addSshServer } from '../../server/test/support/sshd.ts';
import { startTestApp } from '../../server/test/support/test-app.ts';
import { KEYS } from '../cli/drive.ts';
import { newestRunOf, releaseHold, sendWebhook, useResources } from './support.ts';

const { keep, folder, emptyPlace } = useResources();
const SECRET = 'a-webhook-secret-for-the-test';
const backupFile = join(folder(), 'backup.tar');
const runs = {};
let sshd, model, threadId;

const mark = (id, extra = {}) => ({
  id,
  kind: 'script',
  server: 'db-1',
  run: `echo ${id} >> marks`,
  ...extra,
});
const marks = () => readFileSync(join(sshd.home, 'marks'), 'utf8').split('\n').filter(Boolean);

// An original with every kind of unfinished work. Its worker stops before the last of that is added.
beforeAll(async () => {
  const { databaseUrl, cli } = await emptyPlace();
  const app = keep(await startTestApp({ databaseUrl }));
  sshd = keep(await addSshServer(app, { name: 'db-1' }));
  model = keep(await startModelServer());
  await model.saveKey(app, { shared: true, isDefault: true });
  const launch = async (workflow) => startRun(app, await saveWorkflow(app, workflow));

  runs.sleeping = await launch({
    name: 'Sleeping',
    nodes: [mark('drain'), tool('nap', 'sleep', { duration: '1d' }), mark('undrain', { undoes: 'drain' })],
    edges: edges('drain nap', 'nap undrain'),
  });
  await parkedRun(app, runs.sleeping);
  await createAutomation(app, {
    id: 'retrying',
    workflow: { nodes: [{ ...mark('fails'), run: 'false', repeatable: true }] },
    retry: { delay: '1h' },
  });
  await runNow(app, 'retrying');
  await automationWhen(app, 'retrying', ({ retryAt }) => retryAt);
  const webhook = { dedupeKey: '{{ trigger.payload.key }}' };
  await createAutomation(app, { id: 'hook', workflow: SLOW, trigger: { webhook }, webhookSecret: SECRET });
  await sendWebhook(app, 'hook', SECRET, { key: 'running' });
  await automationWhen(app, 'hook', ({ waiting }) => waiting);
  await sendWebhook(app, 'hook', SECRET, { key: 'queued' });

  await app.drain();
  runs.queued = await launch({ name: 'Queued', nodes: [mark('queued')] });
  await createAutomation(app, { id: 'once', workflow: QUICK, trigger: { once: new Date().toISOString() } });
  await createAutomation(app, { id: 'daily', workflow: QUICK, trigger: { interval: { every: '1d' } } });
  const thread = await newThread(app);
  await thread.send('Restart the web servers.');
  threadId = thread.id;
  expect((await cli.run(['backup', backupFile])).code).toBe(0);
});

async function restored() {
  const place = await emptyPlace();
  const { stdout } = await place.cli.run(['restore', backupFile], {
    env: { WATCHBILL_SECRET_KEY: SECRET_KEY },
  });
  expect(stdout).toContain('It is on hold');
  return place;
}

const statusesOf = async (api, id) => (await readAutomation(api, id)).occurrences.map(({ status }) => status);
const metricsOf = async ({ url }) =>
  (await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } })).text();

test('a restored server does nothing until it is released, and nothing that was cancelled', async () => {
  const { databaseUrl, dataDir, cli } = await restored();
  const server = keep(await startServerProcess({ databaseUrl, dataDir }));
  await expect.poll(server.output).toMatch(/"level":"warn".*on hold after a restore/);
  expect(await metricsOf(server)).toContain('watchbill_on_hold 1');
  expect((await sendWebhook(server, 'hook', SECRET, { key: 'queued' })).status).toBe(202);
  const workflowId = await saveWorkflow(server, { nodes: [mark('new')] });
  const following = cli.launch(['workflow', 'run', workflowId]);
  await expect.poll(() => following.seen.stderr).toContain('on hold after a restore');
  const newRun = await newestRunOf(server, workflowId);

  const { work } = await cli.json(['hold']);
  const hookRun = (await readAutomation(server, 'hook')).occurrences[0].runs[0].id;
  expect(new Set(work.map(({ id }) => id))).toEqual(
    new Set([
      runs.sleeping,
      hookRun,
      runs.queued,
      'queue:hook',
      'retry:retrying',
      'schedule:daily',
      'schedule:once',
    ]),
  );
  expect((await cli.run(['hold'])).stdout).toMatch(/queue:hook .* 1 occurrence in its queue/);
  expect((await cli.run(['hold', 'release'])).stderr).toContain('Say what becomes of the held work');
  await expect(releaseHold(server, { resume: [runs.queued] })).rejects.toThrow(
    'Choose whether to resume or cancel',
  );
  await expect(releaseHold(server, { cancel: ['schedule:onse'], others: 'RESUME' })).rejects.toThrow(
    'Nothing is held under this id: schedule:onse',
  );
  // In the time that those commands took, a worker would have taken all of this up.
  expect((await readRun(server, runs.queued)).status).toBe('QUEUED');
  expect((await readRun(server, newRun)).status).toBe('QUEUED');
  expect(await statusesOf(server, 'once')).toEqual([]);

  expect(await cli.json(['hold', 'release', '--others', 'cancel'])).toEqual({ resumed: 0, cancelled: 7 });
  expect((await following.done).code).toBe(0);
  expect((await endedRun(server, runs.queued)).status).toBe('CANCELLED');
  expect(await endedRun(server, runs.sleeping)).toMatchObject({
    status: 'CANCELLED',
    node: { nap: { status: 'CANCELLED' }, undrain: { status: 'SKIPPED' } },
  });
  await expect.poll(() => statusesOf(server, 'hook')).toEqual(['CANCELLED', 'CANCELLED', 'WAITING']);
  for (const id of ['retrying', 'once', 'daily']) expect(await statusesOf(server, id)).toEqual(['CANCELLED']);
  expect((await readAutomation(server, 'once')).state).toBe('COMPLETED');
  expect(Date.parse((await readAutomation(server, 'daily')).nextRunAt)).toBeGreaterThan(Date.now());
  expect(await threadAt(server, threadId).read()).toMatchObject({ busy: false });
  expect(model.requests).toEqual([]);
  expect(marks()).toEqual(['drain', 'new']);
  expect(await metricsOf(server)).toContain('watchbill_on_hold 0');
  await expect(releaseHold(server, {})).rejects.toMatchObject({ code: 'not_on_hold' });
});

test('what an admin resumes goes on, on any worker, and cancelled runs clean up when asked to', async () => {
  const { databaseUrl } = await restored();
  const app = keep(await startTestApp({ databaseUrl, worker: false }));
  keep(await startTestApp({ databaseUrl, notifications: false }));
  const before = marks().length;
  const choices = { cancel: [runs.sleeping], others: 'RESUME', runCleanup: true };
  await expect(releaseHold(await app.as('operator'), choices)).rejects.toMatchObject({ code: 'forbidden' });
  expect(await releaseHold(app, choices)).toEqual({ resumed: 6, cancelled: 1 });

  expect((await endedRun(app, runs.queued)).status).toBe('SUCCEEDED');
  expect((await endedRun(app, runs.sleeping)).status).toBe('CANCELLED');
  expect(marks().slice(before).sort()).toEqual(['queued', 'undrain']);
  for (const id of ['once', 'daily'])
    expect((await afterOccurrences(app, id, 1)).occurrences).toMatchObject([{ status: 'SUCCEEDED' }]);
  await finish(app, 'hook');
  await expect.poll(() => statusesOf(app, 'hook')).toEqual(['SUCCEEDED', 'WAITING']);
  expect((await readAutomation(app, 'retrying')).retryAt).not.toBeNull();
});

test('at a terminal, the release asks what resumes', async () => {
  const { databaseUrl, cli } = await restored();
  const app = keep(await startTestApp({ databaseUrl }));
  const terminal = cli.terminal(['hold', 'release', '--url', app.url, '--token', ADMIN_TOKEN]);
  await terminal.answer('What resumes?', ' ', KEYS.enter);
  await terminal.answer('The cleanup nodes', KEYS.enter);
  await terminal.see('1 resumed, 6 cancelled');
  expect((await endedRun(app, runs.queued)).status).toBe('CANCELLED');
  expect((await readRun(app, runs.sleeping)).status).toBe('WAITING');
});
