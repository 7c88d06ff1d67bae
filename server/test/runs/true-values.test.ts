import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { fingerprintOf } from '../../src/runs/interpreter/fan-out.ts';
import { saveAgent, startSite } from '../agents/helpers.ts';
import { readIn } from '../ssh/helpers.ts';
import {
  afterOccurrences,
  automationWhen,
  createAutomation,
  finish,
  noticesOf,
  runNow,
  runOnce,
  tool,
} from '../support/automations.ts';
import { call, startModelServer } from '../support/model-server.ts';
import {
  answerWait,
  chain,
  edges,
  endedRun,
  logOf,
  parkedRun,
  rerun,
  runToEnd,
  saveWorkflow,
  startRun,
} from '../support/runs.ts';
import { startSmtpServer } from '../support/smtp.ts';
import { startSshd } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';
import { addProbe, ask, body, probe, set } from './fixtures.ts';

// The SSH password is a common word, so ordinary data has a secret in it.
const PATH = '/backups/postgres/old';
const MASKED = '/backups/*****/old';
let app, sshd, site, model, probed;

beforeAll(async () => {
  [sshd, site, model] = await Promise.all([
    startSshd({ password: 'postgres' }),
    startSite(),
    startModelServer(),
  ]);
  app = await startTestApp({ allowHosts: [site.host] });
  probed = addProbe(app);
  await sshd.register(app, { name: 'host' }, { password: 'postgres' });
  await sshd.register(app, { name: 'postgres-1', tags: ['db'] }, { password: 'postgres' });
  await model.saveKey(app, { shared: true });
});
beforeEach(() => {
  probed.reset();
  model.reset();
  site.hits.length = 0;
  writeFileSync(join(sshd.home, 'got'), '');
});
afterAll(() => Promise.all([app.close(), sshd.close(), site.close(), model.close()]));

const script = (id, run, fields = {}) => ({ id, kind: 'script', server: 'host', run, ...fields });
const print = (text = PATH, fields = {}) => script('a', `printf '%s\\n' '${text}'`, fields);
/** Adds its value to a file on the server, and prints it too. */
const take = (id, value = '{{ nodes.a.output }}', fields = {}) =>
  script(id, 'echo "$V" | tee -a got', { env: { V: value }, ...fields });
const got = () => readIn(sshd, 'got').split('\n').slice(0, -1);
const password = { id: 'pw', kind: 'input', type: 'password' };
const saveSecret = (name, value) =>
  app.graphql('mutation ($input: SecretInput!) { saveSecret(input: $input) { id } }', {
    input: { name, value },
  });
const sealedCount = (runId) => app.db.prisma.runSecret.count({ where: { runId } });

async function runThroughWait(workflow, answer = null, options = {}) {
  const id = await startRun(app, await saveWorkflow(app, workflow), options);
  await answerWait(app, (await parkedRun(app, id)).waits[0].id, 'RESUME', answer);
  return endedRun(app, id);
}

