import { mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { saveWorkflow } from '../../server/test/support/runs.ts';
import { startSshd } from '../../server/test/support/sshd.ts';
import { cliDriver } from '../cli/drive.ts';
import { MACHINE_PATH, serveWith, snapshotCheckout } from './install.ts';

const INSTALL_TIMEOUT_MS = 900_000;

/** Installs the package, serves it, and tests its main job. Gives a function for further tests to reach it by. */
export function describeInstalled(install) {
  let folder, checkout, sshd, server, cli;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'watchbill-package-'));
    const [repository, project, dataDir] = ['repository', 'project', 'data'].map((name) =>
      join(folder, name),
    );
    await snapshotCheckout(repository);
    const command = await install(repository, project);
    // Out of the way, since the installed package must not lean on it.
    renameSync(repository, (checkout = join(folder, 'checkout')));
    server = await serveWith([command, 'serve'], dataDir);
    cli = cliDriver([command], { cwd: project, env: { PATH: MACHINE_PATH, WATCHBILL_DATA_DIR: dataDir } });
    sshd = await startSshd();
    await sshd.register(server, { name: 'db-1' });
  }, INSTALL_TIMEOUT_MS);

  afterAll(async () => {
    await Promise.all([server?.close(), sshd?.close()]);
    rmSync(folder, { recursive: true });
  });

  test('it schedules a script over SSH, and serves the app', async () => {
    const run = (line) => cli.run(line.split(' '));
    expect((await run('workflow apply node_modules/watchbill/examples/disk-check.yaml')).stdout).toContain(
      'Created workflow disk-check',
    );
    expect(await run('workflow run disk-check --set threshold=100')).toMatchObject({
      code: 0,
      stdout: 'fine\n',
    });
    await run('schedule --workflow disk-check --set threshold=100 --every 5m --id disks');
    await expect
      .poll(
        async () =>
          (await server.graphql('{ automation(id: "disks") { lastOccurrence { status } } }')).automation
            .lastOccurrence,
      )
      .toEqual({ status: 'SUCCEEDED' });
    expect((await run('automations')).stdout).toMatch(/disks .*✓ succeeded/);

    expect(await server.graphql('{ commandLine }')).toEqual({ commandLine: 'node_modules/.bin/watchbill' });
    const page = await (await fetch(server.url)).text();
    const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)[1], server.url));
    expect(script.headers.get('content-type')).toContain('javascript');
    expect((await server.graphql('{ examples { id } }')).examples).toHaveLength(6);
    // A long document is parsed on a thread, whose file is a second entry of the bundle.
    await saveWorkflow(
      server,
      `{id: long, name: Long, nodes: [{id: a, kind: input}]} #${'x'.repeat(500_000)}`,
    );
  });

  return () => ({ server, cli, checkout });
}
