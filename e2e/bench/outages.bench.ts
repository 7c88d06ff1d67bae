// What goes wrong around Watchbill: the database is away, the clock steps, no worker is alive, an automation is unsound.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { withConnection } from '../../server/src/platform/connection.ts';
import { createAutomation, QUICK, readAutomation } from '../../server/test/support/automations.ts';
import { fakeTimeOfDay, startOwnPostgres } from '../../server/test/support/own-postgres.ts';
import { createTestDatabase } from '../../server/test/support/postgres.ts';
import { addListeningChannel } from '../../server/test/support/receiver.ts';
import { startDatabaseRelay } from '../../server/test/support/relay.ts';
import { endedRun, saveWorkflow, startRun } from '../../server/test/support/runs.ts';
import { startServerProcess } from '../../server/test/support/server-process.ts';
import { addSshServer } from '../../server/test/support/sshd.ts';
import { startWithBystander } from './support/bystander.ts';
import { millis } from './support/figures.ts';
import { timeUntil } from './support/waiting.ts';

const TRIALS = Number(process.env.TRIALS ?? 9);
const AWAY_MS = 30_000;

const closing = (stack, started) => stack.adopt(started, () => started.close());

export async function measure() {
  return [...(await postgresAway()), ...(await clockSteps()), ...(await noWorker()), ...(await unsound())];
}

/** Gives the function that lets the script end, and says whether it succeeded. */
async function startLongScript(server, sshd, name) {
  const run = `touch ${name}.started; until [ -e ${name}.go ]; do sleep 0.2; done`;
  const nodes = [{ id: 's', kind: 'script', server: 'test', run, timeout: '30m' }];
  const id = await startRun(server, await saveWorkflow(server, { nodes }));
  await timeUntil(() => existsSync(join(sshd.home, `${name}.started`)));
  return async () => {
    writeFileSync(join(sshd.home, `${name}.go`), '');
    return (await endedRun(server, id)).status === 'SUCCEEDED';
  };
}

/** A second server is back two seconds before the worker, and so sees its leases as they were left. */
async function postgresAway() {
  await using stack = new AsyncDisposableStack();
  const database = stack.adopt(await createTestDatabase(), ({ drop }) => drop());
  const relays = [];
  for (const _ of ['worker', 'other']) relays.push(closing(stack, await startDatabaseRelay(database.url)));
  const server = stack.use(await startWithBystander({ databaseUrl: relays[0].url }));
  closing(stack, await startServerProcess({ databaseUrl: relays[1].url, args: ['--no-worker'] }));
  const sshd = closing(stack, await addSshServer(server));
  let kept = 0;
  for (let trial = 0; trial < TRIALS; trial++) {
    const finish = await startLongScript(server, sshd, `trial-${trial}`);
    for (const relay of relays) relay.goDown();
    await sleep(AWAY_MS - 2000);
    relays[1].comeBack();
    await sleep(2000);
    relays[0].comeBack();
    await sleep(4000);
    if (await finish()) kept++;
  }
  const work = 'Postgres away for 30 s';
  return [
    {
      work: `${work}: scripts that went on`,
      ours: `${kept} of ${TRIALS}`,
      target: 'all',
      met: kept === TRIALS,
    },
    ...(await server.beside(`${work}, afterwards`, () => sleep(4000))).rows,
  ];
}

async function clockSteps() {
  await using stack = new AsyncDisposableStack();
  const time = closing(stack, fakeTimeOfDay());
  const postgres = closing(stack, await startOwnPostgres({ env: time.env }));
  const server = stack.use(await startWithBystander({ databaseUrl: postgres.url, env: time.env }));
  const sshd = closing(stack, await addSshServer(server));
  const channel = closing(stack, await addListeningChannel(server));
  const occurrences = async () => (await readAutomation(server, server.bystanderId)).occurrences;
  const rows = [];
  for (const [way, seconds] of Object.entries({ back: -3600, forward: 3600 })) {
    const finish = await startLongScript(server, sshd, way);
    const before = (await occurrences()).length;
    time.step(seconds);
    const nextMs = await timeUntil(async () => (await occurrences()).length > before);
    await sleep(6000);
    const all = await occurrences();
    const twice = all.length - new Set(all.map(({ dueAt }) => dueAt)).size;
    const [told, survived] = [channel.titles.some((title) => title.includes(way)), await finish()];
    rows.push({
      work: `The clock steps ${way} an hour, on a 2 s schedule`,
      ours: `next tick after ${millis(nextMs)}`,
      result: `${twice} twice, ${told ? 'told' : 'not told'}, script ${survived ? 'went on' : 'ended'}`,
      target: 'under 6 s, none twice, told, went on',
      met: nextMs < 6000 && twice === 0 && told && survived,
    });
  }
  return rows;
}

async function noWorker() {
  await using stack = new AsyncDisposableStack();
  const server = stack.use(await startWithBystander({ args: ['--no-worker'] }));
  const worker = closing(
    stack,
    await startServerProcess({ command: 'worker', databaseUrl: server.databaseUrl }),
  );
  const channel = closing(stack, await addListeningChannel(server));
  await sleep(4000);
  await worker.kill();
  const [shownMs, toldMs] = await Promise.all([
    timeUntil(async () => (await server.graphql('{ warnings { code } }')).warnings.length > 0),
    timeUntil(() => channel.titles.includes('No worker is running')),
  ]);
  return [
    {
      work: 'The only worker is killed',
      ours: `shown after ${millis(shownMs)}, told after ${millis(toldMs)}`,
      target: 'told within a minute',
      met: toldMs < 60_000,
    },
  ];
}

async function unsound() {
  await using server = await startWithBystander();
  await withConnection({ connectionString: server.databaseUrl }, (client) =>
    client.query(
      `CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'It will not go in.'; END $$;
       CREATE TRIGGER refuse BEFORE INSERT ON run FOR EACH ROW WHEN (NEW.automation_id LIKE 'unsound-%')
       EXECUTE FUNCTION refuse()`,
    ),
  );
  const { rows } = await server.beside('20 automations at 1 s whose runs cannot be stored', async () => {
    for (let index = 0; index < 20; index++)
      await createAutomation(server, {
        id: `unsound-${index}`,
        workflow: QUICK,
        trigger: { interval: { every: '1s' } },
      });
    await sleep(15_000);
  });
  return rows;
}
