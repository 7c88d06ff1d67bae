import { afterAll, expect, test } from 'vitest';
import { createAutomation, emitEvent, runOnce, SLOW, tool } from '../../server/test/support/automations.ts';
import { CLI_PATH, startServerProcess } from '../../server/test/support/server-process.ts';
import { cliDriver } from './drive.ts';

const server = await startServerProcess();
const cli = cliDriver([process.execPath, CLI_PATH], { env: { WATCHBILL_DATA_DIR: server.dataDir } });
afterAll(() => server.close());

const printed = async (...args) => (await cli.run(['automations', ...args])).stdout;

test('a failing automation is listed, muted, unmuted and cleared', async () => {
  const workflow = { nodes: [tool('check', 'fail', { message: 'The disk is gone.' })] };
  const id = await createAutomation(server, { workflow, retry: { attempts: 1 } });
  await runOnce(server, id);
  await printed('mute', id, '2h', '--reason', 'A new disk is on its way');
  expect(await printed('list', '--unhealthy')).toContain('failing, muted');
  expect(await printed('open', id)).toMatch(
    /failing, muted since .*The disk is gone.*\nMuted until .*on its way/,
  );
  await printed('unmute', id);
  expect(await printed('open', id)).not.toContain('uted');
  await printed('clear', id);
  expect(await cli.json(['automations', 'list', '--unhealthy'])).toEqual([]);
});

test('one of several keys is answered', async () => {
  const trigger = { event: { type: 'alert', dedupeKey: '{{ trigger.payload.host }}', maxParallel: 2 } };
  const id = await createAutomation(server, { workflow: SLOW, trigger });
  for (const host of ['web-1', 'web-2']) await emitEvent(server, 'alert', { host });
  await expect.poll(() => cli.json(['runs', 'waits'])).toHaveLength(2);
  expect((await cli.run(['automations', 'answer', id, '--approve'])).code).toBe(2);
  await printed('answer', id, '--key', 'web-2', '--approve');
  await expect
    .poll(async () => {
      const query = `{ automation(id: "${id}") { occurrences { nodes { key status } } } }`;
      const { nodes } = (await server.graphql(query)).automation.occurrences;
      return nodes.filter(({ status }) => status === 'SUCCEEDED').map(({ key }) => key);
    })
    .toEqual(['web-2']);
});

test('a heartbeat monitor needs no workflow', async () => {
  const { stdout } = await cli.run(['schedule', '--webhook', '--expect', '26h', '--id', 'backup-on-db-1']);
  expect(stdout).toContain('/hooks/backup-on-db-1');
});
