import { readFile, writeFile } from 'node:fs/promises';
import { addSshServer } from '../../server/test/support/sshd.ts';
import { editorOn, saveWorkflow, storedWorkflow } from './editor-page.ts';
import { expect, test } from './support/fixtures.ts';
import { checkPage, screenshots } from './support/looks.ts';

const HELLO =
  '# Keep me\nid: hello\nname: Hello\nnodes:\n  - { id: say, kind: tool, tool: set, args: { value: hi } }\n';

async function choose(page, menu, item) {
  await page.getByRole('button', { name: menu, exact: true }).click();
  await page.getByRole('menuitem', { name: item }).click();
}

test('workflows are imported, filed, exported and deleted', async ({ page, server }) => {
  const dialog = page.getByRole('dialog');
  await page.goto('/workflows');
  await expect(page.getByText('No workflows yet')).toBeVisible();

  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Import' }).click();
  const fromWindows = Buffer.from(`\uFEFF${HELLO.replaceAll('\n', '\r\n')}`);
  await (await chooser).setFiles({ name: 'hello.yaml', mimeType: 'text/yaml', buffer: fromWindows });
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page).toHaveURL('/workflows/hello');
  const download = page.waitForEvent('download');
  await choose(page, 'More actions', 'Export');
  expect(await readFile(await (await download).path(), 'utf8')).toBe(HELLO);

  await page.getByRole('navigation', { name: 'Breadcrumb' }).getByRole('link').click();
  for (const name of ['ops', 'daily']) {
    await page.getByRole('button', { name: 'New folder' }).click();
    await dialog.getByLabel('Name').fill(name);
    await dialog.getByRole('button', { name: 'Create' }).click();
    await expect(page.getByRole('link', { name, exact: true })).toBeVisible();
  }
  await checkPage(page, 'workflows');
  for (const [menu, folder] of [
    ['Actions for Hello', 'daily'],
    ['Actions for the folder daily', 'ops'],
  ]) {
    await choose(page, menu, 'Move');
    await dialog.getByLabel('To the folder').selectOption(folder);
    await dialog.getByRole('button', { name: 'Move' }).click();
    await expect(page.getByRole('button', { name: menu })).toBeHidden();
  }
  await choose(page, 'Actions for the folder ops', 'Rename');
  await dialog.getByLabel('Name').fill('team');
  await dialog.getByRole('button', { name: 'Rename' }).click();
  await page.getByRole('link', { name: 'team', exact: true }).click();
  await page.getByRole('link', { name: 'daily', exact: true }).click();
  expect((await storedWorkflow(server, 'hello')).folder).toBe('team/daily');

  await choose(page, 'Actions for Hello', 'Delete');
  await page.getByRole('button', { name: 'Delete workflow' }).click();
  await expect(page.getByText('No workflows in this folder')).toBeVisible();
});

test('an example opens with what it still needs', async ({ page }) => {
  await page.goto('/workflows/new?example=rolling-patch');
  await expect(page.getByText('This example runs a second workflow')).toBeVisible();
  await page.goto('/workflows/new?example=disk-check');
  await editorOn(page).card('usage').click();
  await expect(editorOn(page).field('Server')).toHaveAttribute('aria-invalid', 'true');
  await screenshots(page, 'editor-example');
});

test('a script is written, run with a live terminal, and restored', async ({ page, server }) => {
  const sshd = await addSshServer(server, { name: 'db-1' });
  try {
    const source = page.getByRole('textbox', { name: 'Script source' });
    await page.goto('/scripts');
    await page.getByRole('link', { name: 'New script' }).click();
    await page.getByLabel('Id', { exact: true }).fill('greet');
    await source.fill('echo "hello $WHO"\nuntil [ -e go ]; do sleep 0.1; done\necho finished-$((1 + 1))\n');
    await expect(source.locator('.token-keyword').first()).toBeVisible();
    await page.getByRole('button', { name: 'Run…' }).click();

    const panel = page.getByRole('region', { name: 'Run the script' });
    await panel.getByLabel('Server').selectOption('db-1');
    await panel.locator('summary').click();
    await panel.getByLabel('Environment').fill('WHO=ann');
    await panel.getByRole('button', { name: 'Run', exact: true }).click();
    await expect(panel.getByText('hello ann')).toBeVisible();
    await checkPage(page, 'script');
    await expect(panel.getByText('finished-2')).toBeHidden();
    await writeFile(`${sshd.home}/go`, '');
    await expect(panel.getByText('finished-2')).toBeVisible();

    await source.fill('uptime\n');
    await page.keyboard.press('Control+s');
    await expect(page.getByText('Version 2')).toBeVisible();
    await page.getByRole('tab', { name: 'History' }).click();
    await page.getByRole('button', { name: /^Version 1/ }).click();
    await page.getByRole('button', { name: 'Restore version 1' }).click();
    await expect(page.getByRole('button', { name: /^Version 3/ })).toBeVisible();
    expect((await server.graphql('{ script(id: "greet") { source } }')).script.source).toContain(
      'hello $WHO',
    );
    await page.getByRole('navigation', { name: 'Breadcrumb' }).getByRole('link').click();
    await expect(page.getByRole('link', { name: 'greet', exact: true })).toBeVisible();
    await checkPage(page, 'scripts');
  } finally {
    await sshd.close();
  }
});

test.describe('a viewer', () => {
  test.use({ signedIn: false });

  test('can look at a workflow and change nothing', async ({ page, server }) => {
    await saveWorkflow(server, HELLO);
    const { invitePerson } = await server.graphql(
      'mutation { invitePerson(email: "viewer@example.com", role: VIEWER) { path } }',
    );
    const query = `mutation ($token: String!) { acceptInvitation(token: $token, name: "Viewer", password: "a long test password") { id } }`;
    await page.request.post('/graphql', {
      data: { query, variables: { token: /token=(.+)/.exec(invitePerson.path)[1] } },
      headers: { origin: server.url },
    });

    const editor = editorOn(page);
    await page.goto('/workflows/hello');
    await editor.card('say').click();
    await expect(editor.field('Tool')).toBeDisabled();
    await page.keyboard.press('Delete');
    await expect(page.getByRole('button', { name: /^(Save|Run|Add script)$/ })).toHaveCount(0);
    await page.getByRole('tab', { name: 'YAML' }).click();
    await editor.yaml.press('x');
    await expect(editor.card('say')).toBeVisible();
    await expect(page.getByText('Unsaved changes')).toBeHidden();
  });
});
