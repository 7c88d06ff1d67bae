import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { testTool } from '../../../scripts/test-tools.ts';
import { afterOccurrences, automationWhen, createAutomation, SLOW, tool } from '../support/automations.ts';
import { startTestApp } from '../support/test-app.ts';

const ALERTMANAGER = testTool('prometheus-alertmanager');
const TEMPLATES = 'share/prometheus/alertmanager';
const webhookSecret = 'webhook-secret-0123456789';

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

async function startAlertmanager(webhooks) {
  const folder = await mkdtemp(join(tmpdir(), 'watchbill-alertmanager-'));
  const config = {
    // It gives a delivery one group interval, and would send the alert anew after that.
    route: { receiver: 'watchbill', group_wait: '0s', group_interval: '1h' },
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

test('Alertmanager signs in either way, and sends an alert again until a full queue has room', async () => {
  const app = await startTestApp();
  onTestFinished(() => app.close());
  const hook = (workflow) =>
    createAutomation(app, {
      workflow,
      webhookSecret,
      trigger: { webhook: { when: 'trigger.payload.status == "firing"' } },
    });
  const idle = await hook({
    nodes: [tool('echo', 'set', { value: '{{ trigger.payload.commonLabels.alertname }}' })],
  });
  const full = await hook(SLOW);
  const setQueued = (queued) => app.db.prisma.automation.update({ where: { id: full }, data: { queued } });
  const headers = { authorization: `Bearer ${webhookSecret}` };
  await fetch(`${app.url}/hooks/${full}`, { method: 'POST', headers, body: '{"status":"firing"}' });
  await automationWhen(app, full, ({ waiting }) => waiting);
  await setQueued(1000);

  const alertmanager = await startAlertmanager([
    {
      url: `${app.url}/hooks/${idle}`,
      http_config: { basic_auth: { username: 'alerts', password: webhookSecret } },
    },
    { url: `${app.url}/hooks/${full}`, http_config: { authorization: { credentials: webhookSecret } } },
  ]);
  await fetch(`${alertmanager}/api/v2/alerts`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify([{ labels: { alertname: 'DiskFull' } }]),
  });

  expect((await afterOccurrences(app, idle, 1)).occurrences).toMatchObject([{ answer: 'DiskFull' }]);
  await automationWhen(app, full, ({ suppressions }) => suppressions.length > 0);
  await setQueued(0);
  const { occurrences } = await automationWhen(app, full, ({ queued }) => queued === 1);
  expect(occurrences[1].payload.commonLabels).toEqual({ alertname: 'DiskFull' });
});
