import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { call, chunk } from '../../server/test/support/model-server.ts';
import { runToEnd, saveWorkflow } from '../../server/test/support/runs.ts';
import { expect, test } from './support/fixtures.ts';
import { chooseFromMenu } from './support/gestures.ts';
import { checkPage, screenshots } from './support/looks.ts';

const PASSWORD = 'tr0ub4dor-and-3-horses';

const RELEASE = `id: release
name: Release the shop
nodes:
  - { id: version, kind: input, label: Version, default: "2.4.1" }
  - { id: token, kind: input, type: password, label: Registry token }
  - id: build
    kind: script
    server: web-1
    env: { VERSION: "{{ inputs.version }}" }
    run: |
      echo built >> builds
      echo "shop-$VERSION.tar"
  - id: deploy
    kind: script
    server: web-1
    script: deploy-shop
    env: { TOKEN: "{{ inputs.token }}", ARTIFACT: "{{ nodes.build.output }}" }
edges:
  - { from: build, to: deploy }
`;

const DEPLOY = `echo "signing in with $TOKEN"
until [ -e go ]; do sleep 0.05; done
printf %s "$TOKEN" > releases/token
echo "deployed $ARTIFACT"
`;

async function send(page, text) {
  const box = page.getByRole('textbox', { name: 'Message' });
  if (text) await box.fill(text);
  await page.getByRole('button', { name: 'Send' }).click();
}

const lastResult = ({ messages }) => JSON.parse(messages.at(-1).content);

test('preview, run securely, fail, diagnose, fix and re-run, with the password in no model request', async ({
  page,
  server,
  model,
  me,
  sshd,
}) => {
  await model.saveKey(me);
  await server.graphql(`mutation ($input: ScriptInput!) { saveScript(input: $input) { id } }`, {
    input: { id: 'deploy-shop', source: DEPLOY },
  });
  await saveWorkflow(server, RELEASE);
  await page.setViewportSize({ width: 1440, height: 900 });
  const messages = page.getByRole('log', { name: 'Transcript' });
  const form = page.getByRole('form', { name: 'Secure form' });
  const panel = page.getByRole('complementary', { name: 'Run Panel' });
  const runSecurely = async () => {
    await form.getByLabel('Registry token').fill(PASSWORD);
    await form.getByRole('button', { name: 'Run securely' }).click();
    await expect(form).toBeHidden();
  };

  await page.goto('/chat');
  await page.getByRole('radio', { name: 'Execution' }).check();
  await screenshots(page, 'chat-new');
  model.reply(
    call('preview_workflow', { workflow_id: 'release' }),
    'This builds on **web-1**, then deploys there.',
  );
  await send(page, 'I want to release the shop.');
  await expect(messages).toContainText('then deploys there');
  await messages.getByRole('button', { name: 'Run it now' }).click();
  await expect(page.getByRole('textbox', { name: 'Message' })).toHaveValue(
    'Run release now with version = "2.4.1".',
  );
  expect(model.requests).toHaveLength(2);

  model.reply(
    call('run_workflow', { workflow_id: 'release' }),
    'Type the registry token into the form below.',
  );
  await send(page);
  await expect(messages).toContainText('into the form below');
  await expect(form).toContainText('ARTIFACT');
  await expect(form.getByLabel('Version')).toHaveValue('2.4.1');
  await checkPage(page, 'chat-secure-form');
  await runSecurely();

  await panel.getByRole('tab', { name: 'Logs' }).click();
  await expect(panel).toContainText('signing in with *****');
  await page.reload();
  await expect(messages.getByRole('article', { name: 'Run: Release the shop' })).toContainText('Running');
  await expect(messages.getByRole('article', { name: 'Preview: release' })).toBeVisible();
  await expect(panel).toContainText('Running');

  let cause;
  model.reply(
    ({ messages }) => call('read_run_logs', { run_id: /run (\S+) of/.exec(messages.at(-1).content)[1] }),
    (request) => {
      cause = lastResult(request).stderr.trim();
      return call('read_script', { script_id: 'deploy-shop' });
    },
    (request) => {
      const source = lastResult(request).source.replace('printf', 'mkdir -p releases\nprintf');
      return call('update_script', { script_id: 'deploy-shop', source });
    },
    () =>
      `\`deploy\` exited with code 1:\n\n\`\`\`\n${cause}\n\`\`\`\n\nThe folder is missing, so my fix makes it first.`,
  );
  writeFileSync(join(sshd.home, 'go'), '');
  await expect(messages).toContainText('so my fix makes it first');
  expect(cause).toContain('releases/token: No such file or directory');
  await expect(panel).toContainText('Failed');
  const proposal = messages.getByRole('article', { name: /^Proposal/ });
  await expect(proposal).toHaveCount(1);
  await expect(proposal).toContainText('+mkdir -p releases');
  await expect(proposal).toContainText('inputs.token goes to release/deploy: env.TOKEN');
  await expect(proposal.getByRole('group', { name: 'What would be re-run' })).toContainText(
    /Release the shop.*version = "2.4.1"/,
  );
  await checkPage(page, 'chat-proposal');

  await proposal.getByRole('button', { name: 'Apply and re-run' }).click();
  await expect(proposal).toContainText('Applied');
  await runSecurely();
  await expect(messages.getByRole('article', { name: 'Re-run: Release the shop' })).toContainText(
    'Succeeded',
  );
  await panel.getByRole('tab', { name: 'Response' }).click();
  await expect(panel).toContainText('deployed shop-2.4.1.tar');
  await screenshots(page, 'chat-success');

  expect(readFileSync(join(sshd.home, 'builds'), 'utf8')).toBe('built\n');
  expect(readFileSync(join(sshd.home, 'releases/token'), 'utf8')).toBe(PASSWORD);
  expect((await server.graphql('{ runs { nodes { id } } }')).runs.nodes).toHaveLength(2);
  const sent = JSON.stringify([model.requests, model.headers]);
  expect(sent).toContain('signing in with *****');
  expect(sent).not.toContain(PASSWORD);
  expect(server.output()).not.toContain(PASSWORD);
});

