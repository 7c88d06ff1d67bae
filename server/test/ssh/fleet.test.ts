import { readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createAutomation, noticesOf, runOnce } from '../support/automations.ts';
import { call, startModelServer } from '../support/model-server.ts';
import {
  answerWait,
  edges,
  endedRun,
  logOf,
  parkedRun,
  rerun,
  runToEnd,
  saveWorkflow,
  startRun,
} from '../support/runs.ts';
import { startSshd } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';
import { countIn, readIn, runNode, scriptWorkflow } from './helpers.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

const example = (name) => readFileSync(new URL(`../../../examples/${name}.yaml`, import.meta.url), 'utf8');
const FLEET = Array.from({ length: 40 }, (_, index) => `node-${index + 1}`);
let app, sshd, other, model;

beforeAll(async () => {
  [app, sshd, other, model] = await Promise.all([
    startTestApp(),
    startSshd(),
    startSshd(),
    startModelServer(),
  ]);
  await model.saveKey(app, { shared: true });
  await sshd.register(app, { name: 'db-1' });
  await sshd.register(app, { name: 'web-1', tags: ['web'] });
  await other.register(app, { name: 'web-2', tags: ['web'] });
  await sshd.register(app, { name: 'web-3', tags: ['web'] });
  writeFileSync(join(other.home, 'broken'), '');
});
afterAll(async () => {
  await app.close();
  await Promise.all([sshd.close(), other.close(), model.close()]);
});

const statusesUnder = async (runId, path) =>
  Object.fromEntries((await app.runs.nodes(runId, path)).map(({ nodeId, status }) => [nodeId, status]));

describe('a tag', () => {
  test('gives each server its own result and log, `concurrency` at a time', async () => {
    const run = `echo + >> ${sshd.home}/overlap; sleep 0.4; echo - >> ${sshd.home}/overlap; pwd`;
    const { id, output } = await runToEnd(app, scriptWorkflow({ tag: 'web', concurrency: 2, run }));
    expect(output).toEqual({ 'web-1': sshd.home, 'web-2': other.home, 'web-3': sshd.home });
    expect(await logOf(app, id, { path: 's[web-2]' })).toBe(`${other.home}\n`);
    expect(readIn(sshd, 'overlap')).not.toContain('+\n+\n+');
  });

  test('starts no more after a failure, and a re-run keeps the servers that succeeded', async () => {
    const node = { tag: 'web', concurrency: 1, run: 'test ! -e broken; echo x >> rolled' };
    const failed = await runToEnd(app, { id: 'roll', ...scriptWorkflow(node) });
    expect(failed.error.message).toContain('web-2');
    expect(await statusesUnder(failed.id, 's')).toMatchObject({ 'web-1': 'SUCCEEDED', 'web-2': 'FAILED' });
    expect(readIn(sshd, 'rolled')).toBe('x\n');

    await saveWorkflow(app, { id: 'roll', ...scriptWorkflow({ ...node, run: 'echo y >> rolled' }) });
    expect((await endedRun(app, await rerun(app, failed.id, { fromFailure: true }))).status).toBe(
      'SUCCEEDED',
    );
    expect([readIn(sshd, 'rolled'), readIn(other, 'rolled')]).toEqual(['x\ny\n', 'y\n']);
  });

  test('tolerates `maxFailures`, and retries only the server that failed', async () => {
    const run = 'echo x >> tries; test ! -e broken; echo ok';
    const { output } = await runNode(app, { tag: 'web', maxFailures: 1, retries: 1, retryDelay: '1s', run });
    expect(output).toEqual({ 'web-1': 'ok', 'web-2': null, 'web-3': 'ok' });
    expect([readIn(sshd, 'tries'), readIn(other, 'tries')]).toEqual(['x\nx\n', 'x\nx\n']);
  });

  test("keeps its servers' names when a password is part of them", async () => {
    const pin = { id: 'pin', kind: 'input', type: 'password' };
    const body = { kind: 'script', server: '{{ item }}', withinTag: 'web', run: 'echo web' };
    const nodes = [
      pin,
      { id: 's', kind: 'script', tag: 'web', run: 'echo web' },
      { id: 'm', kind: 'map', tag: 'web', body },
    ];
    const { id, node } = await runToEnd(app, { nodes }, { inputs: { pin: 'web' } });
    expect(node.s.output).toEqual({ 'web-1': '*****', 'web-2': '*****', 'web-3': '*****' });
    expect(node.m.output).toEqual(['*****', '*****', '*****']);
    expect(Object.keys(await statusesUnder(id, 'm'))).toEqual(['web-1', 'web-2', 'web-3']);
  });

  test('tells once for all the servers whose output carries `notify`', async () => {
    const run = `if [ -e broken ]; then echo '{"notify": false}'; else echo '{"notify": true, "used": "95%"}'; fi`;
    const id = await createAutomation(app, { title: 'Disks', workflow: scriptWorkflow({ tag: 'web', run }) });
    await runOnce(app, id);
    expect(await noticesOf(app, id)).toMatchObject([{ title: 'Disks', body: 'web-1: 95%\nweb-3: 95%' }]);
  });

  test('that matches no server is an error', async () => {
    const outcome = await runNode(app, { tag: 'nothing', run: 'true' }).catch((error) => ({ error }));
    expect(outcome.error.message).toContain('No server has the tag "nothing"');
  });

  test('confines a templated server', async () => {
    const nodes = (extra) => [
      { id: 'host', kind: 'input' },
      { id: 's', kind: 'script', server: '{{ inputs.host }}', run: 'echo x >> confined', ...extra },
    ];
    await expect(saveWorkflow(app, { nodes: nodes({}) })).rejects.toThrow('withinTag');
    const on = (host) => runToEnd(app, { nodes: nodes({ withinTag: 'web' }) }, { inputs: { host } });
    expect((await on('db-1')).error.code).toBe('server_outside_tag');
    expect((await on('web-1')).status).toBe('SUCCEEDED');
    expect(readIn(sshd, 'confined')).toBe('x\n');
  });
});

