import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { testTool } from '../../../scripts/test-tools.ts';

const ALERTMANAGER = testTool('prometheus-alertmanager');
const TEMPLATES = 'share/prometheus/alertmanager';

/**
 * Debian's build looks for its templates under /usr, and has no option to look elsewhere. Where the package was only
 * unpacked, the test runs a copy in which that path is relative and just as long.
 */
async function runnableIn(folder) {
  if (existsSync(`/usr/${TEMPLATES}`)) return ALERTMANAGER;
  await symlink(join(ALERTMANAGER, '../../usr'), join(folder, '_usr'));
  const program = await readFile(join(folder, '_usr/bin/prometheus-alertmanager'), 'latin1');
  const copy = join(folder, 'alertmanager');
  await writeFile(copy, program.replaceAll(`/usr/${TEMPLATES}`, `_usr/${TEMPLATES}`), {
    encoding: 'latin1',
    mode: 0o700,
  });
  return copy;
}

export async function startAlertmanager(webhooks, groupInterval = '1h') {
  const folder = await mkdtemp(join(tmpdir(), 'watchbill-alertmanager-'));
  const config = {
    // It gives a delivery one group interval, and would send the alert anew after that.
    route: { receiver: 'watchbill', group_wait: '0s', group_interval: groupInterval },
    receivers: [{ name: 'watchbill', webhook_configs: webhooks }],
  };
  await writeFile(join(folder, 'config.yml'), JSON.stringify(config));
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const address = `127.0.0.1:${probe.address().port}`;
  await once(probe.close(), 'close');
  const options = [
    '--config.file=config.yml',
    '--storage.path=.',
    `--web.listen-address=${address}`,
    '--cluster.listen-address=',
  ];
  const child = spawn(await runnableIn(folder), options, { cwd: folder, stdio: 'ignore' });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
    await rm(folder, { recursive: true });
  });
  const isReady = () =>
    fetch(`http://${address}/-/ready`).then(
      ({ ok }) => ok,
      () => false,
    );
  await expect.poll(isReady, { timeout: 30_000 }).toBe(true);
  return `http://${address}`;
}
