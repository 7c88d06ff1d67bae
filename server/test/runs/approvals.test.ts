import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { automationWhen, createAutomation, noticesOf, runNow } from '../support/automations.ts';
import {
  answerWait,
  edges,
  parkedRun,
  rerun,
  runToEnd,
  runWhen,
  hasEnded,
  saveWorkflow,
  startRun,
} from '../support/runs.ts';
import { startSshd } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';
import { addProbe, ask, body, probe, set } from './fixtures.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

const [app, sshd] = await Promise.all([startTestApp(), startSshd()]);
const sam = await app.as('operator', { name: 'Sam' });
const tool = addProbe(app);
beforeEach(tool.reset);
afterAll(() => Promise.all([app.close(), sshd.close()]));

const approval = (id = 'approve') => ask(id, { approval: true });
const unique = (word) => `${word}-${randomUUID().slice(0, 8)}`;
const saveScript = (id, source) =>
  app.graphql(`mutation ($input: ScriptInput!) { saveScript(input: $input) { id } }`, {
    input: { id, source },
  });
const saveSecret = (name, value) =>
  app.graphql(`mutation ($input: SecretInput!) { saveSecret(input: $input) { id } }`, {
    input: { name, value },
  });

/** Answers every wait as Sam until the run ends, and says which it was asked. */
async function answering(id, decision = 'RESUME', value = null) {
  const asked = [];
  for (;;) {
    const run = await runWhen(app, id, (run) => hasEnded(run) || run.waits.length > 0);
    if (hasEnded(run)) return { ...run, asked };
    asked.push(run.waits[0].path);
    await answerWait(sam, run.waits[0].id, decision, value);
  }
}
const firstRun = async (workflow, inputs) =>
  answering(await startRun(app, await saveWorkflow(app, workflow), { inputs }));
async function resume(run, { inputs, decision, value } = {}) {
  tool.reset();
  return answering(await rerun(app, run.id, { fromFailure: true, inputs }), decision, value);
}
async function previewOf({ id }) {
  const fields = `kept toRun ready targets { path servers } earlierAnswers { path answeredBy askedAgainBecause }`;
  return (await app.graphql(`{ previewRerun(runId: "${id}", fromFailure: true) { ${fields} } }`))
    .previewRerun;
}

