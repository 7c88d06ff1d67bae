import { expect, test } from './support/fixtures.ts';
import { checkPage, expectAccessible, screenshots } from './support/looks.ts';
import { startRun } from './support/runs.ts';

const QUESTION = {
  id: 'ask',
  name: 'Name the release',
  nodes: [
    { id: 'name', kind: 'interrupt', message: 'What is it called?' },
    { id: 'notes', kind: 'interrupt', message: 'Any notes?' },
  ],
  edges: [{ from: 'name', to: 'notes' }],
};

test('Home leads the way on a new install, and follows runs without a reload', async ({ page, server }) => {
  await page.goto('/');
  await expect(page.getByRole('link', { name: 'Add a server' })).toBeVisible();
  await expect(page.getByRole('link', { name: 'Disk check' })).toHaveAttribute(
    'href',
    '/workflows/new?example=disk-check',
  );
  await expect(page.getByText('Nothing is running')).toBeVisible();
  await checkPage(page, 'home-new');

  await startRun(server, QUESTION);
  await expect(page.getByRole('list', { name: 'Examples' })).toBeHidden();
  await page.getByRole('button', { name: 'Hide' }).click();
  await expect(page.getByRole('list', { name: 'Running' })).toContainText('Waiting');
  await screenshots(page, 'home');

  await page.getByRole('region', { name: 'Needs you' }).getByRole('link', { name: QUESTION.name }).click();
  await page.getByRole('button', { name: 'Skip and go on' }).click();
  await page
    .getByRole('group', { name: 'Answer needed: notes' })
    .getByLabel('Your answer')
    .fill('<b>None</b>');
  await page.getByRole('button', { name: 'Resume' }).click();
  await page.getByRole('tab', { name: 'Response' }).click();
  await expect(page.getByRole('group', { name: 'Response' })).toHaveText('<b>None</b>');

  await page.goto('/');
  await expect(page.getByRole('list', { name: 'Recently finished' })).toContainText('Succeeded');
  await expect(page.getByText('Get started')).toBeHidden();
});

test('the palette, the theme, the phone menu and a wrong address', async ({ page, server }) => {
  const runId = await startRun(server, QUESTION);
  await page.goto('/nowhere');
  await expect(page.getByText('There is no such page')).toBeVisible();

  await page.keyboard.press('Control+k');
  await screenshots(page, 'palette');
  await page.getByRole('combobox').fill('theme dark');
  await page.keyboard.press('Enter');
  await page.goto('/runs/nothing');
  await expect(page.getByText('There is no such run')).toBeVisible();
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');

  await page.keyboard.press('Control+k');
  await page.getByRole('combobox').fill('the release');
  await expect(page.getByRole('option', { name: /Run · Waiting/ })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('option', { name: /Run · Waiting/ }).click();
  await expect(page).toHaveURL(`/runs/${runId}`);
  await expect(page).toHaveTitle('Name the release · Watchbill');

  await page.setViewportSize({ width: 390, height: 844 });
  const navigation = page.getByRole('navigation', { name: 'Main' });
  await expect(navigation).toBeHidden();
  await page.getByRole('button', { name: 'Menu' }).click();
  await navigation.getByRole('link', { name: 'Runs' }).click();
  await expect(page.getByRole('heading', { name: 'Runs' })).toBeVisible();

  await page.getByRole('button', { name: 'Menu' }).click();
  await page.getByRole('button', { name: /^Account/ }).click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await expect(page).toHaveURL('/sign-in');
  await page.goto('/runs?status=FAILED');
  await expect(page).toHaveURL(`/sign-in?next=${encodeURIComponent('/runs?status=FAILED')}`);
});
