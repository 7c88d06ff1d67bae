import pg from 'pg';
import { createAutomation, revise } from '../../server/test/support/automations.ts';
import { saveWorkflow } from '../../server/test/support/runs.ts';
import { editorOn, storedWorkflow } from './support/editor-page.ts';
import { becomeViewer, expect, test } from './support/fixtures.ts';
import { button, chooseFile, chooseFromMenu, field, link } from './support/gestures.ts';
import { expectAccessible, screenshots } from './support/looks.ts';

const save = (server, kind, input) =>
  server.graphql(`mutation ($input: ${kind}Input!) { save${kind}(input: $input) { id } }`, { input });
const backToList = (page) =>
  page.getByRole('navigation', { name: 'Breadcrumb' }).getByRole('link').first().click();
const drafts = (page) => page.getByRole('list', { name: 'Unsaved work' });
const setNode = (id) => `  - { id: ${id}, kind: tool, tool: set, args: { value: 1 } }\n`;

/** The page's next mutation reaches the server. Its reply is held until `letGo()`, and then delivered or lost. */
function holdNextReply(page, { lost }) {
  return page.evaluate((isLost) => {
    const { fetch } = window;
    const released = new Promise((resolve) => (window.letGo = resolve));
    window.fetch = async (url, options) => {
      if (!options.body.includes('mutation')) return fetch(url, options);
      window.fetch = fetch;
      const reply = await fetch(url, options);
      if (isLost) throw new TypeError('Failed to fetch');
      return released.then(() => reply);
    };
  }, lost);
}

async function settle(page, choice) {
  await button(page, 'Review').click();
  await button(page, choice).click();
}

test('a script keeps what is typed through a first save, a lost reply, a second tab and a deletion', async ({
  page,
  server,
  context,
}) => {
  const sourceOn = (tab) => field(tab, 'Script source');
  const stored = async (id) => (await server.graphql(`{ script(id: "${id}") { source } }`)).script?.source;
  const source = sourceOn(page);

  await test.step('typing goes on through the first save, and the next New is blank', async () => {
    await page.goto('/scripts/new');
    await field(page, 'Id').fill('first');
    await source.fill('one');
    await holdNextReply(page, { lost: false });
    await page.keyboard.press('Control+s');
    await page.keyboard.type(' two');
    await page.evaluate(() => window.letGo());
    await expect(page).toHaveURL('/scripts/first');
    await page.keyboard.type(' three');
    await expect(source).toHaveText('one two three');
    expect(await stored('first')).toBe('one');
    await backToList(page);
    await link(page, 'New script').click();
    await expect(field(page, 'Id')).toHaveValue('');
  });

  await test.step('a first save whose reply is lost can be sent again, even after a reload', async () => {
    await field(page, 'Id').fill('second');
    await source.fill('sent');
    await holdNextReply(page, { lost: true });
    await button(page, 'Save').click();
    await expect(page.getByText('The save got no reply')).toBeVisible();
    await source.fill('sent again');
    await page.reload();
    await button(page, 'Save').dblclick();
    await expect(page).toHaveURL('/scripts/second');
    expect(await stored('second')).toBe('sent again');
  });

  await test.step('each tab has its own draft, and the list has both', async () => {
    const other = await context.newPage();
    await other.goto('/scripts/first');
    await expect(other.getByText('unsaved changes from another tab')).toBeVisible();
    await sourceOn(other).fill('from the other tab');
    await other.reload();
    await expect(sourceOn(other)).toHaveText('from the other tab');
    await other.close();
    await backToList(page);
    await expect(drafts(page).getByRole('listitem')).toHaveCount(2);
    await screenshots(page, 'unsaved-list');
    await expectAccessible(page);
    await link(drafts(page), 'first').last().click();
    await expect(source).toHaveText('one two three');
  });

  await test.step('a script that was made anew is not overwritten', async () => {
    await server.graphql('mutation { deleteScript(id: "first") }');
    await save(server, 'Script', { id: 'first', source: 'made anew' });
    await expect(page.getByText('another script has its id')).toBeVisible();
    await button(page, 'Save').click();
    await screenshots(page, 'script-conflict');
    await settle(page, 'Take theirs');
    await expect(source).toHaveText('made anew');
    expect(await stored('first')).toBe('made anew');
  });
});

