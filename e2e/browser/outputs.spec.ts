import { saveWorkflow } from '../../server/test/support/runs.ts';
import { editorOn, storedWorkflow } from './support/editor-page.ts';
import { expect, test } from './support/fixtures.ts';
import { button } from './support/gestures.ts';
import { screenshots } from './support/looks.ts';
import { startRun } from './support/runs.ts';

const script = (id, run) => ({ id, kind: 'script', server: 'web-1', run });
const outputIn = (page) =>
  page.getByRole('complementary', { name: 'Node' }).getByRole('group', { name: 'Output' });

test('an output is made a secret in the editor, and the run page shows only its mask', async ({
  page,
  server,
  sshd: _registered,
}) => {
  await saveWorkflow(server, { id: 'fetch', nodes: [script('login', 'echo s3cr3t-$((6 * 7))')] });
  const editor = editorOn(page);
  await page.goto('/workflows/fetch');
  await editor.card('login').click();
  await editor.field('Output is a secret').check();
  await screenshots(page, 'editor-secret');
  await button(page, 'Save').click();
  await expect.poll(async () => (await storedWorkflow(server, 'fetch')).version).toBe(2);

  const runId = await startRun(server, (await storedWorkflow(server, 'fetch')).document);
  await page.goto(`/runs/${runId}?node=login`);
  await expect(outputIn(page)).toHaveText('*****');
  await expect(page.locator('main')).not.toContainText('s3cr3t-42');
});

test('a run whose outputs pass the limit on a reply still opens', async ({
  page,
  server,
  sshd: _registered,
}) => {
  const nodes = Array.from({ length: 9 }, (_, index) =>
    script(`n${index}`, `head -c 3900000 <(yes "line of n${index}")`),
  );
  const runId = await startRun(server, { nodes });
  await page.goto(`/runs/${runId}`);
  await expect(page.locator('main header')).toContainText('Succeeded', { timeout: 60_000 });
  await page.getByRole('tab', { name: 'Response' }).click();
  await expect(page.getByText('The outputs pass 8 MB together')).toBeVisible();
  await screenshots(page, 'run-response-too-large');
  await page.goto(`/runs/${runId}?node=n4`);
  await expect(outputIn(page)).toContainText('line of n4');
  await screenshots(page, 'run-long-output');
});