test('a reply survives a reload, can be stopped, and shows hostile Markdown as text', async ({
  page,
  model,
  me,
}) => {
  const messages = page.getByRole('log', { name: 'Transcript' });
  await page.goto('/chat');
  await expect(page.getByText('The copilot needs a model')).toBeVisible();
  await checkPage(page, 'chat-no-key');
  await model.saveKey(me, { shared: true, isDefault: true });
  await expect(page.getByText('The copilot needs a model')).toBeHidden();
  await expect(page.getByRole('radio')).toHaveCount(2);

  const rest = Promise.withResolvers();
  const hostile =
    ' <script>document.title = "owned"</script> ![chart](http://outside.invalid/chart.png) The end.';
  model.reply({ chunks: [chunk({ content: 'The first half.' }), rest.promise, chunk({}, 'stop')] });
  await send(page, 'Check the disks');
  await expect(messages).toContainText('The first half.');
  await page.reload();
  await expect(messages).toContainText('The first half.');
  rest.resolve(chunk({ content: hostile }));
  await expect(messages).toContainText(/The first half\. <script>.*The end\./);
  await expect(messages.locator('img, script')).toHaveCount(0);

  model.reply({ chunks: [chunk({ content: 'This goes on and' }), new Promise(() => {})] });
  await send(page, 'And the memory?');
  await expect(messages).toContainText('This goes on and');
  await page.getByRole('button', { name: 'Stop' }).click();
  await expect(messages).toContainText('Stopped.');

  await expect(page.getByRole('link', { name: 'Schedule this conversation' })).toHaveAttribute(
    'href',
    '/launch?mode=automate&prompt=And+the+memory%3F',
  );
  await send(page, '/schedule check the backups');
  await expect(page).toHaveURL('/launch?mode=automate&prompt=check+the+backups');

  await page.goto('/settings/quotas');
  await page.getByLabel('Shared-key turns a day').fill('7');
  await page.getByRole('button', { name: 'Save quotas' }).click();
  await expect(page.getByText('2 of 7')).toBeVisible();
  await checkPage(page, 'quotas');
});

test('Investigate, history rows and Discuss each start a conversation', async ({
  page,
  server,
  model,
  me,
}) => {
  await model.saveKey(me);
  const messages = page.getByRole('log', { name: 'Transcript' });
  const broken = await runToEnd(server, {
    name: 'Nightly dump',
    nodes: [{ id: 'dump', kind: 'tool', tool: 'fail', args: { message: 'The disk is full.' } }],
  });
  model.reply(
    [call('run_workflow', { workflow_id: 'x' }), call('list_runs')],
    'Here is the history.',
    'The disk filled up.',
  );
  await page.goto(`/runs/${broken.id}`);
  await page.getByRole('link', { name: 'Investigate' }).first().click();
  await expect(messages).toContainText('Here is the history.');
  await expect(messages).toContainText('tool_not_allowed');
  await messages.getByRole('button', { name: /Nightly dump/ }).click();
  await expect(messages).toContainText('The disk filled up.');
  expect(model.requests.at(-1).messages.at(-1).content).toContain(broken.id);
  await checkPage(page, 'chat-history');

  await chooseFromMenu(page, 'Thread actions', 'Delete');
  await page.getByRole('button', { name: 'Delete thread' }).click();
  await expect(page.getByText('No threads yet')).toBeVisible();

  await saveWorkflow(server, {
    id: 'digest',
    name: 'Digest',
    nodes: [{ id: 'a', kind: 'tool', tool: 'set', args: { value: 'All quiet.' } }],
  });
  await server.graphql(`mutation {
    createAutomation(commandId: "a", input: { id: "digest", workflowId: "digest" }) { duplicate }
    runAutomationNow(commandId: "b", id: "digest") { duplicate }
  }`);
  const occurrences = async () =>
    (await server.graphql('{ automation(id: "digest") { busy occurrences { nodes { id } } } }')).automation;
  await expect.poll(occurrences).toMatchObject({ busy: false });
  await page.goto(`/chat?discuss=${(await occurrences()).occurrences.nodes[0].id}`);
  await expect(messages).toContainText('All quiet.');
  await page.getByRole('tab', { name: 'Automations' }).click();
  await expect(page.getByRole('tabpanel').getByRole('link', { name: 'Digest' })).toBeVisible();
  await screenshots(page, 'chat-discussion');
});
