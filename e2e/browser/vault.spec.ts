import { fileURLToPath } from 'node:url';
import { createAutomation } from '../../server/test/support/automations.ts';
import { runToEnd } from '../../server/test/support/runs.ts';
import { startSshd } from '../../server/test/support/sshd.ts';
import { expect, test } from './support/fixtures.ts';
import { button, chooseFile, chooseFromMenu, describeServer, field } from './support/gestures.ts';
import { checkPage, screenshots } from './support/looks.ts';

let sshd;
test.beforeAll(async () => (sshd = await startSshd()));
test.afterAll(() => sshd.close());

test('a first server is added, trusted with one click, and given a secret', async ({ page, server }) => {
  await page.goto('/servers');
  await expect(page.getByText('No servers yet')).toBeVisible();
  await screenshots(page, 'vault-empty');
  await button(page, 'Add a server').click();
  const { form, login } = await describeServer(page, sshd);
  await field(login, 'Private key').fill(sshd.hostKey);
  await button(login, 'Save').click();
  await expect(login.getByRole('alert')).toContainText('This is a public key');
  await checkPage(page, 'vault-credential-form');
  await field(login, 'Private key').fill(sshd.privateKey);
  await button(login, 'Save').click();
  await expect(form.getByLabel('Credential')).toHaveValue('default/deploy-key');
  await screenshots(page, 'vault-server-form');
  await button(form, 'Save and test').click();

  const testing = page.getByRole('dialog', { name: 'Test db-1' });
  await expect(testing).toContainText(sshd.fingerprint);
  await checkPage(page, 'vault-trust');
  await button(testing, 'Trust this key').click();
  await expect(testing).toContainText('Connected');
  await button(testing, 'Done').click();
  await expect(page.getByRole('row', { name: /db-1/ })).toContainText('Pinned');

  await page.getByRole('link', { name: 'Vault', exact: true }).click();
  await page.getByRole('tab', { name: 'Secrets' }).click();
  await button(page, 'Add secret').click();
  await field(page, 'Name').fill('api_token');
  await page.getByLabel('Value').fill('twelve-chars');
  await button(page, 'Save').click();
  await expect(page.getByRole('row', { name: /api_token/ })).toBeVisible();
  const node = {
    id: 's',
    kind: 'script',
    server: 'db-1',
    env: { T: '{{ secrets.api_token }}' },
    run: 'echo ${#T} $T',
  };
  expect((await runToEnd(server, { id: 'uses-token', nodes: [node] })).output).toBe('12 *****');
  await expect(page.getByRole('row', { name: /api_token/ })).toContainText('workflow uses-token');
  await checkPage(page, 'vault-secrets');

  await page.getByRole('tab', { name: 'Credentials' }).click();
  await chooseFromMenu(page, 'Actions for deploy-key', 'Edit');
  await page.getByLabel('sudo asks for a password').check();
  await page.getByLabel('Sudo password').fill('for sudo only');
  await button(page, 'Save').click();
  await expect(page.getByRole('row', { name: /deploy-key/ })).toContainText(/Private key.*Sudo password/);
  await checkPage(page, 'vault-credentials');
  await chooseFromMenu(page, 'Actions for deploy-key', 'Delete');
  await button(page, 'Delete credential').click();
  await expect(page.getByText('is used by server "default/db-1"')).toBeVisible();
});

