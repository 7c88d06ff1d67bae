import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { extract } from 'tar';
import { beforeAll, describe, expect, test } from 'vitest';
import { accountFor } from '../../server/src/platform/postgres-programs.ts';
import { afterOccurrences, finish } from '../../server/test/support/automations.ts';
import { answerWait, endedRun, readRun, rerun } from '../../server/test/support/runs.ts';
import { addSshServer } from '../../server/test/support/sshd.ts';
import { startTestApp } from '../../server/test/support/test-app.ts';
import {
  newestRunOf,
  releasedBackup,
  releasedDataFolder,
  releaseHold,
  sendWebhook,
  useResources,
} from './support.ts';
import { startServerProcess } from '../../server/test/support/server-process.ts';

const { keep, emptyPlace, folder } = useResources();
let app;

/** Both were made by 0.2.0 itself: the folder by restoring the backup into its embedded Postgres. */
const SOURCES = {
  async backup() {
    const { cli, databaseUrl, dataDir } = await emptyPlace();
    // It holds its master key, as backups then did.
    expect(await cli.json(['restore', releasedBackup('0.2.0')])).toMatchObject({
      hasKey: true,
      onHold: true,
    });
    const restored = await startTestApp({ databaseUrl, dataDir, secretKey: undefined });
    await releaseHold(restored, { others: 'RESUME' });
    return restored;
  },
  async 'data folder'() {
    const dataDir = folder();
    await extract({ file: releasedDataFolder('0.2.0'), cwd: dataDir, preserveOwner: false });
    // An archive cannot know which account Postgres has on this machine.
    const account = await accountFor(dataDir);
    if (account) execFileSync('chown', ['-R', `${account.uid}:${account.gid}`, join(dataDir, 'postgres')]);
    return startServerProcess({ embedded: true, dataDir, env: { WATCHBILL_SECRET_KEY: undefined } });
  },
};

async function approved(workflowId) {
  const { id, waits } = await readRun(app, await newestRunOf(app, workflowId));
  await answerWait(app, waits[0].id, 'RESUME');
  return endedRun(app, id);
}

describe.each(Object.keys(SOURCES))('from a %s', (source) => {
  beforeAll(async () => {
    app = keep(await SOURCES[source]());
  }, 300_000);

  test('a parked run goes on with its earlier outputs', async () => {
    expect(await approved('parked')).toMatchObject({ status: 'SUCCEEDED', output: 'a €,b € then after' });
  });

  test('a parked run keeps its typed password, and the vault its secret', async () => {
    const sshd = keep(await addSshServer(app, { name: 'db-1' }));
    writeFileSync(join(sshd.home, 'expected'), 'typed-for-one-run a-token-from-0.2.0');
    expect(await approved('typed')).toMatchObject({ status: 'SUCCEEDED', output: 'same' });
  });

  test('a queued run starts', async () => {
    const { runs } = await app.graphql('{ runs(workflowId: "quick", source: API) { nodes { id } } }');
    expect(await endedRun(app, runs.nodes[0].id)).toMatchObject({ status: 'SUCCEEDED', output: 'done' });
  });

  test('a failed run is re-run with its results kept', async () => {
    const again = await endedRun(
      app,
      await rerun(app, await newestRunOf(app, 'failed'), { fromFailure: true }),
    );
    const { run } = await app.graphql(`{ run(id: "${again.id}") { node(path: "first") { kept output } } }`);
    expect(run.node).toEqual({ kept: true, output: 'kept' });
  });

  test('a webhook keeps its secret, its run in progress and its queue', async () => {
    expect((await sendWebhook(app, 'hook', 'a-webhook-secret-from-0.2.0', { n: 3 })).status).toBe(202);
    for (let count = 0; count < 3; count++) await finish(app, 'hook');
    const { occurrences } = await afterOccurrences(app, 'hook', 3);
    expect(occurrences.map(({ answer }) => answer)).toEqual(['1', '2', '3']);
  });
});
