import { MCP_TOKEN, startMcpServer } from '../../server/test/agents/helpers.ts';
import { call, MODEL_API_KEY } from '../../server/test/support/model-server.ts';
import { runToEnd } from '../../server/test/support/runs.ts';
import { SMTP_PASSWORD, startSmtpServer } from '../../server/test/support/smtp.ts';
import { expect, test } from './support/fixtures.ts';
import { button, chooseFromMenu, link } from './support/gestures.ts';
import { checkPage, expectAccessible, screenshots } from './support/looks.ts';

let mcp, smtp;

test.beforeAll(async () => {
  [mcp, smtp] = await Promise.all([startMcpServer(), startSmtpServer()]);
});
test.afterAll(() => Promise.all([mcp.close(), smtp.close()]));

const press = (scope, name) => button(scope, name).click();
const open = (page, name) => link(page, name).click();

async function fillDialog(page, fields) {
  const dialog = page.getByRole('dialog');
  for (const [label, value] of Object.entries(fields))
    await dialog.getByLabel(label, { exact: true }).fill(value);
  return dialog;
}

test('an admin adds a key, an MCP server, a skill and an agent, and the agent works', async ({
  page,
  server,
  model,
}) => {
  await page.goto('/settings/model-keys');
  await press(page, 'Add a key');
  await page.getByLabel('Provider').selectOption('Ollama');
  await expect(page.getByLabel('Base URL')).toHaveValue('http://localhost:11434/v1');
  let dialog = await fillDialog(page, {
    'Base URL': model.url,
    Model: 'local-model',
    'Context size': '16384',
    'API key': MODEL_API_KEY,
  });
  await dialog.getByLabel('Share it with the team').check();
  await screenshots(page, 'model-key-dialog');
  model.reply(call('confirm_connection', { word: 'ready' }), 'I cannot call tools.');
  await press(dialog, 'Save and test');
  await expect(
    page.getByText('Connected. The model reads a long request whole, and can call tools.'),
  ).toBeVisible();
  await chooseFromMenu(page, 'Actions for Ollama', 'Test connection');
  await expect(page.getByText('did not call the test tool')).toBeVisible();
  await checkPage(page, 'model-keys');

  await open(page, 'MCP servers');
  await press(page, 'Add a server');
  dialog = await fillDialog(page, { Name: 'tickets', URL: mcp.url, 'Bearer token': 'wrong' });
  await press(dialog, 'Connect');
  await expect(dialog.getByRole('alert')).toContainText('Check its token');
  await press(await fillDialog(page, { 'Bearer token': MCP_TOKEN }), 'Connect');
  await page.getByRole('switch', { name: 'Trust tickets__open' }).check();
  await checkPage(page, 'mcp');

  await open(page, 'Skills');
  await press(page, 'New skill');
  await press(
    await fillDialog(page, {
      Id: 'filing',
      Instructions: 'File one ticket for each fault.',
      'Event types': 'ticket.filed',
    }),
    'Save',
  );
  await expect(page.getByText('Emits 1 event')).toBeVisible();
  await checkPage(page, 'skills');

  await open(page, 'Agents');
  await press(page, 'New agent');
  dialog = await fillDialog(page, { Id: 'default' });
  await press(dialog, 'Save');
  await expect(dialog.getByText('exists already')).toBeVisible();
  await fillDialog(page, { Id: 'clerk', Name: 'Clerk', 'System prompt': 'You file tickets.' });
  await dialog.getByLabel('Model key').selectOption('Ollama');
  for (const name of ['tickets__open', 'run_script', 'filing']) await dialog.getByLabel(name).check();
  await screenshots(page, 'agent-drawer');
  await expectAccessible(page);
  await press(dialog, 'Save');
  await expect(page.getByRole('listitem').filter({ hasText: 'Clerk' })).toContainText('2 tools');
  await checkPage(page, 'agents');

  model.reply(call('tickets__open', { title: 'Disk full' }), 'Filed.');
  const run = await runToEnd(server, {
    nodes: [{ id: 'file', kind: 'agent', agent: 'clerk', prompt: 'Go.' }],
  });
  expect(run.output).toBe('Filed.');
  expect(mcp.calls).toEqual([{ title: 'Disk full' }]);
  expect(model.requests.at(-1).messages[0].content).toMatch(/You file tickets.*one ticket for each fault/s);

  await chooseFromMenu(page, 'Actions for Clerk', 'Edit');
  await press(await fillDialog(page, { Name: 'Night clerk' }), 'Save');
  await expect(page.getByRole('listitem').filter({ hasText: 'Night clerk' })).toContainText('2 tools');
});

test('an admin edits the allow list and sets up email', async ({ page, server }) => {
  await page.goto('/settings/allow-list');
  await page.getByLabel('Allowed hosts').fill('http://grafana/');
  await press(page, 'Save');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('is not a host');
  await page.getByLabel('Allowed hosts').fill('Grafana.internal, 10.20.0.0/16\n');
  await press(page, 'Save');
  await expect(page.getByLabel('Allowed hosts')).toHaveValue('grafana.internal\n10.20.0.0/16');
  expect((await server.graphql('{ allowList { hosts } }')).allowList.hosts).toHaveLength(2);
  await checkPage(page, 'allow-list');

  await open(page, 'Email');
  await press(page, 'Set up a mail server');
  const dialog = await fillDialog(page, {
    Host: '127.0.0.1',
    Port: String(smtp.port),
    'User name': 'watchbill',
    Password: SMTP_PASSWORD,
    From: 'watchbill@example.com',
  });
  await dialog.getByText('None', { exact: true }).click();
  await screenshots(page, 'email-dialog');
  await press(dialog, 'Save');
  await press(page, 'Send a test');
  await press(page.getByRole('dialog'), 'Send');
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(smtp.messages).toMatchObject([{ to: ['admin@example.com'] }]);
  await checkPage(page, 'email');
});
