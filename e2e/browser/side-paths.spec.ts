import { readFileSync } from 'node:fs';
import { automationWhen, createAutomation, runNow, SLOW } from '../../server/test/support/automations.ts';
import { call } from '../../server/test/support/model-server.ts';
import { saveWorkflow } from '../../server/test/support/runs.ts';
import { editorOn, storedWorkflow } from './support/editor-page.ts';
import { becomeViewer, expect, test } from './support/fixtures.ts';
import { button, chooseFile, chooseFromMenu } from './support/gestures.ts';
import { checkPage, screenshots } from './support/looks.ts';

const GREET = `id: greet
name: Greet
nodes:
  - { id: say, kind: tool, tool: set, args: { value: hello } }
`;

const TRIAGE = {
  id: 'triage',
  name: 'Triage',
  nodes: [
    { id: 'look', kind: 'agent', agent: 'asker', prompt: 'Which disk is full?' },
    { id: 'gate', kind: 'interrupt', approval: true, message: 'Clean it up?' },
  ],
  edges: [{ from: 'look', to: 'gate' }],
};

test('waits, re-runs, events and threads, and what a viewer sees of a run', async ({
  page,
  server,
  me,
  model,
}) => {
  await model.saveKey(server, { shared: true });
  await server.graphql(
    'mutation { saveAgent(input: { id: "asker", tools: ["ask_user", "host_stats"] }) { id } }',
  );
  const heading = page.getByRole('heading', { level: 1 });
  const inspector = page.getByRole('complementary', { name: 'Node' });
  const gate = page.getByRole('group', { name: 'Approval needed: gate' });

  await test.step('a tool call is approved, a question answered and an interrupt rejected', async () => {
    const usage = { prompt_tokens: 1200, completion_tokens: 34 };
    model.reply(call('host_stats'), call('ask_user', { question: 'Which server?' }), {
      content: 'It is /var.',
      usage,
    });
    const id = await createAutomation(server, { workflow: TRIAGE, toolApproval: 'ASK' });
    await runNow(server, id);
    const { occurrences } = await automationWhen(server, id, ({ waiting }) => waiting);
    await page.goto(`/runs/${occurrences[0].runs[0].id}?node=look`);

    const approval = page.getByRole('group', { name: /^Tool approval/ });
    await expect(approval).toContainText('Allow the call to host_stats?');
    await expect(page.getByRole('application')).toHaveAttribute('aria-busy', 'false');
    await checkPage(page, 'wait-tool-approval');
    await button(approval, 'Approve').click();
    const question = page.getByRole('group', { name: /^Question/ });
    await expect(button(question, 'Answer')).toBeDisabled();
    await question.getByLabel('Your answer').fill('db-1');
    await screenshots(page, 'wait-question');
    await button(question, 'Answer').click();
    await button(gate, 'Reject').click();
    await expect(page.getByRole('alert')).toContainText('gate: Rejected by Admin.');
    expect(model.requests.at(-1).messages.at(-1).content).toContain('db-1');
    await expect(inspector).toContainText(/Tokens1,\d{3} in, \d+ out/);
  });

  await test.step('a kept node shows its log, and a plain re-run keeps nothing', async () => {
    await button(page, 'Re-run from failure').click();
    await button(page, 'Start run').click();
    await expect(gate).toBeVisible();
    await page.locator('[data-node-id="look"]').click();
    await expect(inspector).toContainText('An earlier run');
    await expect(inspector.locator('samp').last()).toContainText('It is /var.');
    await screenshots(page, 'kept-node');
    await button(inspector, 'Open the full log').click();
    await expect(page.getByLabel('Search the log')).toBeVisible();
    await expect(page.locator('samp').last()).toContainText('It is /var.');
    await button(gate, 'Approve').click();

    model.reply('It is /tmp now.');
    await button(page, 'Re-run').click();
    await button(page, 'Start run').click();
    await expect(gate).toBeVisible();
    expect(model.requests).toHaveLength(4);
  });
  const waitingRun = page.url();

  await test.step('an event that comes during a run is listed as suppressed', async () => {
    const id = await createAutomation(server, { workflow: SLOW, trigger: { event: { type: 'disk.full' } } });
    await page.goto(`/automations/${id}?tab=details`);
    await page.getByLabel('Payload').fill('{host');
    await button(page, 'Emit event').click();
    await expect(page.getByText('Enter JSON')).toBeVisible();
    await page.getByLabel('Payload').fill('{"host": "db-1"}');
    await button(page, 'Emit event').click();
    const { occurrences } = await automationWhen(server, id, ({ waiting }) => waiting);
    expect(occurrences[0].payload).toEqual({ host: 'db-1' });
    await button(page, 'Emit event').click();
    await screenshots(page, 'emit-event');
    await page.getByRole('tab', { name: 'Suppressed' }).click();
    await expect(page.getByRole('list', { name: 'Suppressed' })).toContainText('It came during a run');
    await screenshots(page, 'suppressed');
  });

  await test.step('the secure form is cancelled, and the thread renamed', async () => {
    await model.saveKey(me, { name: 'mine' });
    await saveWorkflow(server, `${GREET}  - { id: token, kind: input, type: password }\n`);
    model.reply(call('run_workflow', { workflow_id: 'greet' }), 'Type the token below.');
    await page.goto('/chat');
    await page.getByRole('radio', { name: 'Execution' }).check();
    await page.getByRole('textbox', { name: 'Message' }).fill('Run greet.');
    await button(page, 'Send').click();
    const form = page.getByRole('form', { name: 'Secure form' });
    await button(form, 'Cancel').click();
    await expect(form).toBeHidden();
    await expect(page.getByText('You cancelled the secure form.')).toBeVisible();
    await chooseFromMenu(page, 'Thread actions', 'Rename');
    await page.getByLabel('Title').fill('Greetings');
    await page.keyboard.press('Enter');
    await expect(heading).toHaveText('Greetings');
    await expect(page.getByRole('link', { name: /^Greetings/ })).toBeVisible();
    await screenshots(page, 'secure-form-cancelled');
    const { runs } = await server.graphql('{ runs(workflowId: "greet") { nodes { id } } }');
    expect(runs.nodes).toEqual([]);
  });

  await test.step('a viewer reads a waiting run and can do nothing to it', async () => {
    await page.context().clearCookies();
    await becomeViewer(server, me);
    await page.goto(`${waitingRun}?node=look`);
    await expect(gate).toContainText("This needs the right to run in this run's folder.");
    await expect(inspector.locator('samp').last()).toContainText('It is /tmp now.');
    await expect(page.getByRole('button', { name: /Approve|Reject|Cancel run|Re-run/ })).toHaveCount(0);
    await screenshots(page, 'run-as-viewer');
  });
});

