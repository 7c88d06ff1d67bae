// Fills a small filesystem of its own, with Watchbill's history and with another program's file. Mounting it takes root.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmdirSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { control, createAutomation, QUICK } from '../../server/test/support/automations.ts';
import { startOwnPostgres } from '../../server/test/support/own-postgres.ts';
import { addListeningChannel } from '../../server/test/support/receiver.ts';
import { runToEnd, saveWorkflow } from '../../server/test/support/runs.ts';
import { addSshServer } from '../../server/test/support/sshd.ts';
import { startWithBystander } from './support/bystander.ts';
import { millis, timed, whole } from './support/figures.ts';
import { timeUntil } from './support/waiting.ts';

const FLOOD = {
  nodes: [{ id: 's', kind: 'script', server: 'test', run: 'head -c 2500000 /dev/urandom | base64' }],
};

const closing = (stack, started) => stack.adopt(started, () => started.close());
const statusOf = async (server) => (await fetch(`${server.url}/healthz`)).status;
const refusalOf = (server) =>
  saveWorkflow(server, QUICK).then(
    () => 'accepted',
    ({ code }) => code,
  );

function mountSmallDisk(megabytes) {
  const folder = mkdtempSync(join(tmpdir(), 'watchbill-disk-'));
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${megabytes}m,mode=755`, 'tmpfs', folder]);
  return {
    folder,
    freeMb: () => (statfsSync(folder).bavail * statfsSync(folder).bsize) / 1e6,
    close() {
      execFileSync('umount', ['--lazy', folder]);
      rmdirSync(folder);
    },
  };
}

async function startFlood(stack, server) {
  closing(stack, await addSshServer(server));
  const create = () => createAutomation(server, { workflow: FLOOD, trigger: { interval: { every: '1s' } } });
  return [await create(), await create(), await create()];
}

export async function measure() {
  return [...(await embedded()), ...(await external())];
}

async function embedded() {
  await using stack = new AsyncDisposableStack();
  const disk = closing(stack, mountSmallDisk(1024));
  const server = stack.use(await startWithBystander({ embedded: true, dataDir: join(disk.folder, 'data') }));
  const { titles } = closing(stack, await addListeningChannel(server));

  async function whenFull(work, stop = async () => {}) {
    await timeUntil(async () => (await statusOf(server)) === 503);
    const [leftMb, refusal] = [
      disk.freeMb(),
      await timeUntil(async () => (await refusalOf(server)) === 'disk_full'),
    ];
    await stop();
    const freeingMs = await timed(() => server.graphql('mutation { freeSpace(keepDays: 0) { bytes } }'));
    await timeUntil(async () => (await statusOf(server)) === 200);
    const { status } = await runToEnd(server, QUICK);
    return [
      {
        work: `${work}: health fails, and errors name the disk`,
        ours: `with ${whole(leftMb)} MB free, and ${millis(refusal)} later`,
      },
      {
        work: `${work}: an admin frees space`,
        ours: `${millis(freeingMs)}, to ${whole(disk.freeMb())} MB free`,
        result: `the next run ${status.toLowerCase()}`,
        target: 'work goes on',
        met: status === 'SUCCEEDED',
      },
    ];
  }

  const floods = await startFlood(stack, server);
  const each = (name) => Promise.all(floods.map((id) => control(server, name, id)));
  const filling = await server.beside('History fills a 1 GB disk, until it is told', async () => {
    await timeUntil(() => titles.includes("The database's disk is nearly full"));
    return disk.freeMb();
  });
  const rows = [
    {
      work: 'The notice comes',
      ours: `with ${whole(filling.value)} MB free`,
      target: 'in time',
      met: filling.value > 128,
    },
    ...filling.rows,
    ...(await whenFull('History fills it', () => each('pauseAutomation'))),
  ];

  await each('resumeAutomation');
  await timeUntil(() => disk.freeMb() < 300);
  await each('pauseAutomation');
  await sleep(3000);
  spawnSync('dd', ['if=/dev/zero', `of=${join(disk.folder, 'other')}`, 'bs=1M']);
  return [...rows, ...(await whenFull('Another program takes every byte'))];
}

/** Its log is on another disk, as is usual. With both on one, Postgres may stop instead of refusing. */
async function external() {
  await using stack = new AsyncDisposableStack();
  const disk = closing(stack, mountSmallDisk(200));
  const postgres = closing(stack, await startOwnPostgres({ dataOn: disk.folder }));
  const server = stack.use(await startWithBystander({ databaseUrl: postgres.url }));
  const { titles } = closing(stack, await addListeningChannel(server));
  await startFlood(stack, server);
  await timeUntil(() => disk.freeMb() < 0.1);
  const [failedMs, toldMs] = await Promise.all([
    timeUntil(async () => (await statusOf(server)) === 503),
    timeUntil(() => titles.includes('The database refuses to store anything')),
  ]);
  return [
    {
      work: "An external Postgres's disk fills",
      ours: `health fails after ${millis(failedMs)}, told after ${millis(toldMs)}`,
      target: 'within 5 s',
      met: Math.max(failedMs, toldMs) < 5000,
    },
  ];
}