test('a workflow is imported, mended, switched about and restored with nothing lost', async ({
  page,
  server,
}) => {
  const editor = editorOn(page);
  const { keyboard } = page;
  const problems = page.getByRole('region', { name: 'Problems' });
  await server.graphql('mutation { createFolder(path: "ops") { path } }');
  await save(server, 'Script', { id: 'gone', source: 'true' });
  await save(server, 'Server', { name: 'web-1', host: '127.0.0.1' });

  await test.step('a broken import is listed, and its YAML stays open once it parses', async () => {
    await page.goto('/workflows?folder=ops');
    const buffer = Buffer.from(
      `id: loop\nname: Loop\nnodes:\n${setNode('a')}${setNode('b')}edges: [{ from: a, to: b }, { from: b, to: a }`,
    );
    await chooseFile(page, () => button(page, 'Import').click(), {
      name: 'loop.yaml',
      mimeType: 'text/yaml',
      buffer,
    });
    await expect(editor.yaml).toBeVisible();
    await backToList(page);
    await drafts(page).getByRole('link').click();
    await editor.yaml.click();
    await keyboard.press('Control+End');
    await keyboard.type('] # mended');
    await expect(editor.yaml).toContainText('to: a }] # mended');
    await expect(page.locator('.x6-edge.is-faulty')).toHaveCount(2);
    await button(problems, '2 problems').click();
    await screenshots(page, 'editor-cycle');
    await problems.getByRole('button', { name: /edges\[1\]/ }).click();
    await editor.canvas.press('Delete');
    await page.getByRole('tab', { name: 'Canvas' }).click();
    await editor.field('Name').fill('Проверка');
    await button(page, 'Save').click();
    await expect(page).toHaveURL(/workflows\/workflow-\w+$/);
    expect((await storedWorkflow(server, page.url().split('/').pop())).folder).toBe('ops');
  });

  const job = (what) =>
    `id: job\nname: Job\nfolder: ops\nnodes:\n  - id: step\n    kind: script\n    # What runs\n    ${what}\n    server: web-1\n${setNode('say')}`;
  await saveWorkflow(server, job('script: gone'));
  await saveWorkflow(server, job('run: uptime'));

  await test.step('another way to run, or another tool, and back', async () => {
    await page.goto('/workflows/job');
    await editor.card('step').click();
    await page.getByText('From the library').click();
    await editor.card('say').click();
    await editor.pick('Tool', 'sleep');
    await editor.pick('Tool', 'set');
    await editor.card('step').click();
    await page.getByText('Write it here').click();
    await expect(editor.field('Source')).toHaveText('uptime');
    await editor.card('say').click();
    await expect(editor.field('Value')).toHaveText('1');
    await expect(page.getByText('Unsaved changes')).toBeHidden();
  });

  await test.step('a restore keeps the present folder, and lists what stops it', async () => {
    await server.graphql(
      'mutation { deleteScript(id: "gone") moveFolder(from: "ops", to: "team") { path } }',
    );
    await expect(page.getByText('Version 3')).toBeVisible();
    await page.getByRole('tab', { name: 'History' }).click();
    await page.getByRole('button', { name: /^Version 1/ }).click();
    await button(page, 'Restore version 1').click();
    await expect(problems).toContainText('There is no script "gone"');
    await screenshots(page, 'editor-failed-restore');
    await save(server, 'Script', { id: 'gone', source: 'true' });
    await button(page, 'Save').click();
    await expect(page.getByText('Version 4')).toBeVisible();
    expect((await storedWorkflow(server, 'job')).document).toBe(job('script: gone').replace('ops', 'team'));
  });
});

