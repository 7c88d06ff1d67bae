import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { lacksCondaForge, testTool } from '../../../scripts/test-tools.ts';
import {
  control,
  createAutomation,
  movableClock,
  noticesOf,
  runNow,
  runOnce,
  SLOW,
  tool,
} from '../support/automations.ts';
import { endedRun, rerun, saveWorkflow } from '../support/runs.ts';
import { freePort, startSshd } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';

const clock = movableClock();
const [app, sshd] = await Promise.all([startTestApp({ clock, pollIntervalMs: 100 }), startSshd()]);
afterAll(() => Promise.all([app.close(), sshd.close()]));
for (const name of ['web-3', 'web-4']) await sshd.register(app, { name, tags: ['web'] });

const MINUTE = 60_000;
const CHECK = {
  nodes: [
    { id: 'how', kind: 'conditional', branches: [{ label: 'bad', when: 'trigger.input == "bad"' }] },
    tool('bad', 'fail', { message: 'It is down.' }),
  ],
  edges: [{ from: 'how', to: 'bad', label: 'bad' }],
};
const check = (more) =>
  createAutomation(app, { title: 'Check', workflow: CHECK, retry: { attempts: 1 }, ...more });
const titlesOf = async (id) => (await noticesOf(app, id)).map(({ title }) => title);
const healthOf = async (id) =>
  (await app.graphql(`{ automation(id: "${id}") { health } }`)).automation.health;

async function results(id, inputs) {
  for (const input of inputs.split(' ')) await runOnce(app, id, { input });
}

async function pass(ms) {
  clock.advance(ms);
  await app.automations.catchUp();
}

async function saveChannel(input) {
  const id = `c-${crypto.randomUUID()}`;
  await app.graphql('mutation ($input: ChannelInput!) { saveChannel(input: $input) { id } }', {
    input: { id, isDefault: false, ...input },
  });
  return [id];
}

async function listening(input = { kind: 'WEBHOOK' }) {
  const got = [];
  const site = createServer(
    (request, response) => void json(request).then((body) => response.writeHead(got.push(body) && 202).end()),
  );
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void site.close());
  return {
    got,
    channels: await saveChannel({ ...input, url: `http://127.0.0.1:${site.address().port}/v2/enqueue` }),
  };
}

test("each server's failure and recovery is its own", async () => {
  const node = {
    id: 'go',
    kind: 'script',
    server: '{{ trigger.input | split: ":" | first }}',
    withinTag: 'web',
    env: { I: '{{ trigger.input }}' },
    run: 'test ${I#*:} = ok',
  };
  const id = await check({ workflow: { nodes: [node] } });
  await results(id, 'web-3:bad web-4:ok web-3:bad web-4:bad web-3:ok');
  expect(await titlesOf(id)).toEqual([
    'Check failed on web-3',
    'Check failed on web-4',
    'Check has recovered on web-3',
  ]);
  expect(await healthOf(id)).toBe('FAILING');
});

test('notifyAfterFailures waits for that many in a row, while health does not', async () => {
  const id = await check({ notifyAfterFailures: 3 });
  await results(id, 'bad bad ok bad bad');
  expect([await titlesOf(id), await healthOf(id)]).toEqual([[], 'FAILING']);
  await results(id, 'bad bad ok');
  expect(await titlesOf(id)).toEqual(['Check failed', 'Check has recovered']);
});

test.each([
  ['ok', 'Check has recovered', ['trigger', 'resolve']],
  ['bad', 'Check has stopped flapping, and is failing', ['trigger', 'trigger']],
])(
  'a check that flips is told once as flapping, and once when it settles as %s',
  async (last, settled, paged) => {
    const { got, channels } = await listening({ kind: 'PAGERDUTY', secret: 'k'.repeat(32) });
    const id = await check({ channels });
    await results(id, `${'bad ok '.repeat(5)}bad ${last}`);
    const told = ['Check failed', 'Check has recovered', 'Check failed', 'Check is flapping'];
    await pass(9 * MINUTE);
    expect(await titlesOf(id)).toEqual(told);
    await pass(2 * MINUTE);
    await results(id, last);
    expect(await titlesOf(id)).toEqual([...told, settled]);
    const { dedup_key: key } = await vi.waitUntil(
      () => got.find(({ payload }) => payload?.summary === 'Check is flapping'),
      { timeout: 10_000 },
    );
    await expect
      .poll(() => got.filter((event) => event.dedup_key === key).map((event) => event.event_action))
      .toEqual(paged);
  },
);