describe('machines get the true value', () => {
  test('in env, stdin, conditions, map items and subgraph inputs, while people get the mask', async () => {
    const inner = await saveWorkflow(app, {
      nodes: [{ id: 'path', kind: 'input' }, take('use', '{{ inputs.path }} {{ trigger.input }}')],
    });
    const branches = [{ label: 'same', when: `nodes.a.output == "${PATH}"` }];
    const workflow = chain(
      print(),
      take('env'),
      script('stdin', 'cat >> got; echo >> got', { stdin: '{{ nodes.a.output }}' }),
      { id: 'each', kind: 'map', items: ['{{ nodes.a.output }}'], body: body(take('', '{{ item }}')) },
      {
        id: 'sub',
        kind: 'subgraph',
        workflow: inner,
        inputs: { path: '{{ nodes.each.output[0] }}' },
        input: '{{ nodes.env.output }}',
      },
      take('last', '{{ nodes.sub.output }}'),
    );
    workflow.nodes.push({ id: 'check', kind: 'conditional', branches, default: 'other' });
    workflow.edges.push(...edges('a check'));
    const run = await runToEnd(app, workflow);
    expect(got()).toEqual([PATH, PATH, PATH, `${PATH} ${PATH}`, `${PATH} ${PATH}`]);
    expect(run.output).toEqual([`${MASKED} ${MASKED}`, 'same']);
    expect(run.node.each.output).toEqual([MASKED]);
    const { run: details } = await app.graphql(`{ run(id: "${run.id}") { nodes { inputs } } }`);
    expect(JSON.stringify([run, details, await logOf(app, run.id)])).not.toContain('postgres');
  });

  test('in a request to a written-out host, which then follows no redirect to another', async () => {
    const request = (url) =>
      tool('send', 'http_request', {
        url,
        method: 'POST',
        headers: { 'x-path': '{{ nodes.a.output }}' },
        body: { path: '{{ nodes.a.output }}' },
      });
    await runToEnd(app, chain(print(), request(`${site.url}{{ nodes.a.output | slice: 0, 0 }}/`)));
    expect(site.hits).toEqual([]);
    await runToEnd(app, chain(print(), request(`${site.url}/x{{ nodes.a.output }}`)));
    expect(site.hits).toMatchObject([
      { path: `/x${PATH}`, headers: { 'x-path': PATH }, body: `{"path":"${PATH}"}` },
    ]);
    const elsewhere = `${site.url}/redirect?to=http://localhost:${site.port}/`;
    expect((await runToEnd(app, chain(print(), request(elsewhere)))).error.code).toBe('redirect_refused');
  });

  test("after a park, from a wait's message and from its answer", async () => {
    const gate = ask('gate', { message: 'Delete {{ nodes.a.output }}?', strategy: 'append' });
    const run = await runThroughWait(
      chain(print(), gate, take('b', '{{ nodes.gate.output }}')),
      'only postgres',
    );
    expect(got()).toEqual([`Delete ${PATH}?`, '', 'only postgres']);
    expect(run.node.gate.output).toBe(`Delete ${MASKED}?\n\nonly *****`);
    const stored = await app.db.prisma.runEvent.findMany({ where: { runId: run.id } });
    expect(JSON.stringify(stored)).not.toContain('postgres');
  });

  test('under keys that are secrets, and in numbers', async () => {
    await saveSecret('pin', '482913');
    const json = '{"postgres":{"size":1.10},"482913":482913}';
    const run = await runToEnd(
      app,
      chain(
        print(json, { parse: 'json', env: { PIN: '{{ secrets.pin }}' } }),
        take('b', '{{ nodes.a.output.postgres.size }} {{ nodes.a.output["482913"] | plus: 1 }}'),
      ),
    );
    expect(got()).toEqual(['1.10 482914']);
    expect(run.node.a.output).toEqual({ '*****': '*****', '***** (2)': { size: 1.1 } });
  });

  test('in a re-run and in `previous`, which mask a secret that has been replaced since', async () => {
    await saveSecret('token', 'first-token');
    const fetch = script('a', 'echo "url?$T"', { env: { T: '{{ secrets.token }}' } });
    probed.broken.add('p');
    const first = await runToEnd(app, chain(fetch, probe('p', 'p'), take('b')));
    const id = await createAutomation(app, {
      workflow: chain(fetch, take('b', '{{ previous.nodes.a.output }}')),
    });
    await runOnce(app, id);
    probed.reset();
    await saveSecret('token', 'second-token');

    const second = await endedRun(app, await rerun(app, first.id, { fromFailure: true }));
    const { answer, runs } = await runOnce(app, id);
    expect(got()).toEqual(['', 'url?first-token', 'url?first-token']);
    expect([second.output, answer]).toEqual(['url?*****', 'url?*****']);
    expect((await logOf(app, second.id)) + (await logOf(app, runs[0].id))).not.toContain('-token');
  });

  test('in the items that a re-run has left to do, of which the ledger has no plain hash', async () => {
    const each = script('', 'test -e "$V-ok" || test "$V" = postgres; echo "$V" >> got', {
      env: { V: '{{ item }}' },
    });
    const first = await runToEnd(
      app,
      chain(print('["postgres","redis"]', { parse: 'json' }), {
        id: 'each',
        kind: 'map',
        items: '{{ nodes.a.output }}',
        body: body(each),
      }),
    );
    writeFileSync(join(sshd.home, 'redis-ok'), '');
    const second = await endedRun(app, await rerun(app, first.id, { fromFailure: true }));
    expect([first.status, got(), second.output]).toEqual(['FAILED', ['postgres', 'redis'], ['', '']]);
    const events = await app.db.prisma.runEvent.findMany({ where: { runId: first.id } });
    expect(JSON.stringify(events)).not.toContain(fingerprintOf('postgres'));
  });

  test('and stars that are data stay data', async () => {
    await runThroughWait(chain(print('***** banner *****'), ask('gate'), take('b')));
    expect(got()).toEqual(['***** banner *****']);
  });
});

