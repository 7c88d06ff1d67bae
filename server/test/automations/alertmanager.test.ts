import { expect, onTestFinished, test } from 'vitest';
import { startAlertmanager } from '../support/alertmanager.ts';
import { afterOccurrences, automationWhen, createAutomation, SLOW, tool } from '../support/automations.ts';
import { startTestApp } from '../support/test-app.ts';

const webhookSecret = 'webhook-secret-0123456789';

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
