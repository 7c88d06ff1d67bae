// The vault's and the settings' forms under double clicks, a second writer, a reload and a lost reply.
import { agentWorkflow, MCP_TOKEN, saveAgent, startMcpServer } from '../../server/test/agents/helpers.ts';
import { createAutomation } from '../../server/test/support/automations.ts';
import { ADMIN, expect, test } from './support/fixtures.ts';
import { button, chooseFromMenu, field } from './support/gestures.ts';
import { checkPage } from './support/looks.ts';
import { loseReplyTo } from './support/outages.ts';

async function saveTwiceAfterLostReply(page, mutation, label = 'Save') {
  const dialog = page.getByRole('dialog').last();
  await loseReplyTo(page, mutation);
  await button(dialog, label).dblclick();
  await expect(dialog).toContainText('may or may not have been done');
  await dialog.getByRole('textbox').last().press('Enter');
}

test('a server survives a lost reply, a reload and a second writer', async ({ page, server }) => {
  const stored = async () =>
    (await server.graphql('{ server(vault: "default", name: "db-1") { host tags } }')).server;
  await page.goto('/servers');
  await button(page, 'Add a server').dblclick();
  await expect(page.getByRole('dialog')).toHaveCount(1);
  await field(page, 'Name').fill('db-1');
  await field(page, 'Host').fill('127.0.0.1');
  await page.getByLabel('Port').fill('1');

  const asked = page.waitForEvent('dialog');
  await page.evaluate(() => void setTimeout(() => location.reload()));
  await (await asked).dismiss();
  await saveTwiceAfterLostReply(page, 'SaveServer', 'Save and test');
  await button(page.getByRole('dialog', { name: 'Test db-1' }), 'Close')
    .first()
    .click();

  await chooseFromMenu(page, 'Actions for db-1', 'Edit');
  await field(page, 'Tags').fill('db');
  await server.graphql('mutation { saveServer(input: { name: "db-1", host: "127.0.0.2" }) { id } }');
  await field(page, 'Tags').press('Enter');
  await button(page, 'Review').click();
  await checkPage(page, 'server-conflict');
  await button(page, 'Keep both').click();
  await field(page, 'Tags').press('Enter');
  await expect.poll(stored).toEqual({ host: '127.0.0.2', tags: ['db'] });
});

test('a vault and a credential are made once, and a dialog takes no typing while it saves', async ({
  page,
}) => {
  await page.goto('/vault?tab=vaults');
  await button(page, 'Add vault').click();
  await field(page, 'Name').fill('staging');
  const reply = Promise.withResolvers();
  await page.route('**/graphql', (route) => reply.promise.then(() => route.fallback()));
  await field(page, 'Name').press('Enter');
  await page.keyboard.type('-two');
  await expect(field(page, 'Name')).toHaveValue('staging');
  reply.resolve();
  await expect(page.getByRole('link', { name: 'staging' })).toHaveCount(1);

  await page.getByRole('tab', { name: 'Credentials' }).click();
  await button(page, 'Add credential').first().click();
  await field(page, 'Name').fill('deploy');
  await field(page, 'User name').fill('root');
  await page.getByRole('dialog').getByText('Password', { exact: true }).first().click();
  await page.locator('input[type=password]').first().fill('a password');
  await saveTwiceAfterLostReply(page, 'SaveCredential');
  await expect(page.getByRole('dialog')).toContainText('perhaps by your own last try');
  await expect(page.locator('input[type=password]').first()).toHaveValue('a password');
});

test('refreshing an MCP server first names the automations that it would break', async ({ page, server }) => {
  const mcp = await startMcpServer();
  mcp.extraTools.push('close');
  await server.graphql('mutation ($input: McpServerInput!) { saveMcpServer(input: $input) { name } }', {
    input: { name: 'tickets', url: mcp.url, apiKey: MCP_TOKEN },
  });
  await saveAgent(server, { id: 'closer', tools: ['tickets__close'] });
  await createAutomation(server, { title: 'Close old tickets', workflow: agentWorkflow('closer') });
  mcp.extraTools.length = 0;

  await page.goto('/settings/mcp');
  await chooseFromMenu(page, 'Actions for tickets', 'Refresh tools');
  await expect(page.getByRole('dialog')).toContainText('Close old tickets: The tool tickets__close is gone.');
  await checkPage(page, 'mcp-would-break');
  await button(page, 'Go ahead anyway').click();
  await expect(page.getByText('tickets__close')).toHaveCount(0);
  mcp.close();
});

test("a channel's signing secret is seen to be set, and can be removed", async ({ page, server }) => {
  await server.graphql(`mutation {
    saveChannel(input: { id: "On Call", kind: WEBHOOK, url: "http://127.0.0.1:1/", secret: "signing" }) { id }
  }`);
  await page.goto('/settings/channels');
  await expect(page.getByText('Signed', { exact: true })).toBeVisible();
  await chooseFromMenu(page, 'More for On Call', 'Edit');
  await page.getByLabel('Remove the signing secret').check();
  await checkPage(page, 'channel-secret');
  await button(page, 'Save').click();
  await expect(page.getByText('Signed', { exact: true })).toHaveCount(0);
});

test('signing in can be repeated after a lost reply', async ({ page, context }) => {
  await context.clearCookies();
  await page.goto('/');
  await page.getByLabel('Email').fill(ADMIN.email);
  await page.getByLabel('Password').fill(ADMIN.password);
  await loseReplyTo(page, 'SignIn');
  await button(page, 'Sign in').dblclick();
  await expect(page.getByRole('alert')).toContainText('cannot be reached');
  await page.getByLabel('Password').press('Enter');
  await expect(page.getByRole('navigation').first()).toBeVisible();
});