describe('an approval, after the restart that followed it has failed', () => {
  async function failedRestart() {
    const names = {
      id: unique('flow'),
      inner: unique('inner'),
      script: unique('script'),
      tag: unique('tag'),
      secret: unique('secret'),
    };
    const server = { name: unique('web'), tags: [names.tag] };
    const login = { name: unique('login') };
    await sshd.register(app, server, login);
    await saveScript(names.script, 'exit 1');
    await saveSecret(names.secret, 'the first value');
    const inputs = [
      { id: 'service', kind: 'input' },
      { id: 'token', kind: 'input', type: 'password' },
    ];
    const env = {
      SERVICE: '{{ inputs.service }}',
      TOKEN: '{{ inputs.token }}',
      KEY: `{{ secrets.${names.secret} }}`,
    };
    const restart = { id: 'restart', kind: 'script', script: names.script, tag: names.tag, env };
    const inner = { id: names.inner, nodes: [...inputs, restart] };
    await saveWorkflow(app, inner);
    const work = {
      id: 'work',
      kind: 'subgraph',
      workflow: names.inner,
      inputs: { service: '{{ inputs.service }}', token: '{{ inputs.token }}' },
    };
    const outer = { id: names.id, nodes: [...inputs, approval(), work], edges: edges('approve work') };
    const run = await firstRun(outer, { service: 'nginx', token: 'correct horse' });
    expect([run.asked, run.error.code]).toEqual([['approve'], 'script_failed']);
    return { ...names, server, login, inputs, restart, inner, outer, run };
  }

  test('is kept, with who gave it, while nothing after it has changed, also through a second re-run', async () => {
    const { run, outer, server, login } = await failedRestart();
    await saveWorkflow(app, { ...outer, nodes: [...outer.nodes, set('aside')] });
    await sshd.register(app, { name: unique('unrelated') }, { name: unique('unrelated') });
    await app.vault.saveServer(SYSTEM_ACTOR, {
      ...server,
      tags: [...server.tags, 'more'],
      host: sshd.host,
      port: sshd.port,
      hostKey: sshd.hostKey,
      credential: login.name,
    });
    expect((await previewOf(run)).earlierAnswers).toEqual([
      { path: 'approve', answeredBy: 'Sam', askedAgainBecause: null },
    ]);
    const inputs = { token: 'correct horse' };
    const second = await resume(run, { inputs });
    const third = await resume(second, { inputs });
    expect([second.asked, third.asked]).toEqual([[], []]);
    const read = await app.graphql(
      `{ run(id: "${third.id}") { answeredWaits { keptFrom answeredBy { name } } } }`,
    );
    expect(read.run.answeredWaits).toEqual([{ keptFrom: run.id, answeredBy: { name: 'Sam' } }]);
  });

  test.concurrent.for([
    ['the library script', ({ script }) => saveScript(script, 'true')],
    [
      'a node in the subgraph',
      ({ inner, inputs, restart }) =>
        saveWorkflow(app, { ...inner, nodes: [...inputs, { ...restart, sudo: true }] }),
    ],
    [
      'the nodes after it',
      ({ outer }) =>
        saveWorkflow(app, {
          ...outer,
          nodes: [...outer.nodes, set('more')],
          edges: edges('approve work', 'work more'),
        }),
    ],
    [
      "the tag's servers",
      ({ tag }) => sshd.register(app, { name: unique('new'), tags: [tag] }, { name: unique('new') }),
    ],
    [
      "a server's address",
      ({ server, login }) =>
        app.vault.saveServer(SYSTEM_ACTOR, {
          ...server,
          host: sshd.host,
          port: sshd.port + 1,
          hostKey: sshd.hostKey,
          credential: login.name,
        }),
    ],
    [
      'a credential',
      ({ login }) =>
        app.vault.saveCredential(SYSTEM_ACTOR, {
          ...login,
          username: 'someone-else',
          privateKey: sshd.privateKey,
        }),
    ],
    ['a secret', ({ secret }) => saveSecret(secret, 'the second value')],
    ['an input', () => {}, { service: 'postgresql' }],
    ['a typed password', () => {}, { token: 'battery staple' }],
  ])('is asked again after a change to %s', async ([, change, overrides], { expect }) => {
    const made = await failedRestart();
    await change(made);
    const inputs = Object.assign({ token: 'correct horse' }, overrides);
    const second = await parkedRun(app, await rerun(app, made.run.id, { fromFailure: true, inputs }));
    expect(second.waits.map(({ path }) => path)).toEqual(['approve']);
  });
});