test('when patching fails on the 23rd of 40 servers, it is undrained, and a re-run goes on from it', async () => {
  const { credential } = await sshd.register(app, { name: FLEET[0], tags: ['fleet'] });
  const { host, port, hostKey } = sshd;
  for (const name of FLEET)
    await app.vault.saveServer(SYSTEM_ACTOR, { name, host, port, hostKey, credential, tags: ['fleet'] });

  const step = (id, check = 'true', extra = {}) => ({
    id,
    kind: 'script',
    language: 'sh',
    server: '{{ inputs.server }}',
    withinTag: 'fleet',
    env: { SERVER: '{{ inputs.server }}' },
    run: `echo ${id} $SERVER >> steps; ${check}`,
    ...extra,
  });
  const savePatch = (check) =>
    saveWorkflow(app, {
      id: 'patch-one',
      nodes: [
        { id: 'server', kind: 'input' },
        step('drain'),
        step('patch', check),
        step('undrain', 'true', { undoes: 'drain' }),
      ],
      edges: edges('drain patch', 'patch undrain'),
    });
  const stepsOf = (servers) =>
    servers.flatMap((name) => ['drain', 'patch', 'undrain'].map((id) => `${id} ${name}\n`)).join('');

  await savePatch('test $SERVER != node-23');
  const body = { kind: 'subgraph', workflow: 'patch-one', inputs: { server: '{{ item }}' } };
  const failed = await runToEnd(app, { nodes: [{ id: 'all', kind: 'map', tag: 'fleet', body }] });
  expect(failed.status).toBe('FAILED');
  expect(readIn(sshd, 'steps')).toBe(stepsOf(FLEET.slice(0, 23)));

  writeFileSync(join(sshd.home, 'steps'), '');
  await savePatch('true');
  expect((await endedRun(app, await rerun(app, failed.id, { fromFailure: true }))).status).toBe('SUCCEEDED');
  expect(readIn(sshd, 'steps')).toBe(stepsOf(FLEET.slice(22)));
}, 120_000);

