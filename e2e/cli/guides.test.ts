// Each guide's commands, pasted into a shell as they stand.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';
import { ADMIN_TOKEN } from '../../server/test/support/api-client.ts';
import { startModelServer } from '../../server/test/support/model-server.ts';
import { CLI_PATH, cleanEnvironment } from '../../server/test/support/server-process.ts';
import { addSshServer } from '../../server/test/support/sshd.ts';
import { startTestApp } from '../../server/test/support/test-app.ts';

const root = join(import.meta.dirname, '../..');
const folder = mkdtempSync(join(tmpdir(), 'watchbill-'));
symlinkSync(join(root, 'examples'), join(folder, 'examples'));
const app = await startTestApp();
const model = await startModelServer();
await model.saveKey(app);
const sshd = await addSshServer(app, { name: 'web-1', tags: ['web'] });
for (const name of ['db-1', 'backup-1', 'lb-1']) await sshd.register(app, { name });
afterAll(async () => {
  await Promise.all([app.close(), sshd.close(), model.close()]);
  rmSync(folder, { recursive: true });
});

function blocksOf(guide, language) {
  const text = readFileSync(join(root, `docs/guides/${guide}.md`), 'utf8');
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(([, block]) => block);
}

async function follow(guide, { stdin = '', before = '' } = {}) {
  const watchbill = `watchbill() { '${process.execPath}' '${CLI_PATH}' "$@"; }`;
  const env = { ...cleanEnvironment(), WATCHBILL_URL: app.url, WATCHBILL_TOKEN: ADMIN_TOKEN };
  const script = [watchbill, before, ...blocksOf(guide, 'sh')].join('\n');
  const running = promisify(execFile)('sh', ['-ec', script], { cwd: folder, env });
  running.child.stdin.end(stdin);
  return (await running).stdout;
}

const automation = async (id) =>
  (await app.graphql(`{ automation(id: "${id}") { state expectSuccessWithin } }`)).automation;

test('back up a database', async () => {
  await follow('back-up-a-database', { stdin: 'a-database-password' });
  expect(await automation('nightly-dump')).toEqual({ state: 'ACTIVE', expectSuccessWithin: '26h' });
});

test('patch a fleet', async () => {
  expect(await follow('patch-a-fleet')).toContain('web-1 (1)');
  expect(await automation('weekly-patch')).toMatchObject({ state: 'ACTIVE' });
});

test('act on an alert', async () => {
  expect(await follow('act-on-an-alert')).toContain('/hooks/restart-on-alert');
});

test('delegate a task', async () => {
  writeFileSync(join(folder, 'restart-service.yaml'), blocksOf('delegate-a-task', 'yaml')[0]);
  const member = await app.as('MEMBER', { email: 'desk@example.com' });
  await follow('delegate-a-task');
  expect((await member.graphql('{ workflows { nodes { id } } }')).workflows.nodes).toEqual([
    { id: 'restart-service' },
  ]);
});

test('move from cron', async () => {
  await follow('move-from-cron', { before: `ssh() { printf '# Rotate logs\\n0 4 * * * logrotate x\\n'; }` });
  const { automations } = await app.graphql('{ automations(search: "Rotate") { nodes { state } } }');
  expect(automations.nodes).toEqual([{ state: 'PAUSED' }]);
});