test('forms ask before they discard, and merge with a save that came first', async ({ page, server }) => {
  const form = page.getByRole('dialog').first();

  await test.step('an agent', async () => {
    await save(server, 'Agent', { id: 'clerk', systemPrompt: 'Old.', tools: ['read_file', 'write_file'] });
    await page.goto('/settings/agents');
    await button(page, 'clerk').click();
    await field(form, 'System prompt').fill('New.');
    await page.keyboard.press('Escape');
    await expect(button(form, 'Keep editing')).toBeFocused();
    await screenshots(page, 'dialog-discard');
    await page.keyboard.press('Escape');
    await expect(field(form, 'System prompt')).toBeFocused();
    await save(server, 'Agent', { id: 'clerk', systemPrompt: 'Old.', tools: ['read_file'] });
    await button(form, 'Save').click();
    await expect(form.getByText('Someone saved this')).toBeVisible();
    await screenshots(page, 'agent-conflict');
    await button(page, 'Review').click();
    await screenshots(page, 'agent-review');
    await expectAccessible(page);
    await button(page, 'Keep both').click();
    await button(form, 'Save').click();
    await expect(form).toBeHidden();
    expect((await server.graphql('{ agent(id: "clerk") { systemPrompt tools } }')).agent).toEqual({
      systemPrompt: 'New.',
      tools: ['read_file'],
    });
  });

  await test.step('a new skill whose reply is lost', async () => {
    await link(page, 'Skills').click();
    await button(page, 'New skill').click();
    await field(form, 'Name').fill('磁盘检查');
    await field(form, 'Instructions').fill('Look first.');
    await holdNextReply(page, { lost: true });
    await button(form, 'Save').click();
    await expect(form.getByRole('alert')).toBeVisible();
    await button(form, 'Save').click();
    await expect(form).toBeHidden();
    await expect(page.getByRole('list', { name: 'Skills' }).getByRole('listitem')).toHaveCount(1);
  });

  await test.step('a secret, which no comparison shows, and then a deleted one', async () => {
    await save(server, 'Secret', { name: 'token', value: 'the first value' });
    await page.goto('/vault?tab=secrets');
    await chooseFromMenu(page, 'Actions for token', 'Edit');
    await form.getByLabel('New value').fill('my own value');
    await save(server, 'Secret', { name: 'token', value: 'their value' });
    await button(form, 'Save').click();
    await button(page, 'Review').click();
    await expect(button(page, 'Keep both')).toBeDisabled();
    await expect(page.getByRole('group', { name: 'Changes' })).toContainText('+Value: (a new value)');
    await button(page, 'Keep mine').click();
    await server.graphql('mutation { deleteSecret(name: "token") }');
    await button(form, 'Save').click();
    await expect(form.getByText('This was deleted')).toBeVisible();
    await button(form, 'Save').click();
    await expect(form).toBeHidden();
    await expect(button(page, 'Actions for token')).toBeVisible();
  });

  await test.step('an automation and its inputs', async () => {
    const workflow = { nodes: ['mine', 'theirs'].map((id) => ({ id, kind: 'input' })) };
    const id = await createAutomation(server, { workflow, inputs: { mine: 'a', theirs: 'b' } });
    await page.goto(`/automations/${id}/edit`);
    await field(page, 'mine').fill('typed');
    await revise(server, id, { inputs: { mine: 'a', theirs: 'saved' } });
    await button(page, 'Save').click();
    await settle(page, 'Keep both');
    await expect(field(page, 'theirs')).toHaveValue('saved');
    await button(page, 'Save').click();
    await expect(page).toHaveURL(`/automations/${id}`);
    expect((await server.graphql(`{ automation(id: "${id}") { inputs } }`)).automation.inputs).toEqual({
      mine: 'typed',
      theirs: 'saved',
    });
  });

  await test.step('a link inside a dialog', async () => {
    await page.goto('/settings/channels');
    await button(page, 'Add a channel').click();
    await field(form, 'Name').fill('On Call');
    await form.getByText('Email', { exact: true }).click();
    // Playwright answers the browser's question with Cancel.
    await link(form, 'Email').click();
    await field(form, 'Recipients').fill('ops@example.com');
    await button(form, 'Save').click();
    await expect(button(page, 'More for On Call')).toBeVisible();
  });

  await test.step('a setting', async () => {
    const hosts = field(page, 'Allowed hosts');
    const allow = (list) =>
      server.graphql(`mutation { saveAllowList(hosts: ${JSON.stringify(list)}) { etag } }`);
    await page.goto('/settings/allow-list');
    await allow(['a.example', 'b.example']);
    await expect(hosts).toHaveValue('a.example\nb.example');
    await hosts.fill('a.example\nb.example\nc.example');
    await allow(['b.example']);
    await button(page, 'Save').click();
    await settle(page, 'Keep both');
    await button(page, 'Save').click();
    await expect(button(page, 'Save')).toBeDisabled();
    await expect
      .poll(() => server.graphql('{ allowList { hosts } }'))
      .toEqual({ allowList: { hosts: ['b.example', 'c.example'] } });
  });
});

test('pickers reach past 500, and a viewer can read an agent and a skill', async ({ page, server, me }) => {
  const database = new pg.Client(server.databaseUrl);
  await database.connect();
  await database.query(`
    CREATE TEMPORARY VIEW names AS SELECT 'n' || generate_series(1000, 1509) AS id;
    INSERT INTO agent (id, name, system_prompt) SELECT id, id, '' FROM names;
    INSERT INTO skill (id, name, instructions) SELECT id, id, 'Do ' || id FROM names;
    INSERT INTO vault SELECT id FROM names`);
  await database.end();
  await save(server, 'Script', { id: 'any', source: 'true' });
  await page.goto('/scripts/any?run=new');
  await page.getByLabel('Vault', { exact: true }).selectOption('n1509');
  await page.goto('/workflows/new');
  await button(page, 'Add a node').click();
  await page.getByRole('combobox').fill('n1509');
  await expect(page.getByRole('option', { name: /n1509/ })).toBeVisible();
  await page.goto('/launch?mode=automate');
  await page.getByText('Only a prompt', { exact: true }).click();
  await page.getByLabel('Agent', { exact: true }).selectOption('n1509');

  await page.goto('about:blank');
  await becomeViewer(server, me);
  await page.goto('/settings/agents');
  await button(page, 'Default').click();
  const sheet = page.getByRole('dialog');
  await expect(sheet.getByRole('group', { name: 'Tools' })).toContainText('write_file');
  await expect(button(sheet, 'Save')).toBeHidden();
  await screenshots(page, 'agent-viewer');
  await page.goto('/settings/skills');
  await button(page, 'n1000').click();
  await expect(field(sheet, 'Instructions')).toHaveValue('Do n1000');
  await expect(field(sheet, 'Instructions')).not.toBeEditable();
});
