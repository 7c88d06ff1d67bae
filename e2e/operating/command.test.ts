import { execFile } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { cliDriver } from '../cli/drive.ts';
import { useResources } from './support.ts';

const { folder } = useResources();
const COMMAND = resolve('bin/watchbill');

test('in a checkout, bin/watchbill runs from any folder, and messages name it as it can be typed there', async () => {
  const elsewhere = folder();
  const env = { WATCHBILL_DATA_DIR: join(elsewhere, 'data'), INIT_CWD: undefined };
  const adviceIn = async (cwd, moreEnv) =>
    /`(.+) serve`/.exec(
      (await cliDriver([COMMAND], { cwd, env }).run(['runs'], { env: moreEnv })).stderr,
    )?.[1];
  expect(await adviceIn(process.cwd())).toBe('bin/watchbill');
  expect(await adviceIn(elsewhere)).toContain(COMMAND);
  symlinkSync(COMMAND, join(elsewhere, 'watchbill'));
  expect(await adviceIn(elsewhere, { PATH: elsewhere + delimiter + process.env.PATH })).toBe('watchbill');
});

test.for([
  ['v20.20.2', 'installed'],
  ['v24.2.0', 'installed'],
  ['v24.11.0', 'own'],
  ['v26.1.0', 'own'],
])('on a machine with Node %s, the %s one runs Watchbill', async ([version, chosen]) => {
  const machine = folder();
  const nodes = { own: join(machine, 'bin'), installed: join(machine, 'node_modules/node/bin') };
  const added = join(machine, 'node_modules/.bin');
  for (const path of [nodes.own, nodes.installed, added]) {
    mkdirSync(path, { recursive: true });
    writeFileSync(join(path, 'node'), `#!/bin/sh\necho ${path === nodes.own ? version : 'v24.24.0'}`, {
      mode: 0o755,
    });
  }
  const script = `. bin/choose-node.sh; choose_node "$0"; echo "$node"`;
  const env = { PATH: [added, nodes.own].join(delimiter) };
  const { stdout } = await promisify(execFile)('/bin/sh', ['-euc', script, machine], { env });
  expect(stdout.trim()).toBe(join(nodes[chosen], 'node'));
});
