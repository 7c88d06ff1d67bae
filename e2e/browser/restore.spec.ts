import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createAutomation, QUICK, SLOW } from '../../server/test/support/automations.ts';
import { createTestDatabase } from '../../server/test/support/postgres.ts';
import { endedRun, saveWorkflow, startRun } from '../../server/test/support/runs.ts';
import { CLI_PATH, cleanEnvironment, startServerProcess } from '../../server/test/support/server-process.ts';
import { expect, test as base } from './support/fixtures.ts';
import { button, link } from './support/gestures.ts';
import { checkPage } from './support/looks.ts';

const runs = {};

const test = base.extend({
  /** Restored without its key, from an original that had no worker. */
  async server({ browser: _started }, use) {
    await using stack = new AsyncDisposableStack();
    const dataDir = stack.adopt(mkdtempSync(join(tmpdir(), 'watchbill-')), (path) =>
      rmSync(path, { recursive: true }),
    );
    const watchbill = (url, ...args) =>
      execFileSync(process.execPath, [CLI_PATH, ...args], {
        env: { ...cleanEnvironment(), DATABASE_URL: url, WATCHBILL_DATA_DIR: dataDir },
      });
    const original = stack.adopt(await startServerProcess({ args: ['--no-worker'] }), ({ close }) => close());
    await original.graphql(
      'mutation { saveSecret(input: { name: "deploy-token", value: "a-token" }) { id } }',
    );
    runs.resumed = await startRun(
      original,
      await saveWorkflow(original, { ...QUICK, name: 'Check the disks' }),
    );
    runs.cancelled = await startRun(
      original,
      await saveWorkflow(original, { ...SLOW, name: 'Restart the web servers' }),
    );
    await createAutomation(original, {
      title: 'Rotate the certificates',
      workflow: QUICK,
      trigger: { once: new Date() },
    });
    watchbill(original.databaseUrl, 'backup', join(dataDir, 'backup.tar'));

    const { url } = stack.adopt(await createTestDatabase(), ({ drop }) => drop());
    watchbill(url, 'restore', join(dataDir, 'backup.tar'), '--without-key');
    const options = { databaseUrl: url, dataDir, env: { WATCHBILL_SECRET_KEY: undefined } };
    await use(stack.adopt(await startServerProcess(options), ({ close }) => close()));
  },
});

test('an admin chooses what resumes after a restore, and enters a lost secret again', async ({
  page,
  server,
}) => {
  await page.goto('/');
  const banners = page.getByRole('region', { name: 'Warnings' });
  await expect(banners).toContainText('Watchbill is on hold');
  await expect(banners).toContainText('Secrets are missing');
  await link(banners, 'Review').first().click();
  await page.getByRole('radiogroup', { name: 'Check the disks' }).getByText('Resume').click();
  await expect(page.getByText('1 to resume, 2 to cancel.')).toBeVisible();
  await checkPage(page, 'restore-hold');

  await button(page, 'Release the hold').click();
  await button(page.getByRole('dialog'), 'Release').click();
  await expect(banners).not.toContainText('on hold');
  expect((await endedRun(server, runs.resumed)).status).toBe('SUCCEEDED');
  expect((await endedRun(server, runs.cancelled)).status).toBe('CANCELLED');

  await expect(link(page, 'The secret "default/deploy-token"')).toHaveAttribute('href', '/vault?tab=secrets');
  await server.graphql('mutation { saveSecret(input: { name: "deploy-token", value: "again" }) { id } }');
  await expect(page.getByText('Nothing is left to do')).toBeVisible();
  await expect(banners).toBeEmpty();
  await checkPage(page, 'restore-done');
});