test('servers are imported into a new vault after a preview, and trusted together', async ({
  page,
  server,
}) => {
  await page.goto('/vault?tab=vaults');
  await button(page, 'Add vault').click();
  await field(page, 'Name').fill('staging');
  await button(page, 'Save').click();
  await expect(page.getByRole('link', { name: 'staging' })).toBeVisible();
  await sshd.register(server, { vault: 'staging', name: 'gate' });
  await expect(page.getByRole('row', { name: 'staging 1 1 0' })).toBeVisible();
  await checkPage(page, 'vault-vaults');
  await page.getByRole('link', { name: 'staging' }).click();

  await button(page, 'Import').click();
  const dialog = page.getByRole('dialog', { name: 'Import servers' });
  const inventory = new URL('../../server/test/vault/fixtures/inventory.json', import.meta.url);
  await chooseFile(page, () => button(dialog, 'Choose a file').click(), fileURLToPath(inventory));
  await expect(dialog.getByLabel('OpenSSH config')).toHaveValue(/_meta/);
  await screenshots(page, 'vault-import');
  await button(dialog, 'Preview').click();
  await expect(dialog).toContainText('4 to add, 0 already in the vault, 2 skipped');
  await checkPage(page, 'vault-import-preview');

  await button(dialog, 'Back').click();
  await dialog
    .getByLabel('OpenSSH config')
    .fill(
      `Host gate\nHost web-1\nHost web-2\nHost *\n HostName ${sshd.host}\n Port ${sshd.port}\n User ${sshd.username}\n Tag web\nHost web-2\n ProxyJump gate`,
    );
  await button(dialog, 'Preview').click();
  await button(dialog, 'Add 2 servers').click();
  await expect(page.getByText('Not pinned')).toHaveCount(2);
  await checkPage(page, 'vault-servers');

  await button(page, 'Test these 3').click();
  await expect(page.getByText('New key', { exact: true })).toHaveCount(2);
  await checkPage(page, 'vault-test-all');
  await button(page, 'Trust 2 new keys').click();
  await expect(page.getByText('Connected', { exact: true })).toHaveCount(3);
  await button(page, 'Done').click();

  await page.getByLabel('Tag').fill('web');
  await expect(page.getByRole('row')).toHaveCount(3);
  await chooseFromMenu(page, 'Actions for web-2', 'Edit');
  await page.getByLabel('Host key', { exact: true }).fill(`SHA256:${'A'.repeat(43)}`);
  await button(page, 'Save').click();
  await button(page, 'Test web-2').click();
  await expect(page.getByRole('alert')).toContainText('has changed');
  await screenshots(page, 'vault-changed-key');
});

test('the changed-key dialog keeps the focus, never on Trust, and closes with Escape', async ({
  page,
  server,
}) => {
  await sshd.register(server, { name: 'rebuilt', hostKey: `SHA256:${'A'.repeat(43)}` });
  await page.goto('/servers');
  const opener = button(page, 'Test rebuilt');
  const dialog = page.getByRole('dialog', { name: 'Test rebuilt' });
  async function expectEscapeToWork(text) {
    await expect(dialog).toContainText(text);
    await expect(dialog.and(page.locator(':focus-within'))).toBeVisible();
    await expect(button(dialog, 'Trust the new key').and(page.locator(':focus'))).toHaveCount(0);
    await page.keyboard.press('Escape');
    await expect(dialog).toBeHidden();
    await expect(opener).toBeFocused();
  }

  await opener.click();
  await expectEscapeToWork('has changed');
  await opener.click();
  await button(dialog, 'Test again').click();
  await expectEscapeToWork('has changed');
  await opener.click();
  await button(dialog, 'Trust the new key').click();
  await expectEscapeToWork('Connected');
});

test('a name that another vault has names the automations that it breaks, before it is imported or saved', async ({
  page,
  server,
}) => {
  for (const name of ['web-1', 'web-2']) {
    await sshd.register(server, { name });
    const nodes = [{ id: 's', kind: 'script', server: name, run: 'true' }];
    await createAutomation(server, { title: `Check ${name}`, workflow: { nodes } });
  }
  await server.graphql('mutation { createVault(name: "staging") { name } }');
  await page.goto('/servers?vault=staging');
  const question = page.getByRole('dialog', { name: 'This would break live automations' });

  await button(page, 'Import').first().click();
  await page.getByLabel('OpenSSH config').fill('Host web-1 web-1.test\nHost a\nHostName web-1');
  await button(page, 'Preview').click();
  await expect(page.getByText('The vault default has this name too')).toBeVisible();
  await screenshots(page, 'vault-import-shared');
  await button(page, 'Add 2 servers').click();
  await expect(question).toContainText('Check web-1');
  await screenshots(page, 'vault-import-breaks');
  await button(question, 'Go ahead anyway').click();
  await expect(page.getByText('Not pinned')).toHaveCount(2);

  await button(page, 'Add server').click();
  await field(page, 'Name').fill('web-2');
  await field(page, 'Host').fill(sshd.host);
  await field(page, 'Host key').fill(sshd.hostKey);
  await button(page, 'Save').click();
  await expect(question).toContainText('Check web-2');
  await button(question, 'Go ahead anyway').click();
  await expect(page.getByRole('row', { name: /web-2/ })).toBeVisible();
});
