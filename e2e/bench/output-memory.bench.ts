// The server's peak memory while a script prints 50 MB and 500 MB, and how other runs fare meanwhile.
import { setTimeout as sleep } from 'node:timers/promises';
import { eventsOf, hasEnded, runWhen, saveWorkflow, startRun } from '../../server/test/support/runs.ts';
import { startServerProcess } from '../../server/test/support/server-process.ts';
import { startSshd } from '../../server/test/support/sshd.ts';
import { median, millis, timed, times, whole } from './support/figures.ts';
import { megabytesOf } from './support/process-memory.ts';

const TARGET = 1.5;
const SLOWEST_OTHER_RUN_MS = 2000;

export async function measure() {
  const small = await printOnFreshServer(50);
  const large = await printOnFreshServer(500);
  const slowest = Math.max(...large.otherRunsMs);
  return [
    {
      work: 'Peak server memory, script printing 500 MB',
      ours: `${whole(large.peakMb)} MB, in ${millis(large.ms)}`,
      peer: `50 MB: ${whole(small.peakMb)} MB, in ${millis(small.ms)}`,
      result: times(large.peakMb / small.peakMb),
      target: `at most ${TARGET}×`,
      met: large.peakMb / small.peakMb <= TARGET,
    },
    {
      work: `${large.otherRunsMs.length} other SSH runs meanwhile, median and slowest`,
      ours: `${millis(median(large.otherRunsMs))}, ${millis(slowest)}`,
      target: `under ${millis(SLOWEST_OTHER_RUN_MS)}`,
      met: slowest < SLOWEST_OTHER_RUN_MS,
    },
  ];
}

async function printOnFreshServer(megabytes) {
  await using stack = new AsyncDisposableStack();
  const sshd = stack.adopt(await startSshd(), (started) => started.close());
  const server = stack.adopt(await startServerProcess(), (started) => started.close());
  await sshd.register(server, { name: 'host' });
  // The credential's key is among the run's secrets, so all of the output goes through the masker.
  const saveScript = (run) =>
    saveWorkflow(server, { nodes: [{ id: 's', kind: 'script', server: 'host', run }] });
  const flood = await saveScript(
    `head -c ${megabytes}000000 <(yes 'GET /index.html 200 1843 "a line of an ordinary log" 0.004')`,
  );
  const other = await saveScript('echo hello');
  await eventsOf(server, await startRun(server, other));

  let printing = true;
  async function whilePrinting(sample) {
    const samples = [];
    for (; printing; await sleep(50)) samples.push(await sample());
    return samples;
  }
  const [ms, memory, otherRunsMs] = await Promise.all([
    timed(async () => {
      const { error } = await runWhen(server, await startRun(server, flood), hasEnded, 600_000);
      if (error) throw new Error(error.message);
    }).finally(() => (printing = false)),
    whilePrinting(async () => megabytesOf(server.pid)),
    whilePrinting(() => timed(async () => eventsOf(server, await startRun(server, other)))),
  ]);
  return { ms, peakMb: Math.max(...memory), otherRunsMs };
}
