import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { saveWorkflow } from '../../server/test/support/runs.ts';
import { addSshServer } from '../../server/test/support/sshd.ts';
import { editorOn, storedWorkflow } from './support/editor-page.ts';
import { expect, test } from './support/fixtures.ts';
import { button, field, link } from './support/gestures.ts';
import { checkPage } from './support/looks.ts';
import { gate, openGate, startRun } from './support/runs.ts';

const group = (page, name) => page.getByRole('group', { name, exact: true });

test('a command runs on the servers shown, is repeated where it failed, and becomes a workflow', async ({
  page,
  server,
  sshd,
}) => {
  await sshd.register(server, { name: 'web-2', tags: ['web'] });
  await sshd.register(server, { name: 'web-4', tags: ['web', 'canary'] });
  const odd = await addSshServer(server, { name: 'web-3', tags: ['web'] });
  writeFileSync(join(odd.home, 'broken'), '');

  await page.goto('/runs');
  await link(page, 'Run a command').click();
  const matching = page.getByRole('status', { name: 'Matching servers' });
  await page.getByLabel('Tag', { exact: true }).fill('web &');
  await expect(matching).toContainText('ends where a tag should come');
  await page.keyboard.type(' !can');
  await page.getByRole('option', { name: /^canary/ }).click();
  await expect(matching).toHaveText(/^3 servers\s*web-1\s*web-2\s*web-3$/);
  await field(page, 'Command').fill(
    `test ! -e broken || { echo inactive; exit 3; }; ${gate('go')}; echo active`,
  );
  await checkPage(page, 'ad-hoc-form');
  await button(page, 'Run on 3 servers').click();

  await expect(group(page, '1 server: exit code 3')).toContainText(/web-3\s*inactive/);
  await expect(page.getByText('1 failed, 2 with no result yet')).toBeVisible();
  openGate(sshd, 'go');
  await expect(group(page, '2 servers: succeeded')).toContainText(/web-1\s*web-2\s*active/);
  await expect(button(page, 'Repeat on the failed servers')).toBeVisible();
  await checkPage(page, 'ad-hoc-results');

  rmSync(join(odd.home, 'broken'));
  openGate(odd, 'go');
  await button(page, 'Repeat on the failed servers').click();
  await button(group(page, '3 servers: succeeded'), 'web-3').click();
  await expect(page.getByRole('tabpanel')).toContainText('active');
  await odd.close();

  await link(page, 'Edit and run').click();
  await expect(button(page, 'Run on 3 servers')).toBeEnabled();
  await page.goBack();
  await link(page, 'Save as a workflow').click();
  await button(page, 'Save').click();
  await expect
    .poll(async () => (await storedWorkflow(server, 'test-on-web-canary'))?.graph.nodes)
    .toMatchObject([{ kind: 'script', tag: 'web & !canary', maxFailures: '100%' }]);
});

test("the editor shows a selector's servers and sets batches, and the run groups them", async ({
  page,
  server,
  sshd,
}) => {
  for (const name of ['web-2', 'db-1']) await sshd.register(server, { name, tags: [name.split('-')[0]] });
  const node = {
    id: 'look',
    kind: 'script',
    server: 'web-1',
    run: 'echo $V',
    env: { V: '{{ server.tags.first }}' },
  };
  await saveWorkflow(server, { id: 'look', nodes: [node] });
  await page.goto('/workflows/look');
  const editor = editorOn(page);
  await editor.card('look').click();
  await page.getByText('All with a tag').click();
  await editor.field('Tag').fill('web | db');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('status', { name: 'Matching servers' })).toContainText('3 servers');
  await editor.field('Batches').fill('[1, "50%"]');
  await editor.field('Max failures').fill('10%');
  await checkPage(page, 'ad-hoc-editor');
  await button(page, 'Save').click();
  await expect
    .poll(async () => (await storedWorkflow(server, 'look')).graph.nodes)
    .toMatchObject([{ tag: 'web | db', batches: [1, '50%'], maxFailures: '10%' }]);

  const id = await startRun(server, (await storedWorkflow(server, 'look')).document);
  await page.goto(`/runs/${id}?node=look`);
  await expect(group(page, '2 servers: succeeded')).toContainText(/web-1\s*web-2\s*web/);
  await checkPage(page, 'ad-hoc-inspector');
  await button(page, 'Open them in full').click();
  await expect(group(group(page, 'Results'), '1 server: succeeded')).toContainText(/db-1\s*db/);
});
