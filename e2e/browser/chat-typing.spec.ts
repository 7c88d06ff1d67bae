import { newThread, submitIntent } from '../../server/test/copilot/support.ts';
import { createAutomation, QUICK, runOnce } from '../../server/test/support/automations.ts';
import { call } from '../../server/test/support/model-server.ts';
import { saveWorkflow } from '../../server/test/support/runs.ts';
import { expect, test } from './support/fixtures.ts';
import { button, chooseFromMenu, field, link } from './support/gestures.ts';
import { checkPage } from './support/looks.ts';
import { loseReplyTo } from './support/outages.ts';

const PASSWORD = 'correct-horse-battery';

test('a password never reaches the composer, and the form shows its refusals and its end', async ({
  page,
  server,
  model,
  me,
}) => {
  await model.saveKey(me);
  const plain = [1, 2, 3, 4, 5, 6].map((number) => ({ id: `note${number}`, kind: 'input', default: '' }));
  const nodes = [{ id: 'token', kind: 'input', type: 'password' }, ...plain, ...QUICK.nodes];
  await saveWorkflow(server, { id: 'release', name: 'Release', nodes });
  const thread = await newThread(me, 'EXECUTION');
  async function askForRun() {
    model.reply(call('run_workflow', { workflow_id: 'release' }), 'Use the form.');
    await thread.send('Run it.');
    await expect.poll(() => thread.read()).toMatchObject({ busy: false });
    return (await thread.read()).pendingIntent;
  }
  const form = page.getByRole('form', { name: 'Secure form' });
  const composer = field(page, 'Message');
  const transcript = page.getByRole('log', { name: 'Transcript' });

  await askForRun();
  await page.goto(`/chat/${thread.id}`);
  await expect(form).toContainText('It can read the other fields');
  await page.keyboard.type(`${PASSWORD}\n`);
  await expect(transcript.getByRole('article', { name: 'Run: Release' })).toContainText('Succeeded');

  // The form is used elsewhere while this tab loads, and the person has begun to type.
  const used = await askForRun();
  const [asked, released] = [Promise.withResolvers(), Promise.withResolvers()];
  await page.route('**/graphql', async (route) => {
    if (route.request().postData()?.includes('query ThreadPage')) {
      asked.resolve();
      await released.promise;
    }
    await route.fallback();
  });
  await page.goto(`/chat/${thread.id}`);
  await asked.promise;
  await page.keyboard.type(PASSWORD.slice(0, 3));
  await submitIntent(me, used.id, { token: PASSWORD });
  released.resolve();
  await expect(composer).toBeVisible();
  await page.keyboard.type(PASSWORD.slice(3));
  await expect(composer).toHaveValue('');

  // It opens in the middle of a sentence, which is kept, and gets nothing more.
  await composer.fill('And then');
  await askForRun();
  await expect(form).toBeFocused();
  await page.keyboard.type(`${PASSWORD}\n`);
  await expect(composer).toHaveValue('And then');
  await expect(form.getByLabel('token')).toHaveValue('');

  await saveWorkflow(server, { id: 'release', name: 'Release it', nodes });
  await form.getByLabel('token').fill(PASSWORD);
  await button(form, 'Run securely').click();
  await expect(form.getByRole('alert')).toBeInViewport({ ratio: 1 });
  await checkPage(page, 'chat-secure-form-refused');
  await page.getByRole('radio', { name: 'Research' }).click();
  await expect(transcript).toContainText('The secure form was withdrawn');
  expect(JSON.stringify(model.requests)).not.toContain(PASSWORD.slice(3));

  await composer.fill('/automations nightly dump');
  await composer.press('Enter');
  await expect(page.getByRole('searchbox')).toHaveValue('nightly dump');
});

test('a discussion is reopened with its files, sends a message once, and ends in every tab', async ({
  page,
  context,
  server,
  model,
  me,
}) => {
  await model.saveKey(me);
  const id = await createAutomation(server, { workflow: QUICK, title: 'Digest' });
  await runOnce(server, id);
  const other = await context.newPage();
  for (const tab of [other, page]) {
    await tab.goto(`/automations/${id}`);
    await link(tab, 'Discuss').click();
    await expect(field(tab, 'Message')).toBeVisible();
  }
  expect(page.url()).toBe(other.url());

  model.reply(call('write_file', { path: 'notes/plan.md', content: 'Buy more disks.' }), 'It is in plan.md.');
  await loseReplyTo(page, 'SendMessage');
  await field(page, 'Message').fill('Write a plan.');
  await button(page, 'Send').click();
  await expect(page.getByRole('alert')).toContainText('may or may not have been done');
  await expect(page.getByText('It is in plan.md.')).toBeVisible();
  await button(page, 'Send').click();
  await expect(page.getByText('it was not done twice')).toBeVisible();
  expect(model.requests).toHaveLength(2);

  await button(page, '1 file').click();
  await checkPage(page, 'chat-files');
  await button(page, 'View notes/plan.md').click();
  await expect(page.getByRole('dialog', { name: 'notes/plan.md' })).toContainText('Buy more disks.');

  await other.bringToFront();
  await chooseFromMenu(other, 'Thread actions', 'Delete');
  await button(other, 'Delete thread').click();
  await expect(page.getByText('This thread was deleted')).toBeVisible();
});
