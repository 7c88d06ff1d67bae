import { apiClient } from '../../server/test/support/api-client.ts';
import { ADMIN, expect, test } from './support/fixtures.ts';
import { checkPage, screenshots } from './support/looks.ts';

async function choosePassword(page, password, button) {
  await page.getByLabel('New password').fill(password);
  await page.getByLabel('Repeat it').fill(password);
  await page.getByRole('button', { name: button }).click();
}

async function signIn(page, password) {
  await page.getByLabel('Email').fill(ADMIN.email);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in' }).click();
}

async function takeShownOnce(page, label) {
  const text = await page.getByRole('group', { name: label, exact: true }).textContent();
  await page.getByRole('button', { name: 'Done' }).click();
  return text;
}

test.describe('signed out', () => {
  test.use({ signedIn: false });

  test('the printed link makes the first admin, who changes password and signs in again', async ({
    page,
    server,
    context,
  }) => {
    const [link] = /http\S+token=\S+/.exec(server.output());
    await page.goto(link);
    await page.getByLabel('Name').fill(ADMIN.name);
    await page.getByLabel('Email').fill(ADMIN.email);
    await checkPage(page, 'welcome');
    await choosePassword(page, ADMIN.password, 'Create admin');
    await expect(page).toHaveURL('/');

    await page.goto('/settings/account');
    await page.getByLabel('Current password').fill(ADMIN.password);
    await checkPage(page, 'account');
    await choosePassword(page, 'a different long password', 'Change password');
    await expect(page.getByText('Password changed.')).toBeVisible();

    await context.clearCookies();
    await page.goto(link);
    await expect(page.getByRole('heading', { name: 'This link no longer works' })).toBeVisible();
    await page.goto('/settings/tokens');
    await signIn(page, ADMIN.password);
    await expect(page.getByRole('alert')).toContainText('do not match');
    await checkPage(page, 'sign-in');
    await signIn(page, 'a different long password');
    await expect(page).toHaveURL('/settings/tokens');

    await page.goto('/sign-in?next=//example.com/');
    await expect(page).toHaveURL('/');
  });
});

test('an admin invites someone, changes their role and revokes them while they watch', async ({
  page,
  browser,
}) => {
  await page.goto('/settings/people');
  await page.getByRole('button', { name: 'Invite someone' }).click();
  await page.getByLabel('Email').fill('operator@example.com');
  await page.getByLabel('Role').selectOption('Admin');
  await page.getByRole('button', { name: 'Create link' }).click();
  await expect(page.getByRole('button', { name: 'Done' })).toBeVisible();
  await screenshots(page, 'invitation');
  const link = await takeShownOnce(page, 'One-time link');
  await expect(page.getByRole('list', { name: 'Open links' })).toContainText('operator@example.com');
  await checkPage(page, 'people');

  const guest = await browser.newPage();
  await guest.goto(link);
  await guest.getByLabel('Name').fill('Operator');
  await choosePassword(guest, 'the password of a guest', 'Join');
  await guest.waitForURL((url) => url.pathname === '/');
  await guest.goto(new URL('/settings/audit', link).href);
  await expect(guest.getByRole('table')).toContainText('invitePerson');

  const choose = async (action) => {
    await page.getByRole('button', { name: 'Actions for Operator' }).click();
    await page.getByRole('menuitem', { name: action }).click();
  };
  await choose('Change role');
  await page.getByRole('combobox', { name: 'Role' }).selectOption('Viewer');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(guest.getByText('Your role cannot open this')).toBeVisible();

  await choose('Revoke access');
  await page.getByRole('button', { name: 'Revoke access' }).click();
  await expect(guest.getByRole('heading', { name: 'Sign in to Watchbill' })).toBeVisible();
  await expect(page.getByRole('list', { name: 'People' })).toContainText('Revoked');
  await guest.close();
});

test('tokens, retention and the audit log', async ({ page, server }) => {
  await page.goto('/settings/tokens');
  await page.getByRole('button', { name: 'New token' }).click();
  await page.getByLabel('Name').fill('Dashboard');
  await screenshots(page, 'new-token');
  await page.getByRole('button', { name: 'Create token' }).click();
  const script = apiClient(server.url, await takeShownOnce(page, 'Token'));
  expect(await script.graphql('{ viewer { email } }')).toEqual({ viewer: { email: ADMIN.email } });
  await expect(script.graphql('mutation { setRetention(days: 1) }')).rejects.toThrow('research token');
  await checkPage(page, 'tokens');
  await page.getByRole('button', { name: 'Revoke' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click();
  await expect(page.getByText('No tokens yet')).toBeVisible();
  expect(await script.graphql('{ viewer { email } }')).toEqual({ viewer: null });

  await page.getByRole('link', { name: 'Retention' }).click();
  await page.getByRole('switch', { name: 'Delete old history' }).check();
  await page.getByLabel('Days to keep').fill('30');
  await checkPage(page, 'retention');
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByRole('button', { name: 'Delete old history' }).click();
  await expect.poll(() => server.graphql('{ retentionDays }')).toEqual({ retentionDays: 30 });

  await page.getByRole('link', { name: 'Audit log' }).click();
  await expect(page.getByRole('table')).toContainText('revokeToken');
  await checkPage(page, 'audit');
  await page.getByLabel('Search the audit log').fill('forbidden');
  await expect(page.getByRole('row')).toHaveText([/When/, /Dashboard.*setRetention.*127\.0\.0\.1/]);
});

test('the playground works offline, and its first example starts a run', async ({ page }) => {
  await page.goto('/graphql');
  await expect(page.getByText('WatchRuns')).toBeVisible();
  await expect(page.getByText('saveWorkflow').first()).toBeVisible();
  await page.getByRole('button', { name: /^Execute query/ }).click();
  await expect(page.getByText('"duplicate"')).toBeVisible();
  await screenshots(page, 'playground');
});
