import { startProvider } from '../../server/test/support/oidc.ts';
import { chain, saveWorkflow } from '../../server/test/support/runs.ts';
import { grant, saveGroup } from '../../server/test/support/teams.ts';
import { ADMIN, become, expect, test } from './support/fixtures.ts';
import { button, field, link } from './support/gestures.ts';
import { checkPage } from './support/looks.ts';

/** A page that is open would reload itself, once its cookie is someone else's. */
async function signInAs(page, me, name) {
  await page.goto('about:blank');
  await me.graphql(
    `mutation { signIn(email: "${name.toLowerCase()}@example.com", password: "${ADMIN.password}") { id } }`,
  );
}

test('an admin hands one workflow to the helpdesk, and a member runs it from a dropdown', async ({
  page,
  server,
  me,
  sshd: _sshd,
}) => {
  await saveWorkflow(server, {
    id: 'wipe',
    name: 'Wipe the database',
    folder: 'dba',
    nodes: [{ id: 'a', kind: 'script', server: 'web-1', run: 'true' }],
  });
  await saveWorkflow(server, {
    id: 'restart',
    name: 'Restart a service',
    description: 'For when a page hangs.',
    folder: 'it/helpdesk',
    nodes: [
      { id: 'service', kind: 'input', label: 'Service', options: ['nginx', 'php-fpm'] },
      { id: 'host', kind: 'input', label: 'Server', type: 'server', withinTag: 'web' },
      {
        id: 'go',
        kind: 'script',
        server: '{{ inputs.host }}',
        withinTag: 'web',
        env: { S: '{{ inputs.service }}' },
        run: 'echo "restarted $S"',
      },
    ],
  });
  await become(server, me, 'MEMBER', 'Member');
  await signInAs(page, me, 'Admin');

  await page.goto('/settings/groups');
  await button(page, 'New group').click();
  await field(page, 'Name').fill('Helpdesk');
  await page.getByLabel('Member (member@example.com)').check();
  await checkPage(page, 'teams-group');
  await button(page, 'Save').click();
  await link(page, 'Grants').click();
  await button(page, 'New grant').click();
  await page.getByLabel('To', { exact: true }).selectOption({ label: 'Group: Helpdesk' });
  await page.getByLabel('On', { exact: true }).selectOption({ label: 'Folder: it/helpdesk' });
  await checkPage(page, 'teams-grant');
  await button(page, 'Grant').click();
  await page.getByLabel('Folder or vault').selectOption({ label: 'Folder: it/helpdesk' });
  await expect(page.getByRole('row', { name: /member@example.com/ })).toContainText(
    'Run on it/helpdesk, granted to Helpdesk',
  );
  await checkPage(page, 'teams-grants');
  await link(page, 'Audit log').click();
  await expect(page.getByRole('row', { name: /saveGrant/ })).toContainText(/admin@example.com.*Helpdesk/);
  await checkPage(page, 'teams-audit');

  await signInAs(page, me, 'Member');
  await page.goto('/');
  await button(page, 'Run Restart a service').click();
  await page.getByLabel('Service', { exact: true }).selectOption('php-fpm');
  await page.getByLabel('Server', { exact: true }).selectOption('web-1');
  await checkPage(page, 'teams-form');
  await button(page, 'Run').click();
  await page.getByRole('tab', { name: 'Response' }).click();
  await expect(page.getByText('restarted php-fpm').first()).toBeVisible();
  await link(page, 'Home').click();
  await expect(page.getByRole('list', { name: 'Your runs' })).toContainText('Succeeded');
  await checkPage(page, 'teams-member-home');

  // Every page that is offered to a member must work for one.
  for (const name of ['Inbox', 'Copilot', 'Automations', 'Runs', 'Scripts', 'Workflows']) {
    await link(page.getByRole('navigation').first(), name).click();
    await page.waitForLoadState('networkidle');
    await expect(page.getByRole('main')).not.toContainText(/This needs|Wipe the database|went wrong/);
  }
  await link(page, 'helpdesk').click();
  await link(page, 'Restart a service').click();
  await expect(page.getByText('go', { exact: true }).first()).toBeVisible();
  await expect(button(page, 'Save')).toBeHidden();

  await link(page, 'Home').click();
  await saveGroup(server, 'Helpdesk', []);
  await expect(page.getByText('Nothing to run yet')).toBeVisible();
});

