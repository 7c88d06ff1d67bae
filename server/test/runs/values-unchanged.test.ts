import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { numberFrom } from '../../src/platform/json.ts';
import { startModelServer } from '../support/model-server.ts';
import {
  answerWait,
  chain,
  endedRun,
  eventsOf,
  parkedRun,
  rerun,
  saveWorkflow,
  startRun,
} from '../support/runs.ts';
import { startServerProcess } from '../support/server-process.ts';
import { startSshd } from '../support/sshd.ts';
import { wholeDatabase } from '../support/whole-database.ts';
import { ask, body, set } from './fixtures.ts';

// Every secret holds the marker, so one search covers them all.
const MARKER = `marker${randomUUID().replaceAll('-', '')}`;
const SECRETS = { login: `${MARKER}-login`, named: `${MARKER}/named "&é`, fetched: `${MARKER} fetched` };
let server, sshd, model, workflowId;

const script = (id, run, fields) => ({ id, kind: 'script', server: 'host', run, ...fields });

beforeAll(async () => {
  [server, sshd, model] = await Promise.all([
    startServerProcess({ env: { WATCHBILL_LOG_LEVEL: 'debug' } }),
    startSshd({ password: SECRETS.login }),
    startModelServer(),
  ]);
  await sshd.register(server, { name: 'host' }, { password: SECRETS.login });
  await server.graphql('mutation ($input: SecretInput!) { saveSecret(input: $input) { id } }', {
    input: { name: 'named', value: SECRETS.named },
  });
  await model.saveKey(server, { shared: true });
  model.otherwise('Noted.');
  writeFileSync(join(sshd.home, 'store'), SECRETS.fetched);

  const inner = await saveWorkflow(
    server,
    chain(
      { id: 'value', kind: 'input', type: 'json' },
      script('echo', 'cat', { stdin: '{{ inputs.value | json }}', parse: 'json' }),
      set('copy', '{{ nodes.echo.output }}'),
    ),
  );
  const each = { kind: 'subgraph', workflow: inner, inputs: { value: '{{ item }}' } };
  workflowId = await saveWorkflow(
    server,
    chain(
      script('fetch', 'cat store', { secret: true, env: { N: '{{ secrets.named }}' } }),
      script('list', 'cat sent', { parse: 'json' }),
      script('text', 'cat sent'),
      { id: 'each', kind: 'map', items: '{{ nodes.list.output }}', body: body(each), concurrency: 4 },
      ask('gate', { payload: '{{ nodes.each.output }}' }),
      { id: 'tell', kind: 'agent', prompt: '{{ nodes.each.output }} {{ nodes.text.output }}' },
      script('once', 'test -e tried || { touch tried; exit 1; }'),
      script('back', 'tee by-stdin; printf %s "$TEXT" | tee by-env >&2', {
        stdin: '{{ nodes.each.output }}',
        env: { TEXT: '{{ nodes.text.output }}' },
      }),
    ),
  );
});
afterAll(() => Promise.all([server.close(), sshd.close(), model.close()]));

const piece = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 8 }),
  fc.constantFrom(...Object.values(SECRETS)),
  fc.constantFrom('*****', '{{ inputs.x }}', '\r\n', '\0', '007', '$(id)', 'long '.repeat(500)),
);
const text = fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join(''));
const number = fc.oneof(
  fc.bigInt({ min: 2n ** 53n, max: 10n ** 30n }).map(String),
  fc.nat(999).map((whole) => `${whole}.${whole}00`),
  fc.constantFrom('1.10', '1e400', '-0', '7301234567890123457', '12'),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    text,
    number.map(numberFrom),
    fc.constantFrom(true, false, null),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(text, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));

test('random values pass unchanged through scripts, maps, subgraphs, parks and re-runs, and no secret shows', async () => {
  const shown = [];
  let restarts = 1;
  const property = fc.asyncProperty(
    fc.array(value, { minLength: 6, maxLength: 10, size: 'max' }),
    async (values) => {
      const sent = JSON.stringify(values);
      writeFileSync(join(sshd.home, 'sent'), sent);
      rmSync(join(sshd.home, 'tried'), { force: true });

      const id = await startRun(server, workflowId);
      const parked = await parkedRun(server, id);
      expect(parked.error).toBeNull();
      if (restarts-- > 0) {
        shown.push(await wholeDatabase(server.databaseUrl));
        await server.restart();
      }
      await answerWait(server, parked.waits[0].id, 'RESUME');
      const failed = await endedRun(server, id);
      const last = await endedRun(server, await rerun(server, id, { fromFailure: true }));
      expect([failed.node.once.status, last.error]).toEqual(['FAILED', null]);
      for (const file of ['by-stdin', 'by-env'])
        expect(readFileSync(join(sshd.home, file), 'utf8')).toBe(sent);

      const inside = '{ nodes { inputs } nodesAt(path: "each") { nodes { inputs output } } }';
      for (const run of [parked, failed, last])
        shown.push(run, await server.graphql(`{ run(id: "${run.id}") ${inside} }`));
      shown.push(await eventsOf(server, id), await eventsOf(server, last.id));
    },
  );
  await fc.assert(property, { numRuns: 6, seed: 13, endOnFailure: true });

  const places = {
    shown,
    database: await wholeDatabase(server.databaseUrl),
    serverLog: server.output(),
    modelRequests: model.requests,
  };
  expect(JSON.stringify(model.requests)).toContain('*****');
  const forms = [MARKER, Buffer.from(MARKER).toString('hex'), btoa(MARKER).slice(0, 40)];
  for (const [place, content] of Object.entries(places))
    expect([place, forms.filter((form) => JSON.stringify(content).includes(form))]).toEqual([place, []]);
}, 180_000);
