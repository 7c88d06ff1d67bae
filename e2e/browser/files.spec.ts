import { expect, test } from './support/fixtures.ts';
import { button, field, link } from './support/gestures.ts';
import { checkPage } from './support/looks.ts';

test('a pasted crontab is reviewed and imported, paused', async ({ page, sshd }) => {
  await page.goto('/automations');
  await link(page, 'Import a crontab').click();
  await field(page, 'Server').fill(sshd.server);
  await button(page, 'Read it from the server').click();
  await expect(page.getByText(/gave no crontab/)).toBeVisible();
  await field(page, 'Crontab').fill(
    '@reboot start\n# Nightly dump\n30 2 * * * pg_dump app > app.sql\n*/5 8-18 * * 1-5 /opt/poll',
  );
  await button(page, 'Review').click();
  await expect(page.getByText('Line 1 is not imported')).toBeVisible();
  await page.locator('summary', { hasText: 'Nightly dump' }).click();
  await button(page, 'Import 2 jobs, paused').scrollIntoViewIfNeeded();
  await checkPage(page, 'files-crontab');
  await button(page, 'Import 2 jobs, paused').click();
  await expect(page.getByRole('row', { name: /Nightly dump/ })).toContainText('Paused');
});

test('what files manage says so before an edit', async ({ page, server }) => {
  const files = [
    {
      path: 'workflows/hi.yaml',
      text: 'id: hi\nname: Hi\nnodes: [{ id: a, kind: tool, tool: set, args: { value: 1 } }]',
    },
    { path: 'automations/hi.yaml', text: 'workflowId: hi' },
    { path: 'scripts/hi.sh', text: 'echo hi' },
  ];
  await server.graphql(
    'mutation ($files: [FileInput!]!) { applyFiles(sets: { source: "git.example.com/ops", files: $files }) { applied } }',
    { files },
  );
  for (const path of ['/scripts/hi', '/automations/hi', '/automations/hi/edit', '/workflows/hi']) {
    await page.goto(path);
    await expect(page.getByText(/in git.example.com\/ops. The next apply undoes/)).toBeVisible();
  }
  await checkPage(page, 'files-managed');
});
