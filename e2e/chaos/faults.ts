import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { untilItWorks } from './patience.ts';

const PAUSE_MS = 1000;
const MOST_UNFINISHED = 1200;
/** Past the lease, and past the time that another worker needs to take over. */
const LONG_FREEZE_MS = 22_000;

const revive = (process) => untilItWorks(() => process.restart());

async function freeze(worker, ms) {
  await worker.kill('SIGSTOP');
  await sleep(ms);
  await worker.kill('SIGCONT');
}

async function cutOff({ relay }) {
  relay.goSilent();
  await sleep(LONG_FREEZE_MS);
  relay.cut();
  relay.comeBack();
}

async function stopGracefully(process) {
  const code = await process.kill('SIGTERM');
  const said = process.output().slice(-500);
  await revive(process);
  return code === 0 ? undefined : `a graceful stop ended with ${code}: ${said}`;
}

async function stopPostgres(cluster, signal) {
  const from = Date.now();
  const pid = cluster.postmasterPid();
  process.kill(pid, signal);
  await untilItWorks(async () => {
    if (cluster.postmasterPid() === pid) throw new Error('Postgres is still the old one');
    await cluster.pool.query('SELECT 1');
  });
  cluster.outages.push([from, Date.now()]);
}

/** A small machine takes runs faster than it finishes them. One that never catches up fails the trial. */
const backlogCleared = ({ pool }) =>
  untilItWorks(async () => {
    const { rows } = await pool.query(
      `SELECT count(*)::int FROM run WHERE status IN ('QUEUED', 'RUNNING', 'WAITING')`,
    );
    if (rows[0].count > MOST_UNFINISHED) throw new Error(`${rows[0].count} runs are still unfinished.`);
  }, 600_000);

/** Only a fault that `losesWorker` may leave an outcome unknown. An `inject` that gives text has found a violation. */
const FAULTS = {
  'kill a worker': { on: 'workers', losesWorker: true, inject: revive },
  'freeze a worker past its lease': {
    on: 'workers',
    isLong: true,
    losesWorker: true,
    inject: (worker) => freeze(worker, LONG_FREEZE_MS),
  },
  'kill a server': { on: 'servers', inject: revive },
  'restart Postgres': { inject: (cluster) => stopPostgres(cluster, 'SIGINT') },
  'drop every connection': {
    inject: ({ pool }) =>
      untilItWorks(() =>
        pool.query(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                    WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()`),
      ),
  },
  'freeze a worker briefly': { on: 'workers', inject: (worker) => freeze(worker, 4000) },
  'crash Postgres': { inject: (cluster) => stopPostgres(cluster, 'SIGQUIT') },
  'stop a worker gracefully': { on: 'workers', inject: stopGracefully },
  'stop a server gracefully': { on: 'servers', inject: stopGracefully },
  'cut a worker off in silence': { on: 'workers', isLong: true, losesWorker: true, inject: cutOff },
};

/** Every kind once, then a seeded mix. A fault on a process runs beside later ones, but one process of each sort is spared. */
export async function injectFaults(cluster, { count, seed, only, say, onProgress }) {
  const names = Object.keys(FAULTS).filter((name) => name.includes(only));
  if (names.length === 0) throw new Error(`No fault matches "${only}": ${Object.keys(FAULTS).join('; ')}.`);
  // A long fault lasts through many others, so it is drawn a third as often.
  const weighted = names.flatMap((name) => (FAULTS[name].isLong ? [name] : [name, name, name]));
  const picks = await fc.sample(fc.noBias(fc.tuple(fc.constantFrom(...weighted), fc.nat())), {
    seed,
    numRuns: count,
  });
  const afflicted = new Map();
  const injected = [];
  for (const [index, [picked, choice]] of picks.entries()) {
    const name = names[index] ?? picked;
    const { on, inject, losesWorker } = FAULTS[name];
    const healthy = () => cluster[on].filter((process) => !afflicted.has(process));
    while (on && healthy().length < 2) await Promise.race(afflicted.values());
    await sleep(PAUSE_MS);
    await backlogCleared(cluster);
    onProgress((index + 1) / count);
    await sleep(250 + (choice % 500));

    say(`${index + 1}/${count} ${name}`);
    const fault = { name, losesWorker, from: Date.now() };
    injected.push(fault);
    const note = (found) =>
      Object.assign(fault, { to: Date.now(), violation: typeof found === 'string' ? found : undefined });
    if (on) {
      const target = healthy()[choice % healthy().length];
      afflicted.set(
        target,
        inject(target)
          .then(note)
          .then(() => afflicted.delete(target)),
      );
    } else note(await inject(cluster));
  }
  await Promise.all(afflicted.values());
  return injected;
}
