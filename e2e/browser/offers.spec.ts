import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { call } from '../../server/test/support/model-server.ts';
import { runToEnd } from '../../server/test/support/runs.ts';
import { expect, test } from './support/fixtures.ts';
import { button } from './support/gestures.ts';
import { checkPage } from './support/looks.ts';

test('one message leads through a probe, a look and a fix to a re-run that succeeds', async ({
  page,
  server,
  sshd,
  model,
}) => {
  await sshd.register(server, { name: 'web-2' });
  mkdirSync(join(sshd.home, 'spool'));
  for (const n of [1, 2, 3]) writeFileSync(join(sshd.home, `spool/old-${n}.tmp`), '');
  const run = '[ -z "$(ls spool)" ] || { echo "spool is full" >&2; exit 1; }';
  const failed = await runToEnd(server, {
    name: 'Deliver',
    nodes: [{ id: 'send', kind: 'script', server: 'web-2', run }],
  });
  await page.goto('/');
  await model.saveKey({
    graphql: async (query, variables) =>
      (
        await (
          await page.request.post('/graphql', { data: { query, variables }, headers: { origin: server.url } })
        ).json()
      ).data,
  });
  const offer = (source, reason) => call('offer_script', { run: source, servers: ['web-2'], reason });
  model.reply(
    [call('list_runs', { server: 'web-2' }), call('inspect_servers', { servers: ['web-2'], probe: 'disks' })],
    offer('ls spool', 'See what fills the spool.'),
    'The disks have room, but Deliver says that its spool is full.',
    ({ messages }) =>
      offer(
        `cd spool\nrm ${messages
          .at(-1)
          .content.match(/old-\d.tmp/g)
          .join(' ')}`,
        'Remove the three stale files.',
      ),
    'Three stale files are in the way.',
    call('offer_action', { action: 'rerun', id: failed.id, reason: 'The spool is empty now.' }),
    'They are gone.',
    'Deliver works again.',
  );

  await page.goto('/chat');
  await page.getByText('Execution', { exact: true }).click();
  await page.getByRole('textbox', { name: 'Message' }).fill('why is web-2 failing?');
  await page.keyboard.press('Enter');
  await button(page, 'Run it').click();
  await expect(page.getByText('Three stale files are in the way.')).toBeVisible();
  await expect(page.getByRole('group', { name: 'Script' }).last()).toContainText(
    'rm old-1.tmp old-2.tmp old-3.tmp',
  );
  expect(readdirSync(join(sshd.home, 'spool'))).toHaveLength(3);
  await button(page, 'Close the Run Panel').click();
  await checkPage(page, 'offers-fix');
  await button(page, 'Run it').click();
  await expect(page.getByText('They are gone.')).toBeVisible();
  await checkPage(page, 'offers-rerun');
  await button(page, 'Run it').click();
  await expect(page.getByText('Deliver works again.')).toBeVisible();
  await expect(page.getByRole('article', { name: 'Re-run: Deliver' })).toContainText('Succeeded');

  model.reply('It is well.');
  await page.goto('/servers/default/web-2');
  await page.getByRole('link', { name: 'Investigate' }).first().click();
  await expect(page.getByText('It is well.')).toBeVisible();
  expect(model.requests.at(-1).messages.at(-1).content).toContain('the server default/web-2');
});