describe('people and models get the mask', () => {
  test('in notices, email, files, events and prompts, after templates have decided on the true value', async () => {
    const smtp = await startSmtpServer();
    await smtp.saveSettings(app);
    const text = '{% if nodes.a.output contains "postgres" %}db{% endif %} {{ nodes.a.output }}';
    const listener = await createAutomation(app, {
      workflow: { nodes: [take('b', '{{ trigger.payload }}')] },
      trigger: { event: { type: 'found' } },
    });
    model.reply('Noted.');
    const id = await createAutomation(app, {
      workflow: chain(
        print(),
        tool('tell', 'notify', { title: text }),
        tool('mail', 'send_email', { to: 'ops@example.com', subject: text, body: text }),
        tool('write', 'write_file', { path: 'note', content: text }),
        tool('emit', 'emit_event', { type: 'found', payload: text }),
        { id: 'think', kind: 'agent', prompt: text },
        tool('read', 'read_file', { path: 'note' }),
      ),
    });
    expect((await runOnce(app, id)).answer).toBe(`db ${MASKED}`);
    expect((await noticesOf(app, id))[0].title).toBe(`db ${MASKED}`);
    expect(model.requests[0].messages.at(-1).content).toBe(`db ${MASKED}`);
    expect(JSON.stringify(smtp.messages)).toContain(MASKED);
    expect(JSON.stringify(smtp.messages)).not.toContain('postgres');
    await smtp.close();
    const [heard] = (await afterOccurrences(app, listener, 1)).occurrences;
    expect([heard.payload, heard.error.code, got()]).toEqual([`db ${MASKED}`, 'secret_in_data', []]);
  });

  test.for([
    ['upcase', '/BACKUPS/POSTGRES/OLD', '/BACKUPS/*****/OLD'],
    ['truncate: 18', '/backups/postgr...', '/backups/*****...'],
    ['replace: "g", "GG"', '/backups/postGGres/old', '/backups/*****/old'],
    ['split: "/" | reverse | join: " " | capitalize', 'Old postgres backups ', 'Old ***** backups '],
    ['size', '21', '21'],
  ])('of what `%s` makes of a secret', async ([filters, real, shown]) => {
    const run = await runThroughWait(
      chain(
        print(),
        set('made', `{{ nodes.a.output | ${filters} }}`),
        ask('gate'),
        take('b', '{{ nodes.made.output }}'),
      ),
    );
    expect([got(), String(run.node.made.output), run.output]).toEqual([[real], shown, shown]);
  });

  test('in an error that quotes the start of a secret', async () => {
    await saveSecret('long', 'abcdefghij'.repeat(20));
    const inner = await saveWorkflow(app, { nodes: [{ id: 'n', kind: 'input', type: 'number' }] });
    const run = await runToEnd(
      app,
      chain(script('a', 'echo "$S"', { env: { S: '{{ secrets.long }}' } }), {
        id: 'sub',
        kind: 'subgraph',
        workflow: inner,
        inputs: { n: '{{ nodes.a.output }}' },
      }),
    );
    expect(run.error.message).toMatch(/must be a number, not a long text\.$/);
  });
});

