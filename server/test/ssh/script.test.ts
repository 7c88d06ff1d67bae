import { randomUUID } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { LEASE_SECONDS } from '../../src/platform/leased-job.ts';
import { cancelRun, endedRun, followRun, runToEnd, saveWorkflow, startRun } from '../support/runs.ts';
import { addSshServer } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';
import { eventually, pidsIn, processGroup, readIn, runNode, scriptWorkflow } from './helpers.ts';
import { excerptsOf } from '../../src/runs/log-excerpt.ts';

const SHELLS = ['bash', 'dash'];
const sshds = {};
let app;

beforeAll(async () => {
  app = await startTestApp();
  for (const name of SHELLS) sshds[name] = await addSshServer(app, { name, shell: `/bin/${name}` });
  writeFileSync(join(sshds.bash.home, '.bashrc'), 'echo Welcome; echo Warning >&2\n');
});
afterAll(async () => {
  await app.close();
  for (const sshd of Object.values(sshds)) await sshd.close();
});

const run = (source, node = {}) => runNode(app, { server: 'dash', run: source, ...node });
const WRITE_GROUP = (file) => `echo $(ps -o pgid= $$) > ${file}`;

describe.concurrent.for(SHELLS)('with %s as the login shell', (server) => {
  test('streams stay apart, and hold nothing that the login printed', async () => {
    const node = await run('echo out; echo err >&2; echo; echo end', { server });
    expect(node).toMatchObject({ status: 'SUCCEEDED', exitCode: 0, output: 'out\n\nend' });
    expect([await node.log('STDOUT'), await node.log('STDERR')]).toEqual(['out\n\nend\n', 'err\n']);
  });

  test('a script that reads stdin finds it closed', async () => {
    expect((await run('cat\necho after', { server })).output).toBe('after');
  });

  test('values arrive byte for byte, and never run', async () => {
    const ascii = String.fromCharCode(...Array.from({ length: 127 }, (_, index) => index + 1));
    const values = [
      'a; touch m',
      '$(touch m)',
      '`touch m`',
      "it's",
      '*',
      'a\nb\n',
      '\\',
      '',
      ' ',
      ascii,
      'Ёā€😀\u0081',
    ];
    const { output } = await runToEnd(
      app,
      {
        nodes: [
          { id: 'values', kind: 'input', type: 'json' },
          {
            id: 'each',
            kind: 'map',
            items: '{{ inputs.values }}',
            body: { kind: 'script', server, env: { V: '{{ item }}' }, run: 'printf %s "$V" | base64 -w0' },
          },
        ],
      },
      { inputs: { values } },
    );
    expect(output.map((encoded) => Buffer.from(encoded, 'base64').toString())).toEqual(values);
    expect(readdirSync(sshds[server].home)).not.toContain('m');
  });

  test.for(['cancel', 'timeout'])('%s ends a script that ignores signals, with its child', async (how) => {
    const source = `trap '' TERM HUP; sleep 300 & ${WRITE_GROUP(how)}; wait`;
    const workflow = scriptWorkflow({ server, run: source, timeout: how === 'timeout' ? '4s' : undefined });
    const id = await startRun(app, await saveWorkflow(app, workflow));
    const [group] = await pidsIn(sshds[server], how);
    if (how === 'cancel') await cancelRun(app, id);

    const { status, node } = await endedRun(app, id);
    expect(how === 'cancel' ? status : node.s.error.code).toBe(how === 'cancel' ? 'CANCELLED' : 'timeout');
    await eventually(() => expect(processGroup(group)).toEqual([]));
  });
});

