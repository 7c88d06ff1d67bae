import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { lacksCondaForge, testTool } from '../../scripts/test-tools.ts';
import { CLI_PATH } from '../../server/test/support/server-process.ts';
import { cliDriver } from './drive.ts';

const home = mkdtempSync(join(tmpdir(), 'watchbill-completion-'));
afterAll(() => rmSync(home, { recursive: true }));
writeFileSync(join(home, 'expenses.yaml'), '');

/** What is typed before a Tab, and the words that the line then has. */
const COMPLETED = {
  chan: 'channel',
  '--json server tr': '--json server trust',
  'apply x --pr': 'apply x --prune',
  // `workflow export` starts alike, but only a file can stand here.
  'workflow apply ex': 'workflow apply expenses.yaml',
};

async function saveScript(shell) {
  const { stdout } = await cliDriver([process.execPath, CLI_PATH], {}).run(['completion', shell]);
  writeFileSync(join(home, 'script'), stdout);
}

const output = (program, args, input) =>
  execFileSync(program, args, {
    cwd: home,
    env: { HOME: home, PATH: process.env.PATH },
    input,
    encoding: 'utf8',
    timeout: 60_000,
  });

/** These shells complete only at a terminal. A `watchbill` of their own says what words it was given. */
function typeWithTabs(command) {
  const keys = [
    'source ./script; watchbill() { echo "$*" >> given; }',
    ...Object.keys(COMPLETED).map((typed) => `watchbill ${typed}\t`),
    'exit\n',
  ];
  output('python3', ['-c', 'import pty, sys; pty.spawn(sys.argv[1:])', ...command], keys.join('\n'));
  return output('sh', ['-c', 'cat given; rm given']).trim().split('\n');
}

test('bash completes commands, options and files', async () => {
  await saveScript('bash');
  expect(typeWithTabs(['bash', '--norc'])).toEqual(Object.values(COMPLETED));
});

test.skipIf(lacksCondaForge)('zsh completes commands, options and files', async () => {
  await saveScript('zsh');
  expect(typeWithTabs([testTool('zsh'), '-f'])).toEqual(Object.values(COMPLETED));
});

test.skipIf(lacksCondaForge)('fish completes commands, options and files', async () => {
  await saveScript('fish');
  const completed = (typed) => {
    const offered = output(testTool('fish'), ['-c', `source script; complete -C 'watchbill ${typed}'`]);
    return typed.replace(/\S+$/, offered.trim());
  };
  expect(Object.keys(COMPLETED).map(completed)).toEqual(Object.values(COMPLETED));
});