describe('any other destination', () => {
  test.for([
    ['a templated host', tool('b', 'http_request', { url: 'http://{{ nodes.a.output }}/' })],
    ['a server name', script('b', 'true', { server: '{{ nodes.a.output }}-1', withinTag: 'db' })],
    [
      'a recipient',
      tool('b', 'send_email', { to: '{{ nodes.a.output }}@example.com', subject: 's', body: 'b' }),
    ],
    ['a file name', tool('b', 'write_file', { path: '{{ nodes.a.output | upcase }}', content: '' })],
    ['a tool that says nothing', probe('b', '{{ nodes.a.output }}')],
    [
      'the same in a map',
      { id: 'b', kind: 'map', items: ['{{ nodes.a.output }}'], body: body(probe('', '{{ item }}')) },
    ],
  ])('fails: %s', async ([_name, node]) => {
    const { error } = await runToEnd(app, chain(print('postgres'), node));
    expect([error.code, probed.calls]).toEqual(['secret_in_data', []]);
    expect(error.message).not.toContain('postgres');
  });

  test('fails inside a subgraph too, but only for the input that has the secret', async () => {
    const nodes = [
      { id: 'name', kind: 'input' },
      { id: 'path', kind: 'input' },
      probe('first', '{{ inputs.name }}'),
      probe('second', '{{ nodes.path.output }}'),
    ];
    const inner = await saveWorkflow(app, { nodes, edges: edges('first second') });
    const inputs = { name: 'postgres', path: '{{ nodes.a.output }}' };
    const { error } = await runToEnd(
      app,
      chain(print(), { id: 'sub', kind: 'subgraph', workflow: inner, inputs }),
    );
    expect([error.code, probed.calls]).toEqual(['secret_in_data', ['postgres']]);
  });

  test("takes what merely equals a secret: written-out text, an input, a node's id and a tag's servers", async () => {
    const onEach = script('', 'echo "$P" >> got', {
      server: '{{ item }}',
      withinTag: 'db',
      env: { P: '{{ nodes.postgres.output.path }}' },
    });
    const run = await runToEnd(
      app,
      chain(
        { id: 'db', kind: 'input', default: 'postgres' },
        print(`{"path":"${PATH}","port":5432}`, { id: 'postgres', parse: 'json' }),
        probe('p', 'postgres://{{ inputs.db }}:{{ 5432 }}'),
        probe('q', 'postgres:{{ nodes.postgres.output.port }}'),
        { id: 'each', kind: 'map', tag: 'db', body: body(onEach) },
        { ...print(), id: 'all', server: undefined, tag: 'db' },
      ),
    );
    expect([probed.calls, got()]).toEqual([['postgres://postgres:5432', 'postgres:5432'], [PATH]]);
    expect(run.output).toEqual({ 'postgres-1': MASKED });
  });
});

