import { createAutomation, QUICK, runNow } from '../../server/test/support/automations.ts';
import * as runs from '../../server/test/support/runs.ts';
import { expect, test } from './support/fixtures.ts';
import { button, field } from './support/gestures.ts';
import { checkPage, screenshots } from './support/looks.ts';
import { gate, openGate, startRun } from './support/runs.ts';

const { edges } = runs;
const roll = (run) => ({
  id: 'restart',
  name: 'Restart',
  nodes: [
    { id: 'service', kind: 'input' },
    { id: 'approve', kind: 'interrupt', approval: true, message: 'Restart it?' },
    {
      id: 'roll',
      kind: 'map',
      tag: 'web',
      maxFailures: 1,
      body: { kind: 'script', server: '{{ item }}', withinTag: 'web', env: { HOST: '{{ item }}' }, run },
    },
  ],
  edges: edges('approve roll'),
});

test('a roll with a failed server is never plain green, and its re-run asks again once changed', async ({
  page,
  server,
  sshd,
}) => {
  for (const name of ['web-2', 'web-3']) await sshd.register(server, { name, tags: ['web'] });
  const workflow = roll('[ "$HOST" != web-2 ]');
  const id = await createAutomation(server, {
    workflow,
    title: 'Restart (prod)',
    inputs: { service: 'nginx' },
  });
  await runNow(server, id);
  await page.goto('/inbox');
  const wait = page.getByRole('group', { name: 'Approval needed: approve' });
  await expect(wait).toContainText(/Restart \(prod\).*service: nginx.*web-1, web-2, web-3/);
  await expect(page.getByText('Restart (prod) is waiting for you')).toBeVisible();
  await checkPage(page, 'statuses-inbox');
  await button(wait, 'Approve').click();
  await expect(page.getByText('Restart (prod) was approved by Admin')).toBeVisible();
  await screenshots(page, 'statuses-inbox-answered');

  await page.goto(`/automations/${id}`);
  await expect(page.getByRole('listitem', { name: 'Occurrence 1' })).toContainText(
    'Succeeded, 1 of 3 failed',
  );
  await screenshots(page, 'statuses-occurrence');
  await page.goto('/runs');
  await expect(page.getByRole('list', { name: 'Runs' })).toContainText('Succeeded, 1 of 3 failed');
  await screenshots(page, 'statuses-list');
  await page.getByRole('link', { name: 'Restart' }).click();
  await expect(button(page, 'Re-run from failure')).toBeVisible();
  await expect(page.getByText('Succeeded, 1 of 3 failed')).toBeVisible();
  await expect(page.locator('[data-node-id=roll]')).toContainText('1 of 3 failed');

  await button(page, 'Re-run from failure').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('approve keeps the answer of Admin');
  await expect(dialog.getByRole('table')).toContainText('web-2');
  await expect(dialog.getByRole('table')).not.toContainText('web-1');
  await runs.saveWorkflow(server, roll('true'));
  await expect(dialog).toContainText('approve asks again');
  await checkPage(page, 'statuses-rerun');
  await button(dialog, 'Start run').click();
  await expect(wait).toContainText(/Servers next\s*web-2(?!,)/);
  await screenshots(page, 'statuses-asked-again');
  await button(wait, 'Approve').click();
  await expect(button(page, 'Re-run')).toBeVisible();
  await page.getByRole('link', { name: 'Earlier run' }).click();
  await expect(page.getByRole('navigation', { name: 'Re-runs' })).toContainText('Succeeded');
  await page.locator('[data-node-id=roll]').click();
  await checkPage(page, 'statuses-partial');
});

