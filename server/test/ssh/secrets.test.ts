import { randomUUID } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sshpk from 'sshpk';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startModelServer } from '../support/model-server.ts';
import {
  edges,
  endedRun,
  eventsOf,
  followRun,
  logOf,
  rerun,
  runToEnd,
  saveWorkflow,
  startRun,
} from '../support/runs.ts';
import { startServerProcess } from '../support/server-process.ts';
import { startSshd } from '../support/sshd.ts';
import { wholeDatabase } from '../support/whole-database.ts';
import { pidsIn, processes, processGroup, readIn, scriptWorkflow } from './helpers.ts';

// Every kind of secret holds the marker, so one search covers them all.
const MARKER = `marker${randomUUID().replaceAll('-', '')}`;
const marked = (kind) => `${MARKER}/${kind} "&`;
let server, sshd, model;

beforeAll(async () => {
  [server, sshd, model] = await Promise.all([
    startServerProcess({ env: { WATCHBILL_LOG_LEVEL: 'debug' } }),
    startSshd({ password: marked('login'), sudo: 'password' }),
    startModelServer(),
  ]);
  const privateKey = sshpk
    .parsePrivateKey(sshd.privateKey)
    .toString('openssh', { passphrase: marked('passphrase') });
  const login = {
    password: sshd.password,
    sudoPassword: sshd.password,
    privateKey,
    passphrase: marked('passphrase'),
  };
  await sshd.register(server, { name: 'host' }, login);
  await server.graphql('mutation ($input: SecretInput!) { saveSecret(input: $input) { id } }', {
    input: { name: 'token', value: marked('named') },
  });
});
afterAll(() => Promise.all([server.close(), sshd.close(), model.close()]));

const TOKEN = { TOKEN: '{{ secrets.token }}' };

test('a marker used as every kind of secret appears nowhere', async () => {
  await model.saveKey(server, { shared: true, apiKey: `${MARKER}-model` });
  model.reply('Noted.');
  const run = `echo $$ > waiting; until [ -e go ]; do sleep 0.1; done
    for value in "$TOKEN" "$TYPED"; do
      echo "$value"; echo "$value" >&2; echo "user:$value" | base64
      V=$value python3 -c 'import json, os, urllib.parse as u; print(json.dumps(os.environ["V"]), u.quote(os.environ["V"]))'
    done`;
  const env = { ...TOKEN, TYPED: '{{ inputs.typed }}' };
  const workflowId = await saveWorkflow(server, {
    nodes: [
      { id: 'typed', kind: 'input', type: 'password' },
      { id: 'print', kind: 'script', server: 'host', sudo: true, env, run },
      { id: 'tell', kind: 'agent', agent: 'default', prompt: '{{ nodes.print.output }}' },
      {
        id: 'fail',
        kind: 'script',
        server: 'host',
        env,
        parse: 'json',
        run: 'echo "$TYPED"',
        onError: 'continue',
      },
      { id: 'exit', kind: 'script', server: 'host', env, run: 'echo "bad $TOKEN" >&2; exit 1' },
    ],
    edges: edges('print tell', 'tell fail', 'fail exit'),
  });
  const id = await startRun(server, workflowId, { inputs: { typed: marked('typed') } });
  await pidsIn(sshd, 'waiting');
  const whileRunning = { processes: processes(), database: await wholeDatabase(server.databaseUrl) };
  expect(readdirSync(sshd.home)).toEqual(['waiting']);
  writeFileSync(join(sshd.home, 'go'), '');

  const ended = await endedRun(server, id);
  expect(ended.node.print.output).toMatch(/^\*{5}\ndXNlcj\S*\*{5}\S*\n"\*{5}" \*{5}\n/);
  expect(ended.error.message).toContain('bad *****');
  expect(model.requests).toHaveLength(1);
  const places = {
    whileRunning,
    ended,
    events: await eventsOf(server, id),
    details: await server.graphql(`query ($id: ID!) { run(id: $id) { nodes { inputs } } }`, { id }),
    database: await wholeDatabase(server.databaseUrl),
    serverLog: server.output(),
    sshdLog: sshd.log(),
    modelMessages: model.requests.map(({ messages }) => messages),
  };
  const forms = [
    MARKER,
    Buffer.from(MARKER).toString('hex'),
    btoa(MARKER).slice(0, 40),
    sshd.privateKey.split('\n')[4],
  ];
  for (const [place, content] of Object.entries(places)) {
    expect([place, forms.filter((form) => JSON.stringify(content).includes(form))]).toEqual([place, []]);
  }
  await expect(rerun(server, id, { fromFailure: true })).rejects.toMatchObject({ code: 'password_required' });
});

test('a secret printed in two halves is one mask, and the text before it is not held back', async () => {
  const run =
    'printf "before ${TOKEN:0:20}"; until [ -e seen ]; do sleep 0.1; done; echo "${TOKEN:20} after"';
  const id = await startRun(
    server,
    await saveWorkflow(server, scriptWorkflow({ server: 'host', env: TOKEN, run })),
  );
  const texts = [];
  for await (const { runEvents } of followRun(server, id)) {
    if (!runEvents.text) continue;
    texts.push(runEvents.text);
    writeFileSync(join(sshd.home, 'seen'), '');
  }
  expect(texts).toEqual(['before ', '***** after\n']);
});

test.for(['{{ inputs.typed | upcase }}', '{{ inputs | json }}', '{{ secrets.token | size }}'])(
  '%s gives no access to a password',
  async (template) => {
    const workflow = scriptWorkflow({
      server: 'host',
      env: { V: template },
      run: 'printf %s "$V" > filtered',
    });
    workflow.nodes.push({ id: 'typed', kind: 'input', type: 'password' });
    const outcome = await runToEnd(server, workflow, { inputs: { typed: marked('typed') } }).catch(
      (error) => error,
    );
    expect(outcome.code ?? outcome.status).toMatch(/invalid_workflow|SUCCEEDED/);
    expect(readIn(sshd, 'filtered').toLowerCase()).not.toContain(MARKER);
  },
);

test('after kill -9 during a script, the script is ended, not run again, and its outcome is unknown', async () => {
  const run = 'echo x >> f; echo started; echo $(ps -o pgid= $$) > group; sleep 60';
  const id = await startRun(server, await saveWorkflow(server, scriptWorkflow({ server: 'host', run })));
  const [group] = await pidsIn(sshd, 'group');
  for await (const { runEvents } of followRun(server, id)) if (runEvents.text) break;
  await server.restart();

  expect((await endedRun(server, id)).node.s.error.code).toBe('outcome_unknown');
  expect([readIn(sshd, 'f'), await logOf(server, id)]).toEqual(['x\n', 'started\n']);
  await expect.poll(() => processGroup(group)).toEqual([]);
});