describe.concurrent('ending', () => {
  test("a cancelled script's own cleanup runs before the run's cleanup node", async () => {
    const source = `trap 'sleep 0.5; echo trap >> order; exit 1' TERM; echo $$ > started; sleep 300 & wait`;
    const workflow = scriptWorkflow({ server: 'dash', run: source });
    workflow.nodes.push({
      id: 'after',
      kind: 'script',
      server: 'dash',
      always: true,
      run: 'echo node >> order',
    });
    const id = await startRun(
      app,
      await saveWorkflow(app, { ...workflow, edges: [{ from: 's', to: 'after' }] }),
    );
    await pidsIn(sshds.dash, 'started');
    await cancelRun(app, id);
    await endedRun(app, id);
    expect(readIn(sshds.dash, 'order')).toBe('trap\nnode\n');
  });

  test.for(['>/dev/null 2>&1', ''])(
    'background work stays, and nothing else does (redirect: %j)',
    async (redirect) => {
      const { output } = await run(`sleep 300 ${redirect} & echo $! $(ps -o pgid= $$)`);
      const [pid, group] = output.split(' ').map(Number);
      // By the end of another script, a watchdog that was wrongly set off would have acted.
      await run('sleep 0.3');
      expect(processGroup(group)).toEqual([{ pid, group, command: 'sleep 300' }]);
      process.kill(pid);
    },
  );

  test('output is whole when background work keeps the streams open', async () => {
    const { output } = await run('sleep 5 & seq 1 300000');
    expect(output.split('\n')).toHaveLength(300_000);
  });

  test('a failure gives its exit code and the last line of stderr', async () => {
    expect(await run('echo first >&2; echo "disk is full" >&2; exit 3')).toMatchObject({
      status: 'FAILED',
      exitCode: 3,
      error: { code: 'script_failed', message: 'The script ended with exit code 3 on dash: disk is full' },
    });
  });

  test('of a progress bar on that line, only the last drawing is given', async () => {
    const { error } = await run(String.raw`printf 'fetch 10%%\r\033[31mfetch 55%%\033[0m\n' >&2; exit 1`);
    expect(error.message).toBe('The script ended with exit code 1 on dash: fetch 55%');
  });

  test.for([
    ['kill -KILL $$', 'SIGKILL'],
    ['kill -TERM $$', 'SIGTERM'],
    ['kill -KILL 0', 'SIGKILL'],
  ])('`%s` fails and names the signal', async ([source, signal]) => {
    expect((await run(source)).error).toEqual({
      code: 'script_failed',
      message: expect.stringContaining(signal),
    });
  });
});

describe.concurrent('languages', () => {
  test.for([
    ['bash', 'echo "${V^^}"'],
    ['sh', 'echo $V | tr a-z A-Z'],
    [
      'python',
      'import os, sys\nif __name__ == "__main__":\n    print(os.environ["V"].upper() + sys.stdin.read())',
    ],
    ['node', 'if (require.main === module)\n  console.log(process.env.V.toUpperCase())'],
    ['node', 'import { env } from "node:process"\nconsole.log(await env.V.toUpperCase())'],
    ['python', '#!/bin/sh\nfalse\necho $V | tr a-z A-Z'],
    ['bash', '#!/usr/bin/env node\nconsole.log(process.env.V.toUpperCase())'],
    ['bash', '#! /usr/bin/awk -f\nBEGIN { print toupper(ENVIRON["V"]) }'],
  ])('%s runs %j, also as Windows saves it', async ([language, source]) => {
    const saved = `\uFEFF${source.replaceAll('\n', '\r\n')}\r\n`;
    expect(await run(saved, { language, env: { V: 'ok' } })).toMatchObject({ error: null, output: 'OK' });
  });

  test.for([
    ['bash', 'false | gzip > /dev/null'],
    ['bash', 'false\necho on'],
    ['sh', 'false\necho on'],
  ])('%s stops at %j', async ([language, source]) => {
    const node = await run(source, { language });
    expect([node.exitCode, await node.log()]).toEqual([1, '']);
  });

  test('a Python script with its own #! line streams without flushing', async () => {
    const node = await run('#!/usr/bin/env python3\nimport os\nprint("live")\nos._exit(0)');
    expect(node.output).toBe('live');
  });

  test('a missing interpreter is named', async () => {
    expect((await run('#!/usr/bin/nothing\nx')).error.message).toContain('/usr/bin/nothing');
  });

  test('source is not a template, and may be large', async () => {
    const source = `${'# padding to pass the size of a pipe\n'.repeat(8000)}echo '{{ inputs.x }}'`;
    expect((await run(source)).output).toBe('{{ inputs.x }}');
  });

  test('a one-off run takes a library script with its four bindings', async () => {
    await app.graphql(
      'mutation { saveScript(input: { id: "greet", language: "sh", source: "echo hi $WHO" }) { id } }',
    );
    const launch = (bindings) =>
      app.graphql(
        `mutation ($id: ID!, $scriptId: ID!, $vault: String!, $server: String!, $credential: String!) {
          runScript(commandId: $id, scriptId: $scriptId, vault: $vault, server: $server, credential: $credential,
            env: { WHO: "{{ you }}" }) { run { id } }
        }`,
        {
          id: randomUUID(),
          scriptId: 'greet',
          vault: 'default',
          server: 'bash',
          credential: sshds.bash.credential,
          ...bindings,
        },
      );
    expect((await endedRun(app, (await launch({})).runScript.run.id)).output).toBe('hi {{ you }}');
    for (const binding of ['scriptId', 'vault', 'server', 'credential']) {
      await expect(launch({ [binding]: 'missing' })).rejects.toThrow('missing');
    }
  });
});

