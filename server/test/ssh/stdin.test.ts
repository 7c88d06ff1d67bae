import { hash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { edges, runToEnd } from '../support/runs.ts';
import { addSshServer } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';
import { runNode, scriptWorkflow } from './helpers.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

const SYSTEMS = {
  plain: {},
  sudo: { sudo: 'nopassword' },
  'bash-as-sh': { sh: '/bin/bash' },
  dropbear: { program: 'dropbear' },
  'no-dev-fd': { lacks: ['/dev/fd'] },
};
const AWKWARD = `${String.fromCharCode(...Array(128).keys())}\\c\\0101%s\x001'"$(touch m)€😀\u0081\r\n\n`;
const sshds = {};
let app;

beforeAll(async () => {
  app = await startTestApp();
  for (const [name, options] of Object.entries(SYSTEMS))
    sshds[name] = await addSshServer(app, { name, ...options });
});
afterAll(async () => {
  await app.close();
  for (const sshd of Object.values(sshds)) await sshd.close();
});

async function feed(value, node) {
  const workflow = scriptWorkflow({ server: 'plain', stdin: '{{ inputs.value[0] }}', ...node });
  workflow.nodes.push({ id: 'value', kind: 'input', type: 'json' });
  return (await runToEnd(app, workflow, { inputs: { value: [value] } })).node.s;
}

const NODE_HASH = `const sum = crypto.createHash('sha256'); process.stdin.on('data', (data) => sum.update(data)).on('end', () => console.log(sum.digest('hex')))`;

describe.concurrent('stdin', () => {
  describe.for(['plain', 'no-dev-fd'])('on a %s server', (server) => {
    test.for([
      ['bash', 'sha256sum | cut -c-64'],
      ['sh', 'sha256sum | cut -c-64'],
      ['python', 'import hashlib, sys; print(hashlib.sha256(sys.stdin.buffer.read()).hexdigest())'],
      ['node', `const crypto = require('crypto'); ${NODE_HASH}`],
      ['node', `const crypto = require('crypto'); if (require.main === module) { ${NODE_HASH} }`],
      ['node', `import crypto from 'node:crypto'; ${NODE_HASH}`],
      [
        'node',
        `import fs from 'fs'; import { hash } from 'crypto'; console.log(hash('sha256', fs.readFileSync(0)))`,
      ],
      ['node', `require('child_process').execSync('sha256sum | cut -c-64', { stdio: 'inherit' })`],
    ])('reaches %s byte for byte: %s', async ([language, run]) => {
      expect(await feed(AWKWARD, { server, language, run })).toMatchObject({
        error: null,
        output: hash('sha256', AWKWARD),
      });
    });
  });

  test.for(Object.keys(SYSTEMS))('carries 135 KB on %s', async (server) => {
    const value = AWKWARD.repeat(900);
    const node = await feed(value, { server, sudo: server === 'sudo', run: 'sha256sum | cut -c-64' });
    expect(node).toMatchObject({ error: null, output: hash('sha256', value) });
  });

  test('carries a whole output, and no more', async () => {
    const count = (id, stdin) => ({
      id,
      kind: 'script',
      server: 'plain',
      stdin,
      run: 'wc -c',
      onError: 'continue',
    });
    const { node } = await runToEnd(app, {
      nodes: [
        { id: 'big', kind: 'script', server: 'plain', run: `head -c 4194304 /dev/zero | tr '\\0' x` },
        count('whole', '{{ nodes.big.output }}'),
        count('more', '{{ nodes.big.output }}!'),
      ],
      edges: edges('big whole', 'big more'),
    });
    expect([node.whole.output, node.more.error.code]).toEqual(['4194304', 'invalid_stdin']);
  });

  test('may be left unread, even by a process that stays behind', async () => {
    const node = await feed('x'.repeat(300_000), {
      run: 'exec 6<&0; sleep 100 <&6 >/dev/null 2>&1 & echo $!',
    });
    process.kill(Number(node.output));
    expect(node.status).toBe('SUCCEEDED');
  });

  test('leaves the exit code and stderr as they are', async () => {
    const { error } = await feed('why', { run: 'cat >&2; exit 3' });
    expect(error.message).toBe('The script ended with exit code 3 on plain: why');
  });

  test('may carry a secret', async () => {
    await app.vault.saveSecret(SYSTEM_ACTOR, { name: 'piped', value: 'hunter-two-2' });
    const { id, node } = await runToEnd(
      app,
      scriptWorkflow({ server: 'plain', stdin: 'pw={{ secrets.piped }}', run: 'tr a-z A-Z' }),
    );
    const { run } = await app.graphql('query ($id: ID!) { run(id: $id) { nodes { inputs } } }', { id });
    expect([node.s.output, run.nodes[0].inputs.stdin]).toEqual(['PW=HUNTER-TWO-2', 'pw=*****']);
  });

  test('is where a value that is too long for `env` is sent', async () => {
    const { error } = await runNode(app, { server: 'plain', env: { V: 'x'.repeat(135_000) }, run: 'true' });
    expect(error).toEqual({ code: 'invalid_env', message: expect.stringContaining('Pass it as `stdin`') });
  });
});

test('with no /dev/fd, no named pipe is left, even when the interpreter is missing', async () => {
  const { error } = await runNode(app, { server: 'no-dev-fd', run: '#!/usr/bin/nothing\nx' });
  expect(error.message).toContain('/usr/bin/nothing');
  expect(readdirSync('/tmp').filter((name) => /^watchbill-[0-9a-f]{24}$/.test(name))).toEqual([]);
});

describe.concurrent('stdout that is not UTF-8', () => {
  const LATIN_1 = String.raw`printf 'caf\351\n'`;
  const read = { id: 'read', kind: 'tool', tool: 'set', args: { value: '{{ nodes.s.output }}' } };

  test.for([
    ['text', { kind: 'script', server: 'plain', run: LATIN_1 }],
    ['JSON', { kind: 'script', server: 'plain', run: String.raw`printf '"\351"'`, parse: 'json' }],
    ['half a character', { kind: 'script', server: 'plain', run: String.raw`printf '\342\202'` }],
    ['a map item', { kind: 'map', items: [1], body: { kind: 'script', server: 'plain', run: LATIN_1 } }],
  ])('in %s lets the script succeed, and fails a node that reads it', async ([, s]) => {
    const { node } = await runToEnd(app, { nodes: [{ id: 's', ...s }, read], edges: edges('s read') });
    expect([node.s.status, node.s.output, node.read.error]).toEqual([
      'SUCCEEDED',
      null,
      { code: 'output_not_utf8', message: expect.stringContaining('iconv') },
    ]);
  });

  test('is told in the log', async () => {
    const node = await runNode(app, { server: 'plain', run: LATIN_1 });
    expect(await node.log()).toBe('caf\uFFFD\n\n[The output is not UTF-8 text and was not kept.]\n');
  });

  test('is not confused with a real U+FFFD, or with bad bytes on stderr', async () => {
    const run = String.raw`printf '\357\277\275'; printf '\351' >&2`;
    expect((await runNode(app, { server: 'plain', run })).output).toBe('\uFFFD');
  });
});
