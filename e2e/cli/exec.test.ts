import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { CLI_PATH, startServerProcess } from '../../server/test/support/server-process.ts';
import { startSshd } from '../../server/test/support/sshd.ts';
import { cliDriver, KEYS } from './drive.ts';

const [server, usual, odd] = await Promise.all([
  startServerProcess(),
  startSshd(),
  startSshd({ sudo: 'nopassword' }),
]);
for (const name of ['web-1', 'web-2']) await usual.register(server, { name, tags: ['web'] });
await odd.register(server, { name: 'web-3', tags: ['web', 'canary'] });
const cli = cliDriver([process.execPath, CLI_PATH], { env: { WATCHBILL_DATA_DIR: server.dataDir } });
afterAll(() => Promise.all([server.close(), usual.close(), odd.close()]));

test('it names the servers, streams, groups the results, and keeps each word whole', async () => {
  const { code, stdout, stderr } = await cli.run([
    'exec',
    '--tag',
    'web & !canary',
    '--',
    'printf',
    '[%s]',
    'a b',
    '$HOME;*',
  ]);
  expect(stderr).toMatch(/^2 servers: web-1, web-2\n[^]*web-2 │ \[a b\][^]*2 of 2 succeeded\n$/);
  expect([code, stdout]).toEqual([0, '✓ web-1, web-2 (2)\n[a b][$HOME;*]\n\n']);
});

test('one failed server gives exit code 1, and --retry repeats it there', async () => {
  writeFileSync(join(odd.home, 'broken'), '');
  const stdin = '\uFEFFif [ -e broken ]; then echo down; exit 3; fi\r\necho up\r\n';
  const first = await cli.run(['exec', '--server', 'web-1,web-2', '--server', 'web-3'], { stdin });
  expect([first.code, first.stdout]).toEqual([
    1,
    '✓ web-1, web-2 (2)\nup\n\n✗ web-3 (1, exit code 3)\ndown\n\n',
  ]);

  rmSync(join(odd.home, 'broken'));
  const again = await cli.run(['exec', '--retry', /--retry ([\w-]+)/.exec(first.stderr)[1]]);
  expect(again.stderr).not.toContain('web-1 │');
  expect([again.code, again.stdout]).toEqual([0, '✓ web-1, web-2, web-3 (3)\nup\n\n']);
});

test('--json has whole outputs, and --sudo runs as root', async () => {
  const { outputGroups } = await cli.json(['exec', '--tag', 'canary', '--sudo', '-q', 'id -u; seq 5000']);
  expect(outputGroups).toMatchObject([
    { servers: ['web-3'], output: expect.stringMatching(/^0\n1\n[^]*\n5000$/) },
  ]);
});

test('at a terminal it asks first, and Ctrl-C stops the command on the servers', async () => {
  const terminal = cli.terminal(['exec', '--server', 'web-1', 'touch began; echo sleeping; sleep 300']);
  await terminal.see('Run it on 1 server?');
  expect(existsSync(join(usual.home, 'began'))).toBe(false);
  await terminal.answer('Stop', KEYS.enter);
  await terminal.answer('web-1 │ sleeping', KEYS.interrupt);
  await terminal.see('web-1 (1, cancelled)');
  expect((await terminal.done).code).toBe(3);
});

test('it needs a place and a command', async () => {
  const results = await Promise.all([cli.run(['exec', 'uptime']), cli.run(['exec', '--tag', 'web'])]);
  expect(results).toMatchObject([
    { code: 2, stderr: expect.stringContaining('--tag or --server') },
    { code: 2, stderr: expect.stringContaining('Give a command') },
  ]);
});
