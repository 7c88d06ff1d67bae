import { fileURLToPath } from 'node:url';
import {
  automationWhen,
  createAutomation,
  readAutomation,
  runNow,
  runOnce,
  tool,
} from '../../server/test/support/automations.ts';
import { call } from '../../server/test/support/model-server.ts';
import { edges } from '../../server/test/support/runs.ts';
import { startSshd } from '../../server/test/support/sshd.ts';
import { expect, test } from './support/fixtures.ts';
import { button, chooseFile, describeServer, field, link } from './support/gestures.ts';
import { checkPage, screenshots } from './support/looks.ts';

const DISK_CHECK = fileURLToPath(new URL('../../examples/disk-check.yaml', import.meta.url));

const occurrence = (page, number) =>
  page.getByRole('listitem', { name: `Occurrence ${number}`, exact: true });
const choose = (page, label) => page.getByRole('radiogroup').getByText(label, { exact: true }).click();

let sshd;
test.beforeAll(async () => (sshd = await startSshd()));
test.afterAll(() => sshd.close());

async function addServer(page) {
  await page.goto('/servers?add=server');
  const { form, login } = await describeServer(page, sshd);
  await field(login, 'Private key').fill(sshd.privateKey);
  await button(login, 'Save').click();
  await expect(form.getByLabel('Credential')).toHaveValue('default/deploy-key');
  await button(form, 'Save and test').click();
  await button(page, 'Trust this key').click();
  await expect(page.getByRole('dialog')).toContainText('Connected');
}