test('a change needs two approvers, and not its starter', async ({ page, server, me }) => {
  for (const name of ['First', 'Second']) await become(server, me, 'MEMBER', name);
  await saveGroup(
    server,
    'DBAs',
    ['first', 'second', 'admin'].map((name) => ({ email: `${name}@example.com` })),
  );
  await saveWorkflow(server, {
    id: 'failover',
    name: 'Fail over',
    ...chain({
      id: 'ask',
      kind: 'interrupt',
      approval: true,
      message: 'Promote db-2?',
      approvers: ['DBAs'],
      notStarter: true,
      required: 2,
    }),
  });
  await signInAs(page, me, 'Admin');
  await page.goto('/launch?workflow=failover');
  await button(page, 'Run').click();
  await expect(page.getByText('You started this run, so someone else must answer.')).toBeVisible();
  await expect(button(page, 'Approve')).toBeHidden();
  const runPage = page.url();

  await signInAs(page, me, 'First');
  await page.goto('/');
  await field(page, 'Comment').fill('The replica has caught up.');
  await button(page, 'Approve').click();
  await expect(page.getByText('It now needs someone else.')).toBeVisible();

  await signInAs(page, me, 'Second');
  await page.goto('/inbox');
  await expect(page.getByText('First: The replica has caught up.')).toBeVisible();
  await checkPage(page, 'teams-approval');
  await button(page, 'Approve').click();
  await expect(button(page, 'Approve')).toBeHidden();

  await signInAs(page, me, 'Admin');
  await page.goto(runPage);
  await expect(page.getByText('Succeeded').first()).toBeVisible();
});

test('people sign in through a real OpenID Connect provider', async ({
  page,
  server,
  context,
  otherOrigins,
}) => {
  const provider = await startProvider(server.url, {
    desk: { name: 'Desk', email: 'desk@example.com', groups: ['support'] },
    other: { email: 'other@example.com', groups: ['sales'] },
  });
  otherOrigins.push(provider.issuer);
  await page.goto('/settings/sign-on');
  await button(page, 'Set up a provider').click();
  await field(page, 'Name').fill('Example');
  await field(page, 'Issuer').fill(provider.issuer);
  await field(page, 'Client ID').fill('watchbill');
  await page.getByLabel('Client secret').fill('the client secret');
  await field(page, 'Group at the provider').fill('it-admins');
  await button(page, 'Add a mapping').click();
  await field(page, 'Group at the provider').last().fill('support');
  await field(page, 'Group here').last().fill('Helpdesk');
  await checkPage(page, 'teams-sign-on-form');
  await button(page, 'Save').click();
  await expect(page.getByRole('table', { name: 'Mappings' })).toContainText('Helpdesk');
  await page.getByRole('switch').click();
  await expect(page.getByText('Sign in through the provider as an admin first')).toBeVisible();
  await expect(page.getByRole('switch')).toBeChecked();
  await checkPage(page, 'teams-sign-on');
  await saveWorkflow(server, {
    name: 'Unlock an account',
    folder: 'desk',
    nodes: [{ id: 'a', kind: 'tool', tool: 'set', args: { value: 1 } }],
  });
  await grant(server, 'Helpdesk', { desk: 'RUN' });

  async function signIn(login) {
    await context.clearCookies();
    await page.goto('/');
    await button(page, 'Sign in with Example').click();
    await field(page, 'Login').fill(login);
    await button(page, 'Continue').click();
  }
  await signIn('other');
  await expect(page.getByText('None of your groups has access')).toBeVisible();
  await checkPage(page, 'teams-sign-in');
  await signIn('desk');
  await expect(button(page, 'Run Unlock an account')).toBeVisible();
  await provider.close();
});
