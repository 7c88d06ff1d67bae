import {
  afterOccurrences,
  createAutomation,
  runOnce,
  SLOW,
  tool,
} from '../../server/test/support/automations.ts';
import { expect, test } from './support/fixtures.ts';
import { button, field } from './support/gestures.ts';
import { checkPage } from './support/looks.ts';

const webhookSecret = 'webhook-secret-0123456789';

test('Home shows what is broken and waiting until it is mended, and a resolve withdraws its approval', async ({
  page,
  server,
}) => {
  const backup = await createAutomation(server, {
    title: 'Backup',
    retry: { attempts: 1 },
    workflow: { nodes: [tool('no', 'fail', { message: 'The disk is full.' })] },
  });
  await runOnce(server, backup);
  const trigger = {
    webhook: {
      splitBy: 'trigger.payload',
      dedupeKey: '{{ trigger.payload.host }}',
      resolveWhen: 'trigger.payload.over',
      maxParallel: 2,
    },
  };
  const id = await createAutomation(server, { title: 'Restart', workflow: SLOW, webhookSecret, trigger });
  const post = (over, ...hosts) =>
    fetch(`${server.url}/hooks/${id}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${webhookSecret}` },
      body: JSON.stringify(hosts.map((host) => ({ host, over }))),
    });
  await post(false, 'web-1', 'web-2', 'web-3');
  await page.goto('/');
  const needs = page.getByRole('region', { name: 'Needs you' });
  await expect(needs).toContainText(/Backup.*Failing.*The disk is full.*Waiting \(2\).*1 queued behind it/);
  await checkPage(page, 'on-call-home');
  await post(true, 'web-1', 'web-3');
  await expect(needs).toContainText(/Waiting \(1\).*web-2/);
  await button(page, 'Approve').click();
  await expect(needs).not.toContainText('Waiting');

  await button(page, 'Mute').click();
  await field(page, 'Reason').fill('A new disk is coming');
  await field(page, 'Reason').press('Enter');
  await expect(needs).toContainText(/Backup.*Muted.*A new disk is coming/);
  await afterOccurrences(server, id, 3);
  await page.goto(`/automations/${id}`);
  await expect(page.getByRole('listitem', { name: 'Occurrence 1' })).toContainText(/web-1.*Resolved/);
  await checkPage(page, 'on-call-keys');
  await page.goto('/automations');
  await checkPage(page, 'on-call-list');
});

test('a heartbeat is made in the form, goes overdue by itself, and can be edited', async ({ page }) => {
  await page.goto('/launch?mode=automate');
  await page.getByText('A heartbeat').click();
  await field(page, 'Title').fill('Cron on db-1');
  await field(page, 'Expect a call within').fill('1s');
  await button(page, 'Generate a secret').click();
  await checkPage(page, 'on-call-heartbeat');
  await button(page, 'Create automation').click();
  await expect(page.getByText('It has had no success for more than 1s.').first()).toBeVisible();
  await page.getByRole('link', { name: 'Edit' }).click();
  await field(page, 'Expect a call within').fill('26h');
  await button(page, 'Save').click();
  await expect(page.getByRole('heading', { name: 'Cron on db-1' })).toBeVisible();
  await expect(page.getByText('Overdue', { exact: true })).toHaveCount(0);
});