describe('asking again', () => {
  const roll = (id, name) => ({
    id,
    nodes: [
      approval(),
      probe('first', 'first'),
      { id: 'each', kind: 'map', items: [1, 2, 3], body: body(probe('', name)) },
    ],
    edges: edges('approve first', 'first each'),
  });

  test('leaves alone what was done under the earlier answer, even when it is rejected once', async () => {
    tool.broken.add('old 2');
    const run = await firstRun(roll('roll', 'old {{ item }}'));
    await saveWorkflow(app, roll('roll', 'new {{ item }}'));
    expect(await previewOf(run)).toMatchObject({
      kept: ['first', 'each[0]'],
      toRun: ['approve', 'each'],
      earlierAnswers: [
        { answeredBy: 'Sam', askedAgainBecause: 'It did not cover the node "each" as it is now.' },
      ],
    });
    const rejected = await resume(run, { decision: 'REJECT' });
    expect([rejected.error.code, tool.calls]).toEqual(['rejected', []]);
    const approved = await resume(rejected);
    expect([approved.asked, tool.calls]).toEqual([['approve'], ['new 2', 'new 3']]);
  });

  test('reaches an approval inside a subgraph that had succeeded, and repeats nothing beside it', async () => {
    const gate = await saveWorkflow(app, {
      nodes: [approval(), probe('note', 'note')],
      edges: edges('approve note'),
    });
    const flow = (name) => ({
      id: 'nested',
      nodes: [
        { id: 'gates', kind: 'map', items: [1], body: { kind: 'subgraph', workflow: gate } },
        probe('act', name),
      ],
      edges: edges('gates act'),
    });
    tool.broken.add('old');
    const run = await firstRun(flow('old'));
    await saveWorkflow(app, flow('new'));
    const second = await resume(run);
    expect([second.asked, tool.calls]).toEqual([['gates[0]/approve'], ['new']]);
  });

  test('runs again what read the earlier answer', async () => {
    const flow = (name) => ({
      id: 'reader',
      nodes: [ask('which'), probe('use', '{{ nodes.which.output }}'), probe('act', name)],
      edges: edges('which use', 'use act'),
    });
    tool.broken.add('old');
    const run = await firstRun(flow('old'));
    await saveWorkflow(app, flow('new'));
    await resume(run, { value: 'the other' });
    expect(tool.calls).toEqual(['the other', 'new']);
  });

  test('follows a change to a value that reaches the work from beside the approval', async () => {
    const flow = (value) => ({
      id: 'beside',
      nodes: [set('build', value), approval(), probe('act', '{{ nodes.build.output }}')],
      edges: edges('build act', 'approve act'),
    });
    tool.broken.add('one');
    const run = await firstRun(flow('one'));
    await saveWorkflow(app, flow('two'));
    expect((await resume(run)).asked).toEqual(['approve']);
  });

  test('is what happens to an answer with no record of what it covered', async () => {
    tool.broken.add('2');
    const run = await firstRun(roll('unrecorded', '{{ item }}'));
    await app.db.prisma.wait.updateMany({ where: { runId: run.id }, data: { covers: null } });
    expect((await resume(run)).asked).toEqual(['approve']);
  });
});

describe("an automation's retry", () => {
  const retry = { attempts: 3, delay: '1s' };
  const attempt = async (id, number) =>
    (await automationWhen(app, id, ({ occurrences }) => occurrences[0]?.runs.length >= number)).occurrences[0]
      .runs[number - 1].id;

  test('asks again once a server has joined the tag, and not before', async () => {
    const tag = unique('tag');
    await sshd.register(app, { name: unique('web'), tags: [tag] });
    const [started, go] = [join(sshd.home, unique('started')), join(sshd.home, unique('go'))];
    // The second attempt lasts until the test lets it fail.
    const run = `echo >> ${started}; while [ $(wc -l < ${started}) = 2 ] && [ ! -e ${go} ]; do sleep 0.05; done; exit 1`;
    const workflow = {
      nodes: [approval(), { id: 'act', kind: 'script', tag, run, repeatable: true }],
      edges: edges('approve act'),
    };
    const id = await createAutomation(app, { workflow, retry });
    await runNow(app, id);
    expect((await answering(await attempt(id, 1))).asked).toEqual(['approve']);
    await expect.poll(() => readFileSync(started, 'utf8'), { timeout: 30_000 }).toBe('\n\n');
    await sshd.register(app, { name: unique('new'), tags: [tag] }, { name: unique('new') });
    writeFileSync(go, '');
    expect((await parkedRun(app, await attempt(id, 3))).waits).toMatchObject([{ path: 'approve' }]);
  });

  test('asks again for a tool call that it repeats', async () => {
    tool.broken.add('act');
    const workflow = { nodes: [probe('act', 'act', { repeatable: true })] };
    const id = await createAutomation(app, { workflow, retry, toolApproval: 'ASK' });
    await runNow(app, id);
    await answering(await attempt(id, 1));
    expect((await parkedRun(app, await attempt(id, 2))).waits).toMatchObject([{ kind: 'TOOL_APPROVAL' }]);
  });
});