describe('nothing acts on a mask', () => {
  test('that a model copied into its answer, though conditions and people may read the answer', async () => {
    model.reply(`Delete ${MASKED}`);
    const run = await runToEnd(
      app,
      chain(
        { id: 'a', kind: 'agent', prompt: 'What now?' },
        set('copy', '{{ nodes.a.output }}'),
        tool('tell', 'notify', {
          title: '{% if nodes.a.output contains "Delete" %}{{ nodes.copy.output }}{% endif %}',
        }),
        take('b', '{{ nodes.copy.output | base64_encode }}'),
      ),
    );
    expect([run.node.tell.status, run.node.b.error.code, got()]).toEqual(['SUCCEEDED', 'secret_in_data', []]);
  });

  test.for([
    {
      source: "a node's error",
      before: [script('a', `echo ${PATH} >&2; exit 3`, { onError: 'continue' })],
      read: 'a.error.message',
    },
    {
      source: 'a workspace file',
      before: [
        print(),
        tool('w', 'write_file', { path: 'f', content: '{{ nodes.a.output }}' }),
        tool('r', 'read_file', { path: 'f' }),
      ],
      read: 'r.output',
    },
  ])('in $source', async ({ before, read }) => {
    const id = await createAutomation(app, { workflow: chain(...before, take('b', `{{ nodes.${read} }}`)) });
    expect([(await runOnce(app, id)).error.code, got()]).toEqual(['secret_in_data', []]);
  });

  test('that a model copied into a tool call', async () => {
    const agent = await saveAgent(app, { id: 'caller', name: 'Caller', tools: ['probe'] });
    model.reply(call('probe', { name: MASKED }), 'I cannot.');
    const run = await runToEnd(app, { nodes: [{ id: 'a', kind: 'agent', agent, prompt: 'Go.' }] });
    expect(probed.calls).toEqual([]);
    expect(await logOf(app, run.id)).toContain('✗ probe secret_in_data');
  });

  test('that version 0.2 stored in place of the value', async () => {
    const id = await startRun(app, await saveWorkflow(app, chain(set('a', 'x'), ask('gate'), take('b'))));
    const { waits } = await parkedRun(app, id);
    await app.db.prisma.runEvent.updateMany({
      where: { runId: id, output: '"x"' },
      data: { output: `"${MASKED}"` },
    });
    await answerWait(app, waits[0].id, 'RESUME');
    const run = await endedRun(app, id);
    expect([run.node.a.output, run.error.code, got()]).toEqual([MASKED, 'output_erased', []]);

    const again = await parkedRun(app, await rerun(app, id, { fromFailure: true }));
    await answerWait(app, again.waits[0].id, 'RESUME');
    await endedRun(app, again.id);
    expect(got()).toEqual(['x']);
  });
});

describe('a value that holds a typed password', () => {
  const login = script('a', 'echo "user:$PW"', { env: { PW: '{{ inputs.pw }}' } });

  test('is erased with it, and a re-run makes it again', async () => {
    probed.broken.add('p');
    const each = { id: 'a', kind: 'map', items: [1], body: body(login) };
    const workflow = chain(
      password,
      set('kept'),
      each,
      probe('p', 'p'),
      take('b', '{{ nodes.a.output[0] | upcase }}'),
    );
    const first = await runToEnd(app, workflow, { inputs: { pw: 'typed-once' } });
    expect([first.node.a.output, await sealedCount(first.id)]).toEqual([['user:*****'], 0]);
    probed.reset();

    await expect(rerun(app, first.id, { fromFailure: true })).rejects.toMatchObject({
      code: 'password_required',
    });
    const second = await endedRun(
      app,
      await rerun(app, first.id, { fromFailure: true, inputs: { pw: 'typed-again' } }),
    );
    expect([got(), second.output, await sealedCount(second.id)]).toEqual([
      ['USER:TYPED-AGAIN'],
      'USER:*****',
      0,
    ]);
    const { run } = await app.graphql(`{ run(id: "${second.id}") { node(path: "kept") { kept } } }`);
    expect(run.node.kept).toBe(true);
  });

  test("lasts through an occurrence's retries, and fails one later reader of `previous` clearly", async () => {
    await saveSecret('usual', 'usual-password');
    probed.broken.add('p');
    const id = await createAutomation(app, {
      workflow: chain(
        { ...password, default: '{{ secrets.usual }}' },
        login,
        ask('gate'),
        probe('p', 'p', { repeatable: true }),
        take('b', '{{ nodes.a.output }} {{ previous.nodes.a.output }}'),
      ),
      retry: { attempts: 20, delay: '1s', maxDelay: '1s' },
    });
    await runNow(app, id, { inputs: { pw: 'typed-once' } });
    const { occurrences } = await automationWhen(app, id, ({ waiting }) => waiting);
    const [attempt] = occurrences[0].runs;
    await answerWait(app, attempt.waits[0].id, 'RESUME');
    await endedRun(app, attempt.id);
    expect(await sealedCount(attempt.id)).toBe(1);
    probed.reset();
    await afterOccurrences(app, id, 1);
    expect([got(), await sealedCount(attempt.id)]).toEqual([['user:typed-once '], 0]);

    for (let times = 0; times < 2; times++) {
      await runNow(app, id);
      await finish(app, id);
    }
    const [, second, third] = (await afterOccurrences(app, id, 3)).occurrences;
    expect([second.error.code, third.status]).toEqual(['previous_erased', 'SUCCEEDED']);
    expect(got()).toEqual(['user:typed-once ', 'user:usual-password ']);
  });
});

