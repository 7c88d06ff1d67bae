// One script on each of 1,000 servers at `ulimit -n 1024`, and then again with a second credential.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { followRun, saveWorkflow, startRun } from '../../server/test/support/runs.ts';
import { addFleet } from '../../server/test/support/sshd-fleet.ts';
import { startWithBystander } from './support/bystander.ts';
import { whole } from './support/figures.ts';

const SERVERS = 1000;
const CREDENTIALS = ['first', 'second'];

export async function measure() {
  await using server = await startWithBystander({ openFiles: 1024 });
  await using fleet = await addFleet(server, SERVERS, CREDENTIALS);
  const work = `${whole(SERVERS)} servers twice, at ulimit -n 1024`;

  const { rows } = await server.beside(work, async () => {
    for (const credential of CREDENTIALS) {
      const node = {
        id: 's',
        kind: 'script',
        tag: 'fleet',
        concurrency: 50,
        maxFailures: SERVERS,
        credential,
        run: 'echo >> ran',
      };
      await Array.fromAsync(
        followRun(server, await startRun(server, await saveWorkflow(server, { nodes: [node] }))),
      );
    }
  });
  const ran = fleet.sshds.reduce(
    (sum, { home }) => sum + readFileSync(join(home, 'ran'), { flag: 'a+' }).length,
    0,
  );
  const all = SERVERS * CREDENTIALS.length;
  return [
    {
      work: `${work}: scripts that ran`,
      ours: `${whole(ran)} of ${whole(all)}`,
      target: 'all',
      met: ran === all,
    },
    ...rows,
  ];
}
