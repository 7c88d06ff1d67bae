import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chain, parkedRun, runToEnd, saveWorkflow, startRun } from '../../server/test/support/runs.ts';
import { editorOn } from './support/editor-page.ts';
import { expect, test } from './support/fixtures.ts';
import { button, chooseFromMenu, field, link } from './support/gestures.ts';
import { checkPage } from './support/looks.ts';

test('servers are filtered, changed together and renamed, and each shows its facts and runs', async ({
  page,
  server,
  sshd,
}) => {
  for (const name of ['web-2', 'web-3'])
    await sshd.register(server, { name, tags: name === 'web-3' ? ['web', 'canary'] : ['web'] });
  await runToEnd(server, {
    name: 'Check',
    nodes: [
      {
        id: 'check',
        kind: 'script',
        tag: 'web',
        maxFailures: 1,
        env: { S: '{{ server.name }}' },
        run: 'test $S != web-2',
      },
    ],
  });
  await page.goto('/servers');
  await field(page, 'Tag').fill('web & !canary');
  await button(page, 'Test these 2').click();
  await expect(page.getByText('2 of 2 connected.')).toBeVisible();
  await button(page, 'Done').click();
  await button(page, 'Change').click();
  await field(page, 'Add tags').fill('stable');
  await field(page, 'Set variables').fill('{"workers": 8}');
  await checkPage(page, 'fleet-change');
  await button(page, 'Save').click();
  await expect(page.getByRole('row', { name: /web-2/ })).toContainText(/stable.*CPU/);
  await field(page, 'Tag').fill('');
  await expect(page.getByRole('row', { name: /web-3/ })).not.toContainText('stable');
  await checkPage(page, 'fleet-servers');

  await link(page, 'web-2').click();
  await expect(page.getByRole('list', { name: 'Runs on it' })).toContainText('Failed here');
  await expect(page.getByRole('group', { name: 'Variables' })).toContainText('"workers": 8');
  await checkPage(page, 'fleet-server');
  await chooseFromMenu(page, 'Actions for web-2', 'Rename');
  await field(page, 'Name').fill('shop-2');
  await button(page, 'Rename').click();
  await expect(page.getByRole('heading', { name: 'shop-2' })).toBeVisible();

  await runToEnd(server, {
    name: 'Elsewhere',
    nodes: [{ id: 'a', kind: 'script', server: 'web-1', run: 'true' }],
  });
  await link(page, 'Runs').click();
  await page.getByLabel('Server', { exact: true }).fill('web-2');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('list', { name: 'Runs' })).not.toContainText('Elsewhere');
  await checkPage(page, 'fleet-runs');
  await page.getByLabel('To', { exact: true }).fill('2020-01-01');
  await expect(page.getByText('No run matches')).toBeVisible();

  await page.goto('/vault?tab=variables&add=variable');
  await field(page, 'Name').fill('domain');
  await field(page, 'Value').fill('example.com');
  await button(page, 'Save').click();
  await expect(page.getByRole('table', { name: 'Variables' })).toContainText('example.com');
});

test('importing again applies what is ticked', async ({ page, server }) => {
  const config = (...hosts) => hosts.map(([name, host]) => `Host ${name}\n  HostName ${host}\n`).join('');
  await server.graphql('mutation ($text: String!) { importServers(input: { text: $text }) { etag } }', {
    text: config(['a', '192.0.2.1'], ['b', '192.0.2.2'], ['c', '192.0.2.3']),
  });
  await page.goto('/servers?add=import');
  await field(page, 'OpenSSH config or Ansible inventory').fill(
    config(['a', '192.0.2.11'], ['b', '192.0.2.12']),
  );
  await button(page, 'Preview').click();
  await page.getByLabel('Change a', { exact: true }).check();
  await page.getByLabel('Delete c').check();
  await checkPage(page, 'fleet-import');
  await button(page, 'Apply 2 changes').click();
  await expect(page.getByRole('table', { name: 'Servers', exact: true }).getByRole('row')).toHaveText([
    /Server/,
    /192\.0\.2\.11/,
    /192\.0\.2\.2/,
  ]);
});

test('an approval draws the diffs of a file node, and a run shows who has its lock', async ({
  page,
  server,
  sshd,
}) => {
  for (const name of ['web-2', 'web-3']) await sshd.register(server, { name, tags: ['web'] });
  const file = (id, content, more) => ({
    id,
    kind: 'file',
    server: 'web-1',
    path: 'app.conf',
    content,
    ...more,
  });
  await runToEnd(server, { nodes: [file('first', 'port = 80\nworkers = 2\n')] });
  const content = 'port = 80\nworkers = 8\n';
  const id = await saveWorkflow(server, {
    id: 'push',
    name: 'Push',
    ...chain(
      file('preview', content, { server: undefined, tag: 'web', dryRun: true }),
      {
        id: 'approve',
        kind: 'interrupt',
        approval: true,
        message: 'Write it?',
        payload: '{{ nodes.preview.output }}',
        lock: 'config',
      },
      file('write', content),
      {
        id: 'keep',
        kind: 'file',
        server: 'web-2',
        path: 'kept.conf',
        from: { server: 'web-1', path: 'app.conf' },
      },
    ),
  });
  const first = await parkedRun(server, await startRun(server, id));
  const second = await startRun(server, id);
  await page.goto(`/runs/${second}`);
  await expect(page.getByText(/Waiting for the lock config, held by Push approve/)).toBeVisible();
  await checkPage(page, 'fleet-lock-wait');
  await link(page, 'All locks').click();
  await expect(page.getByRole('row', { name: /config/ }).getByRole('link')).toHaveCount(2);
  await checkPage(page, 'fleet-locks');
  await page.goto(`/runs/${first.id}?node=preview`);
  await expect(page.getByRole('group', { name: 'Payload' })).toContainText(
    /Differs\s*web-1\s*web-2\s*web-3.*-workers = 2\+workers = 8/,
  );
  await checkPage(page, 'fleet-diff');
  await button(page, 'Approve').click();
  await expect(page.getByText('Succeeded').first()).toBeVisible();
  await expect.poll(() => readFileSync(join(sshd.home, 'app.conf'), 'utf8')).toBe(content);

  await page.goto('/workflows/push');
  await editorOn(page).card('keep').click();
  await checkPage(page, 'fleet-editor');
  await editorOn(page).card('write').click();
  await editorOn(page).field('Mode').fill('0640');
  await editorOn(page).field('Validate').fill('test -s "$FILE"');
  await checkPage(page, 'fleet-editor-text');
  await button(page, 'Save').click();
  await expect
    .poll(async () => (await server.graphql('{ workflow(id: "push") { graph } }')).workflow.graph.nodes[2])
    .toMatchObject({ mode: '0640', validate: 'test -s "$FILE"' });
});