test.describe('on a new install', () => {
  test.use({ serverOptions: { firstBoot: null } });

  test('a server is added, the disk check is saved and scheduled, and its occurrences show', async ({
    page,
    server,
  }) => {
    await addServer(page);
    await page.goto('/workflows');
    await chooseFile(page, () => button(page, 'Import').click(), DISK_CHECK);
    await button(page, 'Automate').click();

    await expect(field(page, 'Every')).toHaveValue('5m');
    await expect(page.getByRole('list', { name: 'Next runs' }).getByRole('listitem')).toHaveCount(3);
    await checkPage(page, 'launch');
    await field(page, 'Every').fill('*/5 * * * *');
    await button(page, 'Use the cron trigger').click();
    await expect(field(page, 'Cron expression')).toHaveValue('*/5 * * * *');
    await expect(page.getByText(/^Every 5 minutes \(/)).toBeVisible();
    await page.getByLabel('Trigger').selectOption('INTERVAL');
    await field(page, 'Every').fill('1s');
    await page.getByLabel('threshold').fill('-1');
    await button(page, 'Create automation').click();

    await expect(occurrence(page, 1)).toContainText(/db-1 is \d+% full/);
    await expect(occurrence(page, 3)).toContainText('Succeeded');
    await button(page, 'Pause').click();
    await expect(page.getByText('Paused', { exact: true })).toBeVisible();
    await checkPage(page, 'automation');

    await link(page, 'Edit').click();
    await expect(page.getByLabel('threshold')).toHaveValue('-1');
    await button(page, '8 hours').click();
    await screenshots(page, 'automation-edit');
    await button(page, 'Save').click();
    await expect(page.getByRole('heading', { name: 'Disk check', level: 1 })).toBeVisible();
    await expect(page.getByText('Every 8 hours')).toBeVisible();
    const id = new URL(page.url()).pathname.split('/').at(-1);
    expect(await readAutomation(server, id)).toMatchObject({
      revision: 2,
      folder: 'ops/health',
      state: 'PAUSED',
    });
    await link(occurrence(page, 1), 'Open run').click();
    await expect(page).toHaveURL(/\/runs\//);

    await link(page.getByRole('navigation').first(), 'Automations').click();
    await expect(page.getByRole('row', { name: /Host health/ })).toContainText(
      /Every 5 minutes.*Active.*Succeeded/,
    );
    const row = page
      .getByRole('table', { name: 'Automations in ops/health' })
      .getByRole('row', { name: /Disk check/ });
    await button(row, 'Resume').click();
    await expect(row).toContainText('in 7h');
    await checkPage(page, 'automations');
  });
});

test('a growing automation made from a prompt stays quiet, and then tells the person once', async ({
  page,
  context,
  server,
  model,
}) => {
  await model.saveKey(server, { shared: true });
  const third = Promise.withResolvers();
  model.reply('All is **well**.', 'Still well.', () => third.promise, 'I told them.', 'Well again.');
  await context.grantPermissions(['notifications']);
  const desktop = [];
  await page.exposeFunction('shownOnDesktop', (title) => desktop.push(title));
  await page.addInitScript(() => {
    window.Notification = new Proxy(Notification, {
      construct: (Real, args) => (void window.shownOnDesktop(args[0]), new Real(...args)),
    });
  });
  await page.goto('/inbox');
  await expect(page.getByText('All quiet')).toBeVisible();
  await button(page, 'Desktop notifications: off').click();
  await expect(button(page, 'Desktop notifications: on')).toBeVisible();

  await page.goto('/launch');
  await choose(page, 'Automate');
  await choose(page, 'Only a prompt');
  await field(page, 'Prompt').fill('Watch the disk.');
  await field(page, 'Every').fill('1s');
  await choose(page, 'Growing');
  await page.getByText('Advanced').click();
  await page.getByLabel('Stop after this many runs').fill('4');
  await button(page, 'Create automation').click();

  await expect(occurrence(page, 2)).toContainText(/Watch the disk\..*Still well\./);
  await expect.poll(() => model.requests.length).toBe(3);
  const question = expect.stringMatching(/^\[Schedule: Every second, .*]\nWatch the disk\.$/);
  expect(model.requests[2].messages.slice(1).map(({ content }) => content)).toEqual([
    question,
    'All is **well**.',
    question,
    'Still well.',
    question,
  ]);
  const inbox = page.getByRole('link', { name: /^Inbox/ });
  await expect(inbox).toHaveText('Inbox');
  expect(desktop).toEqual([]);

  third.resolve(call('notify', { title: 'The disk is filling up', body: '91% and rising.' }));
  await expect(page.getByText('Completed', { exact: true })).toBeVisible();
  await expect(inbox).toContainText('1');
  await screenshots(page, 'automation-growing');
  await inbox.click();
  await expect(page.getByRole('list', { name: 'Notices' }).getByRole('listitem')).toHaveText([
    /The disk is filling up/,
  ]);
  expect(desktop).toEqual(['The disk is filling up']);
  await button(page, 'Mark as seen').click();
  await expect(inbox).toHaveText('Inbox');
});

test('waits, files, archiving, Run once, webhooks and channels work from the pages', async ({
  page,
  server,
}) => {
  const nodes = [
    { id: 'version', kind: 'input' },
    { id: 'gate', kind: 'interrupt', approval: true, message: 'Release {{ inputs.version }}?' },
    tool('note', 'write_file', { path: 'releases.txt', content: 'released {{ inputs.version }}' }),
  ];
  const id = await createAutomation(server, {
    id: 'ops:release',
    title: 'Release',
    workflow: { id: 'release', name: 'Release', nodes, edges: edges('gate note') },
  });
  const failing = { nodes: [tool('dump', 'fail', { message: 'No space left on device' })] };
  await runOnce(
    server,
    await createAutomation(server, { title: 'Backup', workflow: failing, retry: { attempts: 1 } }),
  );
  await runNow(server, id, { inputs: { version: '1.0' } });
  await automationWhen(server, id, ({ waiting }) => waiting);

  await page.goto('/inbox');
  await expect(page.getByText('Backup failed')).toBeVisible();
  await checkPage(page, 'inbox');
  await page.goto('/automations');
  await expect(page.getByRole('row', { name: /Backup/ })).toContainText(/New.*Failed/);
  const row = page.getByRole('row', { name: /Release/ });
  await expect(row).toContainText('Waiting for you');
  await button(row, 'Stop current').click();
  await button(row, 'Run now').click();
  await field(page, 'version').fill('2.0');
  await button(page.getByRole('dialog'), 'Run now').click();
  await link(row, 'Release').click();
  await expect(occurrence(page, 2)).toContainText('Release 2.0?');
  await screenshots(page, 'automation-waiting');
  await button(occurrence(page, 2), 'Approve').click();
  await expect(occurrence(page, 2)).toContainText('Succeeded');

  await page.getByRole('tab', { name: 'Workspace' }).click();
  const download = page.waitForEvent('download');
  await link(page, 'Download releases.txt').click();
  expect((await download).suggestedFilename()).toBe('releases.txt');
  await button(page, 'View releases.txt').click();
  await expect(page.getByRole('dialog')).toContainText('released 2.0');
  await button(page, 'Close').click();
  await page.getByRole('tab', { name: 'Details' }).click();
  await expect(page.getByText('Revision 1')).toBeVisible();
  await screenshots(page, 'automation-details');

  for (const name of ['Archive', 'Delete']) {
    await button(page, 'More controls').click();
    await page.getByRole('menuitem', { name }).click();
    await expect(
      page.getByRole('main').getByText('Archived', { exact: true }).or(page.getByRole('dialog')).first(),
    ).toBeVisible();
  }
  await button(page.getByRole('dialog'), 'Delete').click();
  await expect(page).toHaveURL('/automations');

  await page.goto('/launch?workflow=release');
  await field(page, 'version').fill('3.0');
  await button(page, 'Run').click();
  await expect(page).toHaveURL(/\/runs\//);
  await expect(page.getByText('Release 3.0?').first()).toBeVisible();

  await page.goto('/launch?workflow=release&mode=automate');
  await field(page, 'version').fill('4.0');
  await page.getByLabel('Trigger').selectOption('WEBHOOK');
  await button(page, 'Generate a secret').click();
  const headers = { authorization: `Bearer ${await page.getByLabel('Webhook secret').inputValue()}` };
  await screenshots(page, 'launch-webhook');
  await button(page, 'Create automation').click();
  const [hook] = /http\S+/.exec(await page.getByRole('group', { name: 'Example call' }).innerText());
  expect((await fetch(hook, { method: 'POST', headers })).status).toBe(202);
  await expect(occurrence(page, 1)).toContainText('Release 4.0?');

  await page.goto('/settings/channels');
  await button(page, 'Add a channel').click();
  await field(page, 'Name').fill('on-call');
  await choose(page, 'Email');
  await field(page, 'Recipients').fill('ops@example.com');
  await screenshots(page, 'channel-form');
  await button(page, 'Save').click();
  await button(page, 'Test').click();
  await expect(page.getByText('The last delivery to on-call failed')).toBeVisible();
  await checkPage(page, 'channels');
});
