import { createAutomation, QUICK, readAutomation, runOnce } from '../../server/test/support/automations.ts';
import { startServerProcess } from '../../server/test/support/server-process.ts';
import { expect, test } from './support/fixtures.ts';
import { checkPage } from './support/looks.ts';

test.use({ serverOptions: { args: ['--no-worker'] } });

test('a banner shows while no worker runs, and an admin sees what takes room and frees it', async ({
  page,
  server,
}) => {
  const id = await createAutomation(server, { workflow: QUICK, title: 'Disk check' });
  await page.goto(`/automations/${id}/edit`);
  const banners = page.getByRole('region', { name: 'Warnings' });
  await expect(banners).toContainText('No worker is running');
  await page.getByLabel('Keep quiet successes for').fill('7d');
  await checkPage(page, 'no-worker');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect
    .poll(() => server.graphql(`{ automation(id: "${id}") { keepQuietFor } }`))
    .toEqual({ automation: { keepQuietFor: '7d' } });

  const worker = await startServerProcess({ command: 'worker', databaseUrl: server.databaseUrl });
  try {
    await expect(banners).toBeEmpty();
    for (let count = 0; count < 3; count++) await runOnce(server, id);
    await page.goto('/settings/storage');
    await expect(page.getByRole('list', { name: 'Largest automations' })).toContainText('Disk check');
    await checkPage(page, 'storage');
    await page.getByRole('button', { name: 'Delete history' }).click();
    await page.getByLabel('Days to keep').fill('0');
    await checkPage(page, 'free-space');
    await page.getByRole('button', { name: 'Delete', exact: true }).click();
    await expect(page.getByText('History deleted')).toBeVisible();
    expect((await readAutomation(server, id)).occurrences).toHaveLength(1);
  } finally {
    await worker.close();
  }
});
