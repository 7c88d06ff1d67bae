import { expect, onTestFinished, test } from 'vitest';
import { QUICK, readAutomation, runOnce } from '../../server/test/support/automations.ts';
import { saveWorkflow } from '../../server/test/support/runs.ts';
import { CLI_PATH, startServerProcess } from '../../server/test/support/server-process.ts';
import { cliDriver } from './drive.ts';

test(
  'an automation keeps less, and an admin sees and frees what it takes',
  { timeout: 120_000 },
  async () => {
    const server = await startServerProcess();
    onTestFinished(server.close);
    const cli = cliDriver([process.execPath, CLI_PATH], { env: { WATCHBILL_DATA_DIR: server.dataDir } });
    const outputOf = async (line) => (await cli.run(line.split(' '))).stdout;
    await outputOf(
      `schedule --workflow ${await saveWorkflow(server, QUICK)} --manual --id check --keep-quiet 7d`,
    );
    expect(
      (await server.graphql('{ automation(id: "check") { keepQuietFor } }')).automation.keepQuietFor,
    ).toBe('7d');
    expect(await outputOf('automations keep-quiet check all')).toContain('as long as the rest');
    for (let count = 0; count < 2; count++) await runOnce(server, 'check');
    expect(await outputOf('storage')).toMatch(/The database takes [\d.]+ MB[^]*check .* kB/);
    await outputOf('storage free --keep-days 0 --automation check');
    expect((await readAutomation(server, 'check')).occurrences).toHaveLength(1);
  },
);