test('a cancel from a second tab spares the cleanup, and stopping it is a choice of its own', async ({
  page,
  context,
  server,
  sshd,
}) => {
  const script = (id, more) => ({ id, kind: 'script', server: 'web-1', run: gate(id), ...more });
  const id = await startRun(server, {
    nodes: [script('work'), script('undrain', { always: true }), script('unlock', { always: true })],
    edges: edges('work undrain', 'undrain unlock'),
  });
  const other = await context.newPage();
  for (const tab of [other, page]) {
    await tab.goto(`/runs/${id}`);
    await button(tab, 'Cancel run').click();
  }
  await button(page, 'Stop the run').click();
  await runs.runWhen(server, id, (run) => run.node.undrain.status === 'RUNNING');
  await button(other, 'Stop the run').click();
  await expect(other.getByText('The run was told to stop.')).toBeVisible();
  await other.close();
  openGate(sshd, 'undrain');
  const run = await runs.runWhen(server, id, ({ node }) => node.unlock.status === 'RUNNING');
  expect(run.node.undrain.status).toBe('SUCCEEDED');

  await expect(page.getByText('Cleaning up', { exact: true })).toBeVisible();
  await expect(page.getByText('Cancelled by Admin')).toBeVisible();
  await checkPage(page, 'statuses-cleaning');
  await button(page, 'Stop cleanup').click();
  await screenshots(page, 'statuses-second-cancel');
  await button(page, 'Stop the cleanup').click();
  await expect(page.getByText('unlock: It was stopped before it finished.')).toBeVisible();
  await checkPage(page, 'statuses-cleanup-failed');
});

test.describe('with room for one call', () => {
  test.use({ serverOptions: { env: { WATCHBILL_WORKER_CALLS: '1' } } });

  test('a node that queues says what it waits for', async ({ page, server, sshd }) => {
    const script = (id) => ({ id, kind: 'script', server: 'web-1', run: gate('go') });
    const id = await startRun(server, { nodes: [script('a'), script('b')] });
    await page.goto(`/runs/${id}`);
    await page.locator('[data-node-id][data-status=WAITING]').click();
    await expect(page.getByRole('complementary', { name: 'Node' })).toContainText(
      /Waiting for\s*room for another call/,
    );
    await checkPage(page, 'statuses-queued');
    openGate(sshd, 'go');
    await expect(button(page, 'Re-run')).toBeVisible();
  });
});

test('an answer outlasts a reload and a lost reply, and a re-run whose reply is lost starts once', async ({
  page,
  server,
}) => {
  const id = await startRun(server, { nodes: [{ id: 'ask', kind: 'interrupt', message: 'Which?' }] });
  const loseReplyTo = async (operation) => {
    let isLost = false;
    await page.route('**/graphql*', async (route) => {
      if (isLost || !route.request().postData()?.includes(`mutation ${operation}`)) return route.fallback();
      isLost = true;
      await route.fetch();
      return route.abort();
    });
  };
  await page.goto(`/runs/${id}`);
  await field(page, 'Your answer').fill('The blue one');
  await page.reload();
  await expect(field(page, 'Your answer')).toHaveValue('The blue one');
  await loseReplyTo('AnswerWait');
  await button(page, 'Resume').click();
  expect((await runs.endedRun(server, id)).output).toBe('The blue one');

  await loseReplyTo('Rerun');
  await button(page, 'Re-run').click();
  await expect(async () => {
    if (await button(page, 'Start run').isVisible()) await button(page, 'Start run').click({ timeout: 2000 });
    await expect(page.getByRole('link', { name: 'Earlier run' })).toBeVisible({ timeout: 1000 });
  }).toPass();
  expect((await server.graphql('{ runs { nodes { id } } }')).runs.nodes).toHaveLength(2);
});

test('Back from a run returns to the list as it was left', async ({ page, server }) => {
  const workflow = await runs.saveWorkflow(server, QUICK);
  await Promise.all(Array.from({ length: 60 }, () => runs.startRun(server, workflow)));
  await page.goto('/runs');
  const rows = page.getByRole('list', { name: 'Runs' }).getByRole('listitem');
  await page.getByRole('button', { name: /more/i }).click();
  await rows.nth(59).getByRole('link').click();
  await expect(button(page, 'Re-run')).toBeVisible();
  await page.goBack();
  await expect(rows.nth(59)).toBeInViewport();
});
