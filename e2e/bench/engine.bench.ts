// The engine beside DBOS, on one Postgres. DBOS is a library, so all but one of Watchbill's rows skip HTTP as it does.
import { setTimeout as sleep } from 'node:timers/promises';
import { createTestDatabase } from '../../server/test/support/postgres.ts';
import { interleaved, millis, times, whole } from './support/figures.ts';
import { openHttpLoad } from './support/http-load.ts';
import { startSide } from './support/side.ts';
import { chainOf } from './support/workflows.ts';

const RUNS = 1000;
const NODES = 10;

function row(work, ours, peer, target, format = millis) {
  const ratio = peer / ours;
  return {
    work,
    ours: format(ours),
    peer: format(peer),
    result: times(ratio),
    target: `${target}× DBOS`,
    met: ratio >= target,
  };
}

export async function measure() {
  const databases = [await createTestDatabase(), await createTestDatabase()];
  const ours = await startSide('./watchbill-side.ts', databases[0].url);
  const dbos = await startSide('./dbos-side.ts', databases[1].url);
  const http = await openHttpLoad(await ours.call('url'), databases[0].url);
  try {
    const workflowId = await ours.call('save', chainOf(NODES));
    const bulk = await interleaved(
      {},
      {
        service: () => ours.call('chains', RUNS, NODES),
        http: () => http.runAll(workflowId, RUNS),
        dbos: () => dbos.call('chains', RUNS, NODES),
      },
    );
    const map = await interleaved(
      {},
      { ours: () => ours.call('map', 1000), dbos: () => dbos.call('map', 1000) },
    );
    await dbos.call('openQueue');
    // The pause leaves both sides idle, and keeps requests from falling in step with DBOS's polling.
    const whenIdle = (work) => () => sleep(10 + Math.random() * 10).then(work);
    const idle = await interleaved(
      { warmUps: 50, rounds: 200 },
      {
        ours: whenIdle(() => ours.call('followedChain', NODES)),
        dbos: whenIdle(() => dbos.call('queuedChain', NODES)),
      },
    );
    const stepRate = (ms) => `${whole((RUNS * NODES * 1000) / ms)} steps/s`;
    return [
      row('1,000 runs of 10 `set` nodes, called in process', bulk.service, bulk.dbos, 10, stepRate),
      row('The same, one HTTP mutation for each run', bulk.http, bulk.dbos, 4, stepRate),
      row('One such run, idle, in process, through a queue on both sides', idle.ours, idle.dbos, 2),
      row('Map over 1,000 items, all at once, in process', map.ours, map.dbos, 8),
    ];
  } finally {
    await Promise.all([http.close(), ours.stop(), dbos.stop()]);
    for (const database of databases) await database.drop();
  }
}