describe('`secret: true`', () => {
  test("makes a script's output a secret of the run, and keeps it out of both streams of the log", async () => {
    const fetch = script('a', 'set -x; V=s3cr3t-$((6 * 7)); echo "$V" | tee store', { secret: true });
    const run = await runThroughWait(chain(fetch, ask('gate'), script('cat', 'cat store'), take('b')));
    expect([got(), run.node.a.output, run.node.cat.output]).toEqual([['s3cr3t-42'], '*****', '*****']);
    expect(await logOf(app, run.id, { path: 'a', stream: 'STDOUT' })).toBe('');
    expect(await logOf(app, run.id, { path: 'a', stream: 'STDERR' })).toContain('+ V=*****');
    expect(await logOf(app, run.id)).not.toContain('s3cr3t');
  });

  test.for([
    { how: 'parse: json', fields: { parse: 'json' }, data: 'nodes.a.output' },
    { how: 'parse_json', fields: {}, data: 'nodes.a.output | parse_json' },
  ])('covers each field, however short, read by $how', async ({ fields, data }) => {
    const fetch = print('{"pin":"731","key":"aHVudGVyMg=="}', { secret: true, ...fields });
    const value = `{% assign s = ${data} %}{% if s %}{{ s.pin }}{% endif %} {{ s.key | base64_decode }}`;
    const run = await runToEnd(app, chain(fetch, take('b', value)));
    expect([got(), run.output]).toEqual([['731 hunter2'], '***** *****']);
  });

  test('works on a tool and on each server of a tag', async () => {
    const run = await runToEnd(app, {
      nodes: [
        set('t', { token: 'from-a-tool' }, { secret: true }),
        { ...print('from-a-tag', { secret: true }), server: undefined, tag: 'db' },
        take('b', '{{ nodes.t.output.token }} {{ nodes.a.output["postgres-1"] }}'),
      ],
      edges: edges('t b', 'a b'),
    });
    expect(got()).toEqual(['from-a-tool from-a-tag']);
    expect(run.nodes.map(({ output }) => output)).toEqual([
      '*****',
      { 'postgres-1': '*****' },
      '***** *****',
    ]);
    expect(JSON.stringify(await app.db.prisma.runEvent.findMany({ where: { runId: run.id } }))).not.toContain(
      'from-a',
    );
  });

  test('shows nothing of stdout when the node fails, and takes at most 64 KB', async () => {
    const failing = (run, fields) =>
      runToEnd(app, { nodes: [script('a', run, { secret: true, ...fields })] });
    const notJson = await failing('echo s3cr3t-$((6 * 7))', { parse: 'json' });
    const exited = await failing('echo s3cr3t-$((6 * 7)) | tee /dev/stderr; exit 1');
    expect([notJson.error.code, exited.error.code]).toEqual(['invalid_output', 'script_failed']);
    expect(JSON.stringify([notJson, exited, await logOf(app, exited.id)])).not.toContain('s3cr3t');
    expect((await failing('seq 1 20000')).error.code).toBe('output_too_large');
  });

  test('is implied for a secret that is JSON and gets parsed', async () => {
    await saveSecret('login', '{"user": "deploy", "password": "hunter22"}');
    const fetch = script('a', 'echo "$L"', { env: { L: '{{ secrets.login }}' }, parse: 'json' });
    const run = await runToEnd(app, chain(fetch, take('b', '{{ nodes.a.output.password }}')));
    expect([got(), run.node.a.output, run.output]).toEqual([['hunter22'], '*****', '*****']);
  });
});