test('conflicts, copies, automation defaults and script files', async ({ page, server }) => {
  await saveWorkflow(server, GREET);
  const editor = editorOn(page);
  const stored = async (id) => (await storedWorkflow(server, id))?.graph;
  await page.goto('/workflows/greet');

  await test.step('of two changes to one line, either can be kept', async () => {
    for (const [choice, name] of [
      ['Take theirs', 'Theirs'],
      ['Keep mine', 'Mine'],
    ]) {
      await editor.field('Name').fill('Mine');
      await saveWorkflow(
        server,
        GREET.replace('Greet', choice === 'Take theirs' ? 'Theirs' : 'Theirs again'),
      );
      await button(page, 'Review').click();
      await expect(button(page, 'Keep both')).toBeDisabled();
      await screenshots(page, 'conflict');
      await button(page, choice).click();
      await expect(editor.field('Name')).toHaveValue(name);
    }
    await button(page, 'Save').click();
    await expect.poll(() => stored('greet')).toMatchObject({ name: 'Mine' });
  });

  await test.step('another id is saved as a new workflow', async () => {
    await page.getByRole('tab', { name: 'YAML' }).click();
    await editor.yaml.fill(GREET.replace('greet', 'wave').replace('Greet', 'Wave'));
    await button(page, 'Save as new').click();
    await expect(page).toHaveURL('/workflows/wave?view=yaml');
    await expect(page.getByText('Version 1')).toBeVisible();
    expect(await storedWorkflow(server, 'greet')).toMatchObject({ version: 4 });
  });

  await test.step('a duplicate gets defaults, which prefill its automations alone', async () => {
    await chooseFromMenu(page, 'More actions', 'Duplicate');
    await expect(editor.field('Id')).toHaveValue('wave-2');
    await page.getByText('Automation defaults').click();
    await button(page, 'Set advanced defaults').click();
    const limit = page.getByLabel('Stop after this many runs');
    await limit.fill('7');
    await page.getByLabel('Attempts').fill('1');
    await screenshots(page, 'advanced-defaults');
    await button(page, 'Apply').click();
    await expect(page.getByText('Max runs · Retry')).toBeVisible();
    await screenshots(page, 'defaults-set');
    await button(page, 'Automate').click();
    await expect(limit).toHaveValue('7');
    expect((await stored('wave-2')).automationDefaults).toEqual({
      maxRuns: 7,
      retry: { attempts: 1, delay: '30s', maxDelay: '10m' },
    });
    await page.getByRole('combobox', { name: 'Workflow', exact: true }).selectOption('greet');
    await expect(limit).toHaveValue('');
  });

  await test.step('the editor names the automation that an edit breaks', async () => {
    await createAutomation(server, {
      title: 'Nightly',
      workflowId: 'greet',
      trigger: { event: { type: 'night' } },
    });
    await page.goto('/workflows/greet?view=yaml');
    await editor.yaml.fill(`${GREET}  - { id: host, kind: input }\n`);
    await button(page, 'Save').click();
    await expect(page.getByText('Version 5')).toBeVisible();
    await expect(page.getByText('Nightly needs an edit')).toContainText('host');
    await screenshots(page, 'editor-broken-automation');
  });

  await test.step("an automation pinned to the earlier version is asked for that version's inputs", async () => {
    await saveWorkflow(server, `${GREET}  - { id: port, kind: input }\n`);
    const id = await createAutomation(server, { workflowId: 'greet', workflowVersion: 5 });
    await page.goto(`/automations/${id}`);
    await button(page, 'Run now').click();
    await page.getByLabel('host').fill('db-1');
    await button(page.getByRole('dialog'), 'Run now').click();
    await expect(page.getByRole('listitem', { name: 'Occurrence 1' })).toContainText('Succeeded');
  });

  await test.step('a script is imported, exported and deleted', async () => {
    await page.goto('/scripts/new');
    await page.getByLabel('Language').selectOption('sh');
    const buffer = Buffer.from('\uFEFFecho one\r\necho two\r\n');
    await chooseFile(page, () => chooseFromMenu(page, 'More actions', 'Import a file'), {
      name: 'rotate logs.sh',
      mimeType: 'text/plain',
      buffer,
    });
    await expect(page.getByLabel('Id', { exact: true })).toHaveValue('rotate-logs');
    await button(page, 'Save').click();
    await expect(page).toHaveURL('/scripts/rotate-logs');
    await expect(page.getByText('Version 1')).toBeVisible();
    await expect(page.getByLabel('Language')).toHaveValue('sh');

    const downloading = page.waitForEvent('download');
    await chooseFromMenu(page, 'More actions', 'Export');
    const download = await downloading;
    expect(download.suggestedFilename()).toBe('rotate-logs.sh');
    expect(readFileSync(await download.path(), 'utf8')).toBe('echo one\necho two\n');

    await chooseFromMenu(page, 'More actions', 'Delete');
    await button(page, 'Delete script').click();
    await expect(page.getByText('No scripts yet')).toBeVisible();
  });
});
