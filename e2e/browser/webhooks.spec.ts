import { automationWhen, createAutomation, finish, SLOW } from '../../server/test/support/automations.ts';
import { expect, test } from './support/fixtures.ts';
import { button } from './support/gestures.ts';
import { checkPage } from './support/looks.ts';

test("a webhook's page shows each sender's set-up, and a pause keeps its queue", async ({ page, server }) => {
  const webhookSecret = 'webhook-secret-0123456789';
  const id = await createAutomation(server, {
    title: 'Deploy',
    workflow: SLOW,
    trigger: { webhook: {} },
    webhookSecret,
  });
  const headers = { 'x-gitlab-token': webhookSecret, 'x-gitlab-event': 'Push Hook' };
  for (const body of ['1', '2']) await fetch(`${server.url}/hooks/${id}`, { method: 'POST', headers, body });
  await automationWhen(server, id, ({ waiting }) => waiting);

  await page.goto(`/automations/${id}`);
  await button(page, 'Pause').click();
  await expect(button(page, 'Resume')).toBeVisible();
  await finish(server, id);
  await expect(page.getByText('1 queued')).toBeVisible();

  await page.getByLabel('Sender').selectOption('Alertmanager');
  await expect(page.getByRole('group', { name: 'Example call' })).toContainText(
    `url: ${server.url}/hooks/${id}`,
  );
  await checkPage(page, 'webhook-help');
});
