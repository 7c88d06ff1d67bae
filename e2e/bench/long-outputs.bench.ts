// Runs that hold gigabytes of output, beside an automation that must miss no tick.
import { setTimeout as sleep } from 'node:timers/promises';
import { createAutomation, readAutomation, runNow } from '../../server/test/support/automations.ts';
import { cancelRun, chain, hasEnded, saveWorkflow, startRun } from '../../server/test/support/runs.ts';
import { startSshd } from '../../server/test/support/sshd.ts';
import { startWithBystander } from './support/bystander.ts';
import { millis, timed, times, whole } from './support/figures.ts';

const TARGET = 1.5;
const QUICK_MS = 1000;
const SMALL_HEAP = ['--max-old-space-size=1024'];
const PRINT = `head -c 3900000 <(yes "GET /$RANDOM.html 200 1843 a line of an ordinary log 0.004")`;

const script = (id, run, fields) => ({ id, kind: 'script', server: 'host', run, ...fields });
const printers = (count) => Array.from({ length: count }, (_, index) => script(`n${index}`, PRINT));

export async function measure() {
  await using stack = new AsyncDisposableStack();
  const sshd = stack.adopt(await startSshd(), (started) => started.close());
  const few = await retried(sshd, 30);
  const many = await retried(sshd, 300);
  const ratio = many.peakMb / few.peakMb;
  return [
    ...many.rows,
    {
      work: 'Peak memory, 300 outputs of 3.9 MB',
      ours: `${whole(many.peakMb)} MB`,
      peer: `30: ${whole(few.peakMb)} MB`,
      result: times(ratio),
      target: `at most ${TARGET}×`,
      met: ratio <= TARGET,
    },
    ...(await sideBySide(sshd, 300)),
    ...(await cancelled(sshd, 1200)),
    ...(await killing(sshd)),
  ];
}

async function serverFor(sshd, options) {
  const server = await startWithBystander(options);
  await sshd.register(server, { name: 'host' });
  return server;
}

async function until(read, isReady) {
  for (; ; await sleep(200)) {
    const value = await read();
    if (isReady(value)) return value;
  }
}

const statusOf = async (server, id) =>
  (await server.graphql(`{ run(id: "${id}") { status error { code } } }`)).run;

/** An occurrence fails once after its outputs. Its retry reads one of them, and then a viewer asks for all. */
export async function retried(sshd, count) {
  await using server = await serverFor(sshd, { nodeArgs: SMALL_HEAP });
  const flaky = script('flaky', `test -e tried-${count} || { touch tried-${count}; exit 1; }; wc -c`, {
    stdin: '{{ nodes.n7.output }}',
    repeatable: true,
  });
  const id = await createAutomation(server, {
    workflow: chain(...printers(count), flaky),
    retry: { delay: '1s' },
  });
  const { value, peakMb, rows } = await server.beside(
    `${count} outputs of 3.9 MB and a retry, 1 GB heap`,
    async () => {
      await runNow(server, id);
      const read = async () => (await readAutomation(server, id)).occurrences[0];
      return until(read, hasEnded);
    },
  );
  if (value.attempts !== 2 || Number(value.answer) < 3_899_999) throw new Error(JSON.stringify(value));

  const viewing = await server.beside('A viewer asks for all those outputs', () =>
    timed(async () => {
      const { errors } = await server.request(`{ run(id: "${value.runs[0].id}") { nodes { output } } }`);
      if (errors?.[0].extensions.code !== 'reply_too_large') throw new Error('It was not refused.');
    }),
  );
  const refusal = { work: 'The refusal', ours: millis(viewing.value), target: `under ${millis(QUICK_MS)}` };
  return { peakMb, rows: [...rows, ...viewing.rows, { ...refusal, met: viewing.value < QUICK_MS }] };
}

/** Each script prints, and then stays open until all have. */
export async function sideBySide(sshd, count) {
  await using server = await serverFor(sshd, { nodeArgs: SMALL_HEAP });
  const run = `${PRINT}; echo >> printed; until [ $(wc -l < printed) = ${count} ]; do sleep 2; done`;
  const nodes = Array.from({ length: count }, (_, index) => script(`n${index}`, run));
  const { value, rows } = await server.beside(`${count} outputs of 3.9 MB at once, 1 GB heap`, async () => {
    const id = await startRun(server, await saveWorkflow(server, { nodes }));
    return until(() => statusOf(server, id), hasEnded);
  });
  if (value.status !== 'SUCCEEDED') throw new Error(JSON.stringify(value));
  return rows;
}

/** The run parks after its outputs, so the cancel finds it on no worker. */
export async function cancelled(sshd, count) {
  await using server = await serverFor(sshd);
  const gate = { id: 'gate', kind: 'interrupt', message: '{{ nodes.n7.output | size }}' };
  const workflowId = await saveWorkflow(server, chain(...printers(count), gate));
  const { value: ms, rows } = await server.beside(
    `${whole(count)} outputs of 3.9 MB and a cancel`,
    async () => {
      const id = await startRun(server, workflowId);
      const status = () => statusOf(server, id);
      await until(status, (run) => run.status === 'WAITING' || hasEnded(run));
      return timed(async () => {
        await cancelRun(server, id);
        if ((await until(status, hasEnded)).status !== 'CANCELLED') throw new Error('It was not cancelled.');
      });
    },
  );
  return [
    ...rows,
    { work: 'The cancel', ours: millis(ms), target: `under ${millis(QUICK_MS)}`, met: ms < QUICK_MS },
  ];
}

/** The log cannot stand in for output from a NUL on, so 100 such scripts that stay open pass this heap. */
export async function killing(sshd) {
  await using server = await serverFor(sshd, { nodeArgs: ['--max-old-space-size=256'] });
  const body = { kind: 'script', server: 'host', repeatable: true, run: `printf '\\0'; ${PRINT}; sleep 60` };
  const items = Array.from({ length: 100 }, (_, index) => index);
  const nodes = [{ id: 'each', kind: 'map', items, concurrency: items.length, body }];
  const id = await startRun(server, await saveWorkflow(server, { nodes }));
  let deaths = 0;
  const restartIfDead = () =>
    statusOf(server, id).catch(async () => {
      deaths++;
      await server.restart();
      return {};
    });
  const { error } = await until(restartIfDead, hasEnded);
  const { occurrences } = await readAutomation(server, server.bystanderId);
  const blamed = occurrences.filter(({ status }) => status === 'FAILED').length;
  return [
    {
      work: "A run that fills its worker's heap",
      ours: `${error?.code} after ${deaths} deaths; ${blamed} other runs failed`,
      target: 'found, and no other blamed',
      met: error?.code === 'worker_crashed' && blamed === 0,
    },
  ];
}
