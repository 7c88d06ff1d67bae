// What history takes on disk, indexes included. Dead rows are left out, since autovacuum gives their space to later ones.
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { control, createAutomation } from '../../server/test/support/automations.ts';
import { runToEnd, saveWorkflow } from '../../server/test/support/runs.ts';
import { startServerProcess } from '../../server/test/support/server-process.ts';
import { startSshd } from '../../server/test/support/sshd.ts';
import { times, whole } from './support/figures.ts';

const AUTOMATIONS = 20;
const MOST_BYTES = 2000;
const OUTPUT_BYTES = 2_700_000;
const MOST_COPIES = 1.2;

export async function measure(occurrences = 2000) {
  await using stack = new AsyncDisposableStack();
  const sshd = stack.adopt(await startSshd(), (started) => started.close());
  const server = stack.adopt(await startServerProcess(), (started) => started.close());
  const db = stack.adopt(new pg.Client(server.databaseUrl), (client) => client.end());
  await db.connect();
  await sshd.register(server, { name: 'db-1' });
  const one = async (query) => Number(Object.values((await db.query(query)).rows[0])[0]);
  async function sizes() {
    await db.query('VACUUM FULL');
    const { rows } = await db.query(
      `SELECT relname, pg_total_relation_size(relid)::int AS bytes FROM pg_stat_user_tables`,
    );
    return new Map(rows.map(({ relname, bytes }) => [relname, bytes]));
  }
  const grown = (before, after) => [...after].map(([table, bytes]) => [table, bytes - before.get(table)]);
  const total = (growth) => growth.reduce((sum, [, bytes]) => sum + bytes, 0);

  // An input, a script, a conditional and a notice that is skipped.
  const workflowId = await saveWorkflow(
    server,
    readFileSync(new URL('../../examples/disk-check.yaml', import.meta.url), 'utf8'),
  );
  const empty = await sizes();
  const ids = [];
  for (let index = 0; index < AUTOMATIONS; index++) {
    const input = { workflowId, inputs: { threshold: 100 }, trigger: { interval: { every: '1s' } } };
    ids.push(await createAutomation(server, { id: `disk-check-${index}`, ...input }));
  }
  const done = () => one(`SELECT count(*) FROM occurrence WHERE status = 'SUCCEEDED'`);
  while ((await done()) < occurrences) await sleep(500);
  for (const id of ids) await control(server, 'pauseAutomation', id);
  while ((await one('SELECT count(*) FROM occurrence WHERE finished_at IS NULL')) > 0) await sleep(100);
  const [checked, count] = [await sizes(), await done()];
  const growth = grown(empty, checked);
  const each = total(growth) / count;
  const largest = growth
    .filter(([, bytes]) => bytes / count > 50)
    .map(([table, bytes]) => `${table} ${whole(bytes / count)}`);

  // Random, so that Postgres cannot compress it.
  writeFileSync(join(sshd.home, 'long'), randomBytes((OUTPUT_BYTES * 3) / 4).toString('base64'));
  const run = await runToEnd(server, {
    nodes: [{ id: 's', kind: 'script', server: 'db-1', run: 'cat long' }],
  });
  if (run.response.length !== OUTPUT_BYTES) throw new Error('The output did not come back.');
  const copies = total(grown(checked, await sizes())) / OUTPUT_BYTES;

  return [
    {
      work: `A four-node check, over ${whole(count)} occurrences`,
      ours: `${whole(each)} bytes each (${largest.join(', ')})`,
      target: 'under 2 KB',
      met: each < MOST_BYTES,
    },
    {
      work: "A script's output of 2.7 MB",
      ours: `${((copies * OUTPUT_BYTES) / 1e6).toFixed(1)} MB`,
      result: times(copies),
      target: 'stored once',
      met: copies < MOST_COPIES,
    },
  ];
}
