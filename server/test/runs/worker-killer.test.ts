import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { readIn } from '../ssh/helpers.ts';
import { afterOccurrences, createAutomation, noticesOf, runNow } from '../support/automations.ts';
import { endLeases } from '../support/postgres.ts';
import { edges, endedRun, hasEnded, readRun, saveWorkflow, startRun } from '../support/runs.ts';
import { startServerProcess } from '../support/server-process.ts';
import { addSshServer } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';

const api = await startTestApp({ worker: false });
const sshd = await addSshServer(api, { name: 'host' });
afterAll(() => Promise.all([api.close(), sshd.close()]));

const script = (id, run, fields) => ({
  id,
  kind: 'script',
  server: 'host',
  repeatable: true,
  run,
  ...fields,
});
/** The test's sshd is on this machine, so a script can stand in for whatever would exhaust a worker. */
const KILL = 'until [ -s worker ]; do sleep 0.05; done; pid=$(cat worker); rm worker; kill -9 "$pid"';
const isAlive = (pid) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};

/** Starts a worker whenever the last has died, until the run has ended. Gives how many died. */
async function replaceWorkers(runId, mayDie = () => true) {
  for (let deaths = 0; ; deaths++) {
    const worker = await startServerProcess({ command: 'worker', databaseUrl: api.databaseUrl });
    onTestFinished(() => worker.close());
    await expect.poll(mayDie, { timeout: 30_000 }).toBe(true);
    writeFileSync(join(sshd.home, 'worker'), String(worker.pid));
    const isOver = async () => !isAlive(worker.pid) || hasEnded(await readRun(api, runId));
    await expect.poll(isOver, { timeout: 60_000 }).toBe(true);
    rmSync(join(sshd.home, 'worker'), { force: true });
    if (isAlive(worker.pid)) return deaths;
    await endLeases(api);
  }
}

test('a run that keeps killing workers is stopped and told, with its cleanup, and the one beside it is spared', async () => {
  const automationId = await createAutomation(api, {
    workflow: {
      nodes: [script('heavy', KILL), script('tidy', 'echo x >> tidied', { always: true })],
      edges: edges('heavy tidy'),
    },
  });
  // It lasts through the first two deaths, as the killer does. Then it ends, if its trial comes first.
  const run = 'echo x >> starts; [ $(wc -l < starts) -gt 2 ] || sleep 300';
  const innocent = await startRun(api, await saveWorkflow(api, { nodes: [script('long', run)] }));
  await runNow(api, automationId);
  const { currentRunId } = (await api.graphql(`{ automation(id: "${automationId}") { currentRunId } }`))
    .automation;

  let workers = 0;
  const starts = () => readIn(sshd, 'starts').length / 2;
  const deaths = await replaceWorkers(
    currentRunId,
    () => workers >= 2 || (starts() > workers && ++workers > 0),
  );
  const [{ error, attempts }] = (await afterOccurrences(api, automationId, 1)).occurrences;
  expect([deaths, attempts, error.code, readIn(sshd, 'tidied')]).toEqual([4, 1, 'worker_crashed', 'x\n']);
  expect(await noticesOf(api, automationId)).toMatchObject([
    { kind: 'FAILURE', body: expect.stringContaining('died while it ran heavy') },
  ]);
  expect((await endedRun(api, innocent)).status).toBe('SUCCEEDED');
}, 180_000);

test('one whose cleanup kills too is ended without being loaded', async () => {
  const nodes = [script('heavy', KILL), script('tidy', KILL, { always: true })];
  const id = await startRun(api, await saveWorkflow(api, { nodes, edges: edges('heavy tidy') }));
  expect(await replaceWorkers(id)).toBe(5);
  const run = await readRun(api, id);
  expect([run.error.code, run.node.heavy.status, run.node.tidy.status]).toEqual([
    'worker_crashed',
    'CANCELLED',
    'CANCELLED',
  ]);
}, 180_000);
