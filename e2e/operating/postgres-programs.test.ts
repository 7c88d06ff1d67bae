import { execFile } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { accountFor, programsFor } from '../../server/src/platform/postgres-programs.ts';
import { createAutomation, QUICK, runOnce } from '../../server/test/support/automations.ts';
import {
  answerWait,
  edges,
  endedRun,
  parkedRun,
  saveWorkflow,
  startRun,
} from '../../server/test/support/runs.ts';
import { cleanEnvironment, startServerProcess } from '../../server/test/support/server-process.ts';
import { SECRET_KEY } from '../../server/test/support/api-client.ts';
import { useResources, watchbill } from './support.ts';

const { keep, folder } = useResources();

test(
  'data moves from Postgres 15 to 18 by the steps that the refusal gives',
  { timeout: 180_000 },
  async () => {
    const home = folder();
    const dataDir = join(home, 'data');
    const start = async (version) =>
      keep(
        await startServerProcess({ embedded: true, dataDir, env: { WATCHBILL_POSTGRES_VERSION: version } }),
      );
    const majorOfData = () => readFileSync(join(dataDir, 'postgres/data/PG_VERSION'), 'utf8').trim();
    const old = await start('15');
    expect(majorOfData()).toBe('15');
    await createAutomation(old, { id: 'check', title: 'Été', workflow: QUICK });
    expect((await runOnce(old, 'check')).status).toBe('SUCCEEDED');
    const nodes = [{ id: 'ask', kind: 'interrupt', message: 'Go on?' }, ...QUICK.nodes];
    const parked = await parkedRun(
      old,
      await startRun(old, await saveWorkflow(old, { nodes, edges: edges('ask done') })),
    );
    await old.close();

    const refusal = await start('18').catch(({ message }) => message);
    expect(refusal).toContain('belongs to Postgres 15');
    const steps = refusal
      .match(/(?<=^ {2}).+/gm)
      .map((step) => step.replace('move.tar', join(home, 'move.tar')));
    const env = { ...cleanEnvironment(), WATCHBILL_DATA_DIR: dataDir, WATCHBILL_SECRET_KEY: SECRET_KEY };
    await promisify(execFile)('sh', ['-ec', steps.join('\n')], { env, cwd: env.INIT_CWD });
    expect(majorOfData()).toBe('18');

    const moved = await start(undefined);
    await watchbill(env).json(['hold', 'release', '--others', 'resume']);
    await answerWait(moved, parked.waits[0].id, 'RESUME');
    expect((await endedRun(moved, parked.id)).status).toBe('SUCCEEDED');
    expect(await runOnce(moved, 'check')).toMatchObject({ number: 2, status: 'SUCCEEDED' });
  },
);

// Version 42 is on no machine, so these see only the stand-ins that they put on the PATH.
describe('the programs', () => {
  afterEach(() => void (vi.unstubAllEnvs(), vi.restoreAllMocks()));

  function writeProgram(path, script) {
    mkdirSync(join(path, '..'), { recursive: true });
    writeFileSync(path, `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}\n`, { mode: 0o755 });
  }

  /** A machine whose PATH has only `programs`, each a shell script. */
  async function machineWith(programs) {
    const root = folder();
    chmodSync(root, 0o755);
    for (const name of ['initdb', 'postgres'])
      writeProgram(join(root, 'build/bin', name), 'echo "postgres (PostgreSQL) 42.1"');
    for (const [name, script] of Object.entries({ chmod: 'chmod "$@"', ...programs }))
      writeProgram(join(root, 'path', name), `root=${root}\n${String(script)}`);
    const wanted = { majors: [42], account: await accountFor(root), dataDir: join(root, 'data') };
    vi.stubEnv('PATH', join(root, 'path'));
    vi.stubEnv('XDG_CACHE_HOME', join(root, 'cache'));
    vi.stubEnv('WATCHBILL_SECRET_KEY', SECRET_KEY);
    const said = vi.spyOn(console, 'error').mockImplementation(() => {});
    return { root, find: () => programsFor(wanted), said: () => said.mock.calls.join('\n') };
  }

  const micromamba = `for arg; do case $arg in --prefix=*) cp -R $root/build "\${arg#*=}";; esac; done; env >> $root/calls`;

  test('that are installed come first', async () => {
    const { root, find, said } = await machineWith({ micromamba });
    for (const name of ['initdb', 'postgres'])
      renameSync(join(root, 'build/bin', name), join(root, 'path', name));
    expect((await find()).folder).toBe(join(root, 'path'));
    expect(said()).toBe('');
  });

  test('are otherwise fetched from conda-forge once, aloud, by an installer that sees no secret', async () => {
    const { root, find, said } = await machineWith({ micromamba, 'apt-get': 'touch $root/apt' });
    const bin = join(root, 'cache/watchbill/postgresql-42-conda-forge/bin');
    expect([(await find()).folder, (await find()).folder]).toEqual([bin, bin]);
    expect(said().match(/Fetching it from \S+/g)).toEqual(['Fetching it from conda-forge']);
    expect(readFileSync(join(root, 'calls'), 'utf8')).not.toContain(SECRET_KEY);
    expect(existsSync(join(root, 'apt'))).toBe(false);
  });

  test('that cannot be had are refused with what each source said', async () => {
    const { find } = await machineWith({ micromamba: 'echo No route >&2; exit 1', npm: '' });
    await expect(find()).rejects.toThrow(
      /conda-forge: micromamba failed: No route\n.*debian: apt-get is not on the PATH\n.*npm: only version 18/,
    );
  });
});