test('the rolling-release example runs as written', async () => {
  model.reset();
  model.reply('Released everywhere.');
  await saveWorkflow(app, example('disk-check'));
  const token = 'registry-token-8d1f0c';
  const id = await startRun(app, await saveWorkflow(app, example('rolling-release')), {
    inputs: { version: '2.1', token },
  });
  const [wait] = (await parkedRun(app, id)).waits;
  expect(wait.message).toBe('Release 2.1 to every web server?');
  await answerWait(app, wait.id, 'RESUME');

  const run = await endedRun(app, id);
  const released = `released 2.1 on ${hostname()}`;
  expect(run).toMatchObject({ error: null, response: 'Released everywhere.' });
  expect(run.node.release.output).toEqual({ 'web-1': released, 'web-2': released, 'web-3': released });
  expect(run.node.probe.output).toEqual(['checked /', 'checked /login']);
  expect(countIn(JSON.stringify(model.requests), released)).toBe(3);
  expect(JSON.stringify([model.requests, run])).not.toContain(token);
});

test('a join does not run when one of its three parents has no credential', async () => {
  await app.graphql(
    `mutation { saveServer(input: { name: "bare", host: "127.0.0.1", port: ${sshd.port} }) { id } }`,
  );
  const on = (id, server) => ({ id, kind: 'script', server, run: `echo ${id} >> joined` });
  const nodes = [on('a', 'db-1'), on('b', 'bare'), on('c', 'db-1'), on('join', 'db-1')];
  const run = await runToEnd(app, { nodes, edges: edges('a join', 'b join', 'c join') });
  expect(run).toMatchObject({
    error: { code: 'credential_required' },
    node: { join: { status: 'SKIPPED' } },
  });
  expect(readIn(sshd, 'joined')).not.toContain('join');
});

test('an agent runs only the scripts and servers that it lists, with only their own variables', async () => {
  for (const id of ['restart', 'wipe']) {
    const input = { id, source: `echo "${id} $UNIT" | tee -a agent; echo "$PATH" > /dev/null; exit 2` };
    await app.graphql('mutation ($input: ScriptInput!) { saveScript(input: $input) { id } }', { input });
  }
  await app.db.transaction((tx) =>
    app.agents.save(tx, SYSTEM_ACTOR, {
      id: 'fixer',
      name: 'Fixer',
      systemPrompt: 'Fix.',
      tools: ['run_script'],
      scripts: ['restart'],
      servers: ['web-1'],
    }),
  );
  const attempt = (args) => call('run_script', { script: 'restart', server: 'web-1', ...args });
  model.reset();
  model.reply(async () => {
    // Too late for this run, which has fixed its versions.
    await app.graphql(
      'mutation { saveScript(input: { id: "restart", source: "echo edited $UNIT" }) { id } }',
    );
    return [
      attempt({ script: 'wipe' }),
      attempt({ server: 'db-1' }),
      attempt({ env: { BASH_ENV: 'x' } }),
      attempt({ env: { PATH: '/tmp' } }),
      attempt({ env: { UNIT: 'nginx' } }),
    ];
  }, 'Done.');
  // A password that is part of a granted name must not put that name out of reach.
  const nodes = [
    { id: 'pin', kind: 'input', type: 'password' },
    { id: 'a', kind: 'agent', agent: 'fixer', prompt: 'Go' },
  ];
  const run = await runToEnd(app, { nodes }, { inputs: { pin: 'web' } });

  const results = model.requests
    .at(-1)
    .messages.filter(({ role }) => role === 'tool')
    .map(({ content }) => content);
  expect(run.error).toBeNull();
  expect(model.requests[0].messages[0].content).toContain('default/web-1');
  expect(results.slice(0, 4)).toEqual(Array(4).fill(expect.stringContaining('tool_not_allowed')));
  expect(JSON.parse(results[4])).toMatchObject({ exitCode: 2, stdout: 'restart nginx' });
  expect(readIn(sshd, 'agent')).toBe('restart nginx\n');
});
