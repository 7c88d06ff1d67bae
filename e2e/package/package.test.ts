import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startSshd } from '../../server/test/support/sshd.ts';
import { cliDriver } from '../cli/drive.ts';
import { describeInteractiveCommands } from '../cli/interactive.ts';
import {
  installFromGit,
  installFromTarball,
  MACHINE_PATH,
  serveInstalled,
  snapshotCheckout,
} from './install.ts';

const INSTALL_TIMEOUT_MS = 900_000;

let folder, sshd;
const installed = {};
beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'watchbill-package-'));
  // Under root, the embedded Postgres runs as another user, who must be able to reach its programs.
  chmodSync(folder, 0o755);
  const repository = join(folder, 'repository');
  await snapshotCheckout(repository);
  sshd = await startSshd();
  const installers = { tarball: installFromTarball, git: installFromGit };
  await Promise.all(
    Object.entries(installers).map(async ([source, install]) => {
      const command = await install(repository, join(folder, source));
      const dataDir = join(folder, source, 'data');
      const server = await serveInstalled(command, dataDir);
      const cli = cliDriver([command], {
        cwd: join(folder, source),
        env: { PATH: MACHINE_PATH, WATCHBILL_DATA_DIR: dataDir },
      });
      installed[source] = { server, cli };
      await sshd.register(server, { name: 'db-1' });
    }),
  );
  rmSync(repository, { recursive: true });
}, INSTALL_TIMEOUT_MS);

afterAll(async () => {
  await Promise.all([...Object.values(installed).map(({ server }) => server.close()), sshd?.close()]);
  rmSync(folder, { recursive: true });
});

test.each(['tarball', 'git'])(
  'installed from a %s, it schedules a script over SSH and serves the app',
  async (source) => {
    const { server, cli } = installed[source];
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

    const page = await (await fetch(server.url)).text();
    const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)[1], server.url));
    expect(script.headers.get('content-type')).toContain('javascript');
    expect((await server.graphql('{ examples { id } }')).examples).toHaveLength(6);
  },
);

describeInteractiveCommands(() => installed.tarball);
