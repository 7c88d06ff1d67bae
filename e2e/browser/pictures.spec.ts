// The README's pictures. They are saved in the folder that PICTURES names.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { call } from '../../server/test/support/model-server.ts';
import { edges, runToEnd, saveWorkflow } from '../../server/test/support/runs.ts';
import { expect, test } from './support/fixtures.ts';
import { button } from './support/gestures.ts';
import { gate, openGate, startRun } from './support/runs.ts';

test.skip(!process.env.PICTURES, 'PICTURES names no folder');
test.use({ viewport: { width: 1360, height: 820 }, deviceScaleFactor: 1.5 });

const save = (page, name) =>
  page.screenshot({ path: join(process.env.PICTURES, `${name}.png`), animations: 'disabled' });
const node = (page, name) => page.locator('.x6-node').filter({ hasText: name });

test('a run', async ({ page, server, sshd }) => {
  for (const n of [2, 3, 4, 5, 6, 7, 8]) await sshd.register(server, { name: `web-${n}`, tags: ['web'] });
  const onWeb = (id, name, run, more) => ({ id, name, kind: 'script', tag: 'web', run, ...more });
  const id = await startRun(server, {
    name: 'Rolling release',
    nodes: [
      {
        id: 'approve',
        name: 'Approve release',
        kind: 'interrupt',
        approval: true,
        message: 'Release 2.4.1?',
      },
      {
        id: 'config',
        name: 'Write settings',
        kind: 'file',
        server: 'web-1',
        path: 'app.conf',
        content: 'version=2.4.1',
      },
      onWeb('disk', 'Check disks', 'echo fine'),
      onWeb(
        'release',
        'Release',
        `echo Fetching 2.4.1; case $NAME in web-[45]) ${gate('go')};; esac; echo Restarted`,
        {
          batches: [1, '25%'],
          env: { NAME: '{{ server.name }}' },
        },
      ),
      onWeb('probe', 'Probe pages', 'true'),
      { id: 'tell', name: 'Tell the team', kind: 'tool', tool: 'notify', args: { title: 'Released' } },
    ],
    edges: edges(
      'approve config',
      'approve disk',
      'config release',
      'disk release',
      'release probe',
      'probe tell',
    ),
  });
  await page.goto(`/runs/${id}`);
  await button(page, 'Approve').click();
  await expect(node(page, 'Check disks')).toContainText('Succeeded');
  await node(page, /^Release/).click();
  await expect(page.getByText('web-5').first()).toBeVisible();
  await page.waitForTimeout(3000);
  await save(page, 'run');
  openGate(sshd, 'go');
});

test('the editor', async ({ page, server, me, sshd, model }) => {
  await model.saveKey(me);
  await sshd.register(server, { name: 'web-2', tags: ['web'] });
  await saveWorkflow(server, readFileSync('examples/alert-restart.yaml', 'utf8'));
  await page.goto('/workflows/alert-restart');
  await node(page, 'gather').click();
  await page.waitForTimeout(1500);
  await save(page, 'editor');
});

test('the copilot', async ({ page, server, me, sshd, model }) => {
  mkdirSync(join(sshd.home, 'spool'));
  for (const n of [1, 2, 3]) writeFileSync(join(sshd.home, `spool/old-${n}.tmp`), '');
  const run = 'echo "spool is full" >&2; exit 1';
  await runToEnd(server, { name: 'Deliver', nodes: [{ id: 'send', kind: 'script', server: 'web-1', run }] });
  await page.goto('/chat');
  await model.saveKey(me);
  model.reply(
    [call('list_runs', { server: 'web-1' }), call('inspect_servers', { servers: ['web-1'], probe: 'disks' })],
    call('offer_script', {
      run: 'du -ah spool | sort -h | tail',
      servers: ['web-1'],
      reason: 'See what fills the spool.',
    }),
    'Deliver failed on web-1 with "spool is full", but its disks have room. This would show what is in the spool.',
  );
  await page.reload();
  await page.getByText('Execution', { exact: true }).click();
  await page.getByRole('textbox', { name: 'Message' }).fill('Why is web-1 failing?');
  await page.keyboard.press('Enter');
  await expect(page.getByText('This would show')).toBeVisible();
  await save(page, 'copilot');
});
