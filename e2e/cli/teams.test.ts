import { afterAll, expect, test } from 'vitest';
import { chain, endedRun, parkedRun, saveWorkflow, startRun } from '../../server/test/support/runs.ts';
import { memberWith, saveGroup } from '../../server/test/support/teams.ts';
import { startTestApp } from '../../server/test/support/test-app.ts';
import { CLI_PATH } from '../../server/test/support/server-process.ts';
import { cliDriver } from './drive.ts';

const app = await startTestApp();
afterAll(app.close);
const run = ({ token }, ...args) =>
  cliDriver([process.execPath, CLI_PATH], { env: { WATCHBILL_URL: app.url, WATCHBILL_TOKEN: token } }).run(
    args,
  );

test('a member lists and runs only what is granted, and a refusal gives the allowed values', async () => {
  const nodes = [
    { id: 'unit', kind: 'input', options: ['nginx', 'cron'] },
    { id: 'say', kind: 'tool', tool: 'set', args: { value: '{{ inputs.unit }}' } },
  ];
  for (const folder of ['desk', 'dba']) await saveWorkflow(app, { id: folder, folder, nodes });
  const member = await memberWith(app, { desk: 'RUN' });
  expect(JSON.parse((await run(member, 'workflow', 'list', '--json')).stdout).map(({ id }) => id)).toEqual([
    'desk',
  ]);
  expect(await run(member, 'workflow', 'run', 'desk', '--set', 'unit=cron')).toMatchObject({
    code: 0,
    stdout: 'cron\n',
  });
  expect(await run(member, 'workflow', 'run', 'desk', '--set', 'unit=sshd')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/nginx.*cron/),
  });
  expect((await run(member, 'workflow', 'run', 'dba')).stderr).toMatch(/no workflow/);
});

test('two approvers find and answer a wait of a run that they cannot see', async () => {
  const [first, second] = [await app.as('MEMBER', { name: 'First' }), await app.as('MEMBER')];
  await saveGroup(app, 'DBAs', [first, second]);
  const ask = {
    id: 'ask',
    kind: 'interrupt',
    approval: true,
    message: 'Promote?',
    approvers: 'DBAs',
    required: 2,
  };
  const { id } = await parkedRun(app, await startRun(app, await saveWorkflow(app, chain(ask))));
  expect((await run(first, 'runs', 'waits')).stdout).toContain(id);
  expect((await run(first, 'runs', 'answer', id, '--approve', '--comment', 'Looks right')).stdout).toBe(
    'Approved ask. It needs 1 more.\n',
  );
  await expect
    .poll(async () => (await run(second, 'runs', 'answer', id)).stderr)
    .toMatch(/Needs: 2 of DBAs\s+Approved by First: Looks right/);
  expect((await run(second, 'runs', 'answer', id, '--approve')).stdout).toBe('Approved ask.\n');
  expect((await endedRun(app, id)).status).toBe('SUCCEEDED');
});