describe('the servers that will be touched', () => {
  async function fleet() {
    const tag = unique('tag');
    const names = ['a', 'b', 'c'].map((letter) => `${tag}-${letter}`);
    for (const name of names) await sshd.register(app, { name, tags: [tag] });
    return { tag, names };
  }
  const oneServer = (tag) =>
    saveWorkflow(app, {
      nodes: [
        { id: 'host', kind: 'input' },
        {
          id: 'patch',
          kind: 'script',
          server: '{{ inputs.host }}',
          withinTag: tag,
          env: { HOST: '{{ inputs.host }}' },
          run: 'test ! -e "broken-$HOST"',
        },
      ],
    });

  test('are all that a re-run lists, is blocked by and runs on, after a tolerated failure too', async () => {
    const { tag, names } = await fleet();
    const workflow = await oneServer(tag);
    const roll = {
      id: 'roll',
      kind: 'map',
      tag,
      maxFailures: 1,
      body: { kind: 'subgraph', workflow, inputs: { host: '{{ item }}' } },
    };
    const broken = join(sshd.home, `broken-${names[1]}`);
    writeFileSync(broken, '');
    const run = await runToEnd(app, {
      nodes: [probe('before', 'before'), roll, probe('after', 'after')],
      edges: edges('before roll', 'roll after'),
    });
    expect(run.status).toBe('SUCCEEDED');
    rmSync(broken);
    await app.db.prisma.server.updateMany({ where: { name: names[0] }, data: { hostKey: null } });
    expect(await previewOf(run)).toMatchObject({
      ready: true,
      toRun: ['roll', 'after'],
      targets: [{ path: 'roll[*]/patch', servers: [names[1]] }],
    });
    const second = await resume(run);
    expect([second.status, second.node.roll.output, tool.calls]).toEqual([
      'SUCCEEDED',
      ['', '', ''],
      ['after'],
    ]);
  });

  test("leave out a tagged script's servers that succeeded", async () => {
    const { tag, names } = await fleet();
    const once = join(sshd.home, unique('once'));
    const run = await runToEnd(app, {
      nodes: [{ id: 's', kind: 'script', tag, concurrency: 1, run: `mkdir ${once}` }],
    });
    expect(existsSync(once)).toBe(true);
    expect((await previewOf(run)).targets).toEqual([{ path: 's', servers: names.slice(1) }]);
  });

  test("are named, with the inputs, in a wait's notice", async () => {
    const { tag, names } = await fleet();
    const nodes = [{ id: 'env', kind: 'input' }, approval(), { id: 'act', kind: 'script', tag, run: 'true' }];
    const id = await createAutomation(app, {
      workflow: { nodes, edges: edges('approve act') },
      inputs: { env: 'prod' },
    });
    await runNow(app, id);
    await expect
      .poll(() => noticesOf(app, id), { timeout: 30_000 })
      .toMatchObject([{ body: `approve?\n\nInputs: env: prod\nServers next: ${names.join(', ')}` }]);
  });

  test('are named by a wait, up to the next interrupt', async () => {
    const { tag, names } = await fleet();
    const script = (id, server) => ({ id, kind: 'script', server, withinTag: tag, run: 'true' });
    const nodes = [
      set('pick', names[1]),
      approval(),
      script('restart', '{{ nodes.pick.output }}'),
      script('later', '{{ nodes.restart.output }}'),
      approval('again'),
      script('last', names[2]),
    ];
    const workflow = await saveWorkflow(app, {
      nodes,
      edges: edges('pick approve', 'approve restart', 'restart later', 'later again', 'again last'),
    });
    const { id } = await parkedRun(app, await startRun(app, workflow));
    const { run } = await app.graphql(
      `{ run(id: "${id}") { waits { nextServers { names undecidedWithin } } } }`,
    );
    expect(run.waits).toEqual([{ nextServers: { names: [names[1]], undecidedWithin: [tag] } }]);
  });
});

test('an overridden input runs again a node that reads it as `nodes.<id>.output`', async () => {
  tool.broken.add('last');
  const nodes = [
    { id: 'x', kind: 'input', default: '1' },
    probe('use', '{{ nodes.x.output }}'),
    probe('last', 'last'),
  ];
  await resume(await runToEnd(app, { nodes, edges: edges('use last') }), { inputs: { x: '2' } });
  expect(tool.calls).toEqual(['2', 'last']);
});