describe.concurrent('output', () => {
  test('a character whose bytes arrive apart is whole, and bad bytes spoil nothing', async () => {
    const node = await run(
      String.raw`printf '\342'; sleep 0.2; printf '\202'; sleep 0.2; printf '\254\n\377\0\036\nlater\036'`,
    );
    expect(await node.log('STDOUT')).toBe('€\n\uFFFD\uFFFD\x1e\nlater\x1e');
  });

  test.for([
    ['json', `echo '{"a": [1]}'`, { a: [1] }],
    ['lines', String.raw`printf 'a\r\n\nb\n'`, ['a', '', 'b']],
    ['lines', 'true', []],
  ])('parse: %s reads `%s`', async ([parse, source, output]) => {
    expect((await run(source, { parse })).output).toEqual(output);
  });

  test('stdout that is not JSON fails `parse: json`', async () => {
    expect((await run('echo nope', { parse: 'json' })).error.code).toBe('invalid_output');
  });

  test('past 4 MB the script succeeds, and a node that reads its output fails', async () => {
    const workflow = scriptWorkflow({ server: 'dash', run: 'head -c 5000000 /dev/zero | tr "\\0" x' });
    workflow.nodes.push({ id: 'read', kind: 'tool', tool: 'set', args: { value: '{{ nodes.s.output }}' } });
    const { node } = await runToEnd(app, { ...workflow, edges: [{ from: 's', to: 'read' }] });
    expect([node.s.status, node.read.error.code]).toEqual(['SUCCEEDED', 'output_too_large']);
  });

  test('5,000,000 lines and one of 10 MB end, with their tail, though a viewer has stopped reading', async () => {
    const source = 'seq 1 5000000; head -c 10000000 /dev/zero | tr "\\0" x; echo; echo end';
    const id = await startRun(app, await saveWorkflow(app, scriptWorkflow({ server: 'dash', run: source })));
    const viewer = followRun(app, id);
    await viewer.next();
    expect((await endedRun(app, id)).status).toBe('SUCCEEDED');
    const { stdout } = await excerptsOf(app.runs, id, 's', { chars: 8 }, new AbortController().signal);
    expect(stdout.text).toBe('xxx\nend\n');
    await viewer.return();
  });

  test('a script that is silent for longer than the lease runs once', async () => {
    const node = await run(`echo x >> silent; sleep ${LEASE_SECONDS + 3}`, { repeatable: true });
    expect([node.status, readIn(sshds.dash, 'silent')]).toEqual(['SUCCEEDED', 'x\n']);
  });

  test('a value that no environment can hold is refused before anything runs', async () => {
    for (const V of ['a\0b', 'x'.repeat(140_000)]) {
      expect((await run('true', { env: { V } })).error.code).toBe('invalid_env');
    }
  });
});
