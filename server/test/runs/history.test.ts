import { afterAll, expect, test } from 'vitest';
import { z } from 'zod';
import { retention } from '../../src/access/retention.ts';
import { ADMIN_TOKEN } from '../support/api-client.ts';
import { eventsOf, parkedRun, runToEnd, saveWorkflow, startRun } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { ask, set } from './fixtures.ts';
import { excerptsOf } from '../../src/runs/log-excerpt.ts';

const app = await startTestApp();
afterAll(app.close);

app.tools.add({
  name: 'print',
  description: 'Logs its text a number of times, between a first and a last line.',
  parameters: z.object({ text: z.string(), times: z.int() }),
  isRepeatable: () => true,
  async execute({ text, times }, { log }) {
    await log('stdout', 'first\n');
    const chunk = text.repeat(Math.min(times, 100_000));
    for (let left = times; left > 0; left -= 100_000) await log('stdout', chunk);
    await log('stderr', 'last\n');
    return null;
  },
});
const print = (id, text, times) => ({ id, kind: 'tool', tool: 'print', args: { text, times } });

function download(runId, query = '', token = ADMIN_TOKEN) {
  return fetch(`${app.url}/runs/${runId}/log${query}`, { headers: { authorization: `Bearer ${token}` } });
}

test('a long line is stored in pieces that never split a character', async () => {
  const run = await runToEnd(app, { nodes: [print('a', '🙂', 100_000), print('ab', 'x', 1)] });
  const pieces = (await eventsOf(app, run.id)).filter((event) => event.text && event.path === 'a');
  expect(pieces.length).toBeGreaterThan(3);
  expect(pieces.map((event) => event.text).join('')).toBe(`first\n${'🙂'.repeat(100_000)}last\n`);
  expect(await (await download(run.id, '?path=ab')).text()).toBe('first\nxlast\n');
  const { stdout, stderr } = await excerptsOf(
    app.runs,
    run.id,
    'a',
    { chars: 4 },
    new AbortController().signal,
  );
  expect([stdout.text, stderr.text]).toEqual(['🙂🙂', 'ast\n']);
  expect((await download(run.id, '', 'wrong')).status).toBe(401);
});

test("a run's log has whole lines, each with its time and node, however they were interleaved", async () => {
  const halfway = Promise.withResolvers();
  let arrived = 0;
  app.tools.add({
    name: 'halves',
    description: 'Prints half a line, and the rest once another call has printed its half.',
    parameters: z.object({ name: z.string() }),
    isRepeatable: () => true,
    async execute({ name }, { log }) {
      await log('stdout', `${name} begins`);
      if (++arrived === 2) halfway.resolve();
      await halfway.promise;
      await log('stderr', `${name} warns\n`);
      await log('stdout', ` and ends\n\n${name} has no line end`);
      return null;
    },
  });
  const body = { kind: 'tool', tool: 'halves', args: { name: '{{ item }}' } };
  const run = await runToEnd(app, {
    nodes: [{ id: 'each', kind: 'map', items: ['a', 'b'], concurrency: 2, body }],
  });
  const log = await (await download(run.id)).text();
  const linesOf = (text, path) =>
    text.split('\n').flatMap((line) => (line.includes(path) ? line.replace(/^\d{4}-\S+Z /, '') : []));
  expect(log.split('\n')).toHaveLength(9);
  expect(linesOf(log, 'each[1]')).toEqual([
    'each[1] ! b warns',
    'each[1] │ b begins and ends',
    'each[1] │ ',
    'each[1] │ b has no line end',
  ]);
  expect(await (await download(run.id, '?path=each')).text()).toBe(log);
});

test('a log past 100 MB keeps its start and its last megabyte, with a marker', async () => {
  const run = await runToEnd(app, { nodes: [print('a', '123456789\n', 11_000_000)] });
  const log = await (await download(run.id, '?path=a')).text();
  const marker = /\n\[The log passed its limit of 100 MB\. (\d+) bytes are left out here\.\]\n/.exec(log);
  expect(log.length - marker[0].length + Number(marker[1])).toBe(110_000_011);
  expect(log.length - marker.index).toBeGreaterThan(2 ** 20);
  expect([log.slice(0, 6), log.slice(-5)]).toEqual(['first\n', 'last\n']);
});

test('retention deletes 40,000 old runs with their ledgers, and spares new and unfinished ones', async () => {
  const old = await runToEnd(app, { nodes: [set('a')] });
  const waiting = await parkedRun(app, await startRun(app, await saveWorkflow(app, { nodes: [ask('a')] })));
  await app.db.query(`
    INSERT INTO run (id, name, plan_id, status, source, owner_id, inputs, trigger, setting, finished_at)
    SELECT '0000' || n, 'Old', '', 'SUCCEEDED', 'API', '', '{}', '{}', '{}', now() FROM generate_series(1, 40000) AS n`);
  await app.db.query(
    `UPDATE run SET created_at = created_at - interval '3d', finished_at = finished_at - interval '3d'`,
  );
  const recent = await runToEnd(app, { nodes: [set('a')] });

  await retention.write(app.db, 2);
  app.feed.publish(app.db, 'settings', 'retention');
  await expect.poll(() => app.db.prisma.run.count(), { timeout: 55_000, interval: 200 }).toBe(2);
  expect((await app.db.prisma.run.findMany({ orderBy: { id: 'asc' } })).map((run) => run.id)).toEqual([
    waiting.id,
    recent.id,
  ]);
  expect(await app.db.prisma.runEvent.count({ where: { runId: old.id } })).toBe(0);
});
