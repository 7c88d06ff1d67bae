import assert from 'node:assert/strict';
import { DBOS } from '@dbos-inc/dbos-sdk';
import { timed } from './figures.ts';
import { serveSide } from './side.ts';

const POLL_MS = 10;

const chain = DBOS.registerWorkflow(
  async (length, seed) => {
    let value = seed;
    for (let step = 0; step < length; step++) value = await DBOS.runStep(async () => value, { name: 'set' });
    return value;
  },
  { name: 'chain' },
);

const map = DBOS.registerWorkflow(
  (count) =>
    Promise.all(Array.from({ length: count }, (_, item) => DBOS.runStep(async () => item, { name: 'set' }))),
  { name: 'map' },
);

DBOS.setConfig({
  name: 'bench',
  systemDatabaseUrl: process.argv[2],
  systemDatabasePoolSize: 20,
  logLevel: 'error',
});
await DBOS.launch();

serveSide({
  // Its fastest way: workflows start in the caller's process, with no queue.
  chains: (count, length, size = 5) =>
    timed(async () => {
      const seed = 'x'.repeat(size);
      const results = await Promise.all(Array.from({ length: count }, () => chain(length, seed)));
      assert.ok(results.every((result) => result === seed));
    }),
  map: (count) => timed(async () => assert.equal((await map(count)).length, count)),
  // Last, so that its polling does not slow the rows before it.
  async openQueue() {
    await DBOS.registerQueue('bench', { minPollingIntervalMs: POLL_MS });
  },
  queuedChain: (length) =>
    timed(async () => {
      const handle = await DBOS.startWorkflow(chain, { queueName: 'bench' })(length, 'x');
      assert.equal(await handle.getResult({ pollingIntervalMs: POLL_MS }), 'x');
    }),
});