test('a pager is told when a re-run mends a failure, and when the failure is cleared', async () => {
  const { got, channels } = await listening({ kind: 'PAGERDUTY', secret: 'k'.repeat(32) });
  const id = await check({ channels, workflow: { ...CHECK, id: 'mended' } });
  const actions = () => got.map((event) => event.event_action);
  await results(id, 'bad');
  await expect.poll(actions).toEqual(['trigger']);
  await control(app, 'clearAutomationProblems', id);
  await expect.poll(actions).toEqual(['trigger', 'resolve']);
  const { runs } = await runOnce(app, id, { input: 'bad' });
  await expect.poll(actions).toHaveLength(3);
  await saveWorkflow(app, { id: 'mended', nodes: [tool('fine', 'set', { value: 1 })] });
  await endedRun(app, await rerun(app, runs[0].id));
  await expect.poll(actions).toEqual(['trigger', 'resolve', 'trigger', 'resolve']);
  expect(got[3].dedup_key).toBe(got[2].dedup_key);
  expect(await healthOf(id)).toBe('OK');
});

test('a mute keeps notices from channels, and what is still wrong is told when it ends', async () => {
  const { got, channels } = await listening();
  const id = await check({ channels });
  await app.graphql(
    `mutation { muteAutomation(commandId: "${id}", id: "${id}", duration: "1h", reason: "New disk") { duplicate } }`,
  );
  await results(id, 'bad ok bad');
  expect([(await titlesOf(id)).length, await healthOf(id), got]).toEqual([3, 'FAILING', []]);
  await pass(61 * MINUTE);
  await results(id, 'ok');
  await expect.poll(() => got.map(({ title }) => title)).toEqual(['Check failed', 'Check has recovered']);
});

test('in a storm, five notices go at once and the rest as a digest, but no wait is folded away', async () => {
  const { got, channels } = await listening();
  const ids = await Promise.all(Array.from({ length: 20 }, () => check({ channels })));
  await Promise.all(ids.map((id) => results(id, 'bad')));
  await runNow(app, await createAutomation(app, { workflow: SLOW, channels }));
  await expect.poll(() => got.map(({ kind }) => kind)).toEqual([...Array(5).fill('FAILURE'), 'WAIT']);
  await pass(MINUTE);
  await expect.poll(() => got[6]?.title).toBe('15 more notices: 15 failures');
  expect(await Promise.all(ids.map(titlesOf))).toEqual(ids.map(() => ['Check failed']));
});

test.skipIf(lacksCondaForge)('a real ntfy takes a notice, with its time and link', async () => {
  const address = `127.0.0.1:${await freePort()}`;
  const child = spawn(testTool('ntfy'), ['serve', '--listen-http', address], { stdio: 'ignore' });
  onTestFinished(() => void child.kill());
  const read = async () => (await fetch(`http://${address}/on-call/json?poll=1`)).text();
  await vi.waitFor(read, { timeout: 30_000 });
  await results(
    await check({
      title: 'Prüfung',
      channels: await saveChannel({ kind: 'NTFY', url: `http://${address}/on-call` }),
    }),
    'bad',
  );
  expect(JSON.parse(await vi.waitUntil(read, { timeout: 10_000 }))).toMatchObject({
    title: 'Prüfung failed',
    priority: 4,
    message: expect.stringMatching(/^bad: It is down.\n\nTime: .* UTC\nhttp.*\/runs\//),
  });
});
