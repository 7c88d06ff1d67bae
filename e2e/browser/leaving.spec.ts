import { createAutomation } from '../../server/test/support/automations.ts';
import { ADMIN, expect, test } from './support/fixtures.ts';
import { checkPage } from './support/looks.ts';

test('an open tab becomes the person who joined in another, and revoking names what it breaks', async ({
  page,
  context,
  server,
  me,
  model,
}) => {
  await model.saveKey(me, { shared: false });
  await createAutomation(me, { title: 'Morning summary', prompt: 'Sum up the night.' });
  const { invitePerson } = await server.graphql(
    'mutation { invitePerson(email: "next@example.com", role: ADMIN) { path } }',
  );
  await page.goto('/settings/people');
  await expect(page.getByText(`${ADMIN.name} (you)`)).toBeVisible();

  const other = await context.newPage();
  await other.goto(invitePerson.path);
  await other.getByLabel('Name').fill('Next');
  await other.getByLabel('New password').fill(ADMIN.password);
  await other.getByLabel('Repeat it').fill(ADMIN.password);
  await other.getByRole('button', { name: 'Join' }).click();
  await expect(page.getByText('Next (you)')).toBeVisible();
  await other.close();

  await page.getByRole('button', { name: `Actions for ${ADMIN.name}` }).click();
  await page.getByRole('menuitem', { name: 'Revoke access' }).click();
  await expect(page.getByRole('dialog')).toContainText(/Morning summary.*will fail/);
  await checkPage(page, 'revoke');
});
