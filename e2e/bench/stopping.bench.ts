// A server is replaced in the middle of a 180 s script, and a second server comes and goes, beside a bystander.
import { setTimeout as sleep } from 'node:timers/promises';
import { endedRun, followRun, readRun, saveWorkflow, startRun } from '../../server/test/support/runs.ts';
import { CLI_PATH, startServerProcess } from '../../server/test/support/server-process.ts';
import { startSshd } from '../../server/test/support/sshd.ts';
import { cliDriver } from '../cli/drive.ts';
import { startWithBystander } from './support/bystander.ts';
import { millis, timed, whole } from './support/figures.ts';
import { megabytesOf } from './support/process-memory.ts';

const SCRIPT_SECONDS = Number(process.env.SCRIPT_SECONDS ?? 180);

export async function measure() {
  return [...(await stopDuringScript()), ...(await secondServer())];
}

/** A stopping process takes no new work, so the bystander's ticks fall to the worker that replaces it. */
async function stopDuringScript() {
  await using stack = new AsyncDisposableStack();
  const keep = (resource) => stack.adopt(resource, () => resource.close());
  const watcher = stack.use(await startWithBystander({ args: ['--no-worker'] }));
  const { databaseUrl } = watcher;
  const old = keep(await startServerProcess({ databaseUrl }));
  await keep(await startSshd()).register(old, { name: 'host' });
  const run = `echo begun; sleep ${SCRIPT_SECONDS}; echo ended`;
  const id = await startRun(
    old,
    await saveWorkflow(old, { nodes: [{ id: 'long', kind: 'script', server: 'host', run }] }),
  );
  for await (const { runEvents } of followRun(old, id)) if (runEvents.text) break;
  keep(await startServerProcess({ command: 'worker', databaseUrl }));

  const work = `SIGTERM during a ${SCRIPT_SECONDS} s script`;
  let [asked, refused, peakMb] = [0, 0, 0];
  const { value: code, rows } = await watcher.beside(work, async () => {
    const exited = old.kill('SIGTERM');
    for (;;) {
      const answered = await readRun(old, id).catch(() => undefined);
      if ((await readRun(watcher, id)).node.long.status !== 'RUNNING') return exited;
      asked++;
      if (answered) peakMb = megabytesOf(old.pid, 'VmHWM');
      else refused++;
      await sleep(250);
    }
  });
  const { status, output } = await endedRun(watcher, id);
  return [
    {
      work,
      ours: `run ${status.toLowerCase()}, exit code ${code}`,
      target: 'succeeded, 0',
      met: output === 'begun\nended' && code === 0,
    },
    {
      work: `${work}: requests that it refused meanwhile`,
      ours: `${refused} of ${asked}`,
      target: 'none',
      met: refused === 0,
    },
    rows[0],
    { ...rows[1], ours: `${whole(peakMb)} MB`, met: peakMb < 1024 },
  ];
}

async function secondServer() {
  await using first = await startWithBystander();
  const { databaseUrl, dataDir } = first;
  const cli = cliDriver([process.execPath, CLI_PATH], { env: { WATCHBILL_DATA_DIR: dataDir } });
  const work = 'A second server on the data folder starts and stops';
  const { value, rows } = await first.beside(work, async () => {
    const second = await startServerProcess({ databaseUrl, dataDir });
    await second.kill('SIGTERM');
    await second.close();
    let code;
    const ms = await timed(async () => ({ code } = await cli.run(['runs'])));
    return { code, ms };
  });
  return [
    {
      work: `${work}: \`watchbill runs\` afterwards`,
      ours: `exit code ${value.code}, in ${millis(value.ms)}`,
      target: '0',
      met: value.code === 0,
    },
    ...rows,
  ];
}
