import { tmpdir } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { ADMIN_TOKEN } from '../../server/test/support/api-client.ts';
import { tool } from '../../server/test/support/automations.ts';
import { saveWorkflow } from '../../server/test/support/runs.ts';
import { CLI_PATH } from '../../server/test/support/server-process.ts';
import { startTestApp } from '../../server/test/support/test-app.ts';
import { cliDriver } from './drive.ts';

test('--set and --json keep the digits of numbers', async () => {
  const app = await startTestApp();
  onTestFinished(() => app.close());
  await saveWorkflow(app, {
    id: 'echo',
    nodes: [
      { id: 'id', kind: 'input', type: 'number' },
      { id: 'data', kind: 'input', type: 'json' },
      tool('out', 'set', { value: ['{{ inputs.id }}', '{{ inputs.data }}'] }),
    ],
  });
  const cli = cliDriver([process.execPath, CLI_PATH, '--url', app.url, '--token', ADMIN_TOKEN], {
    cwd: tmpdir(),
  });
  const { stdout } = await cli.run(
    'workflow run echo --set id=7301234567890123457 --set data={"v":1.10} --json'.split(' '),
  );
  expect(stdout).toContain('"output":[7301234567890123457,{"v":1.10}]');
});
