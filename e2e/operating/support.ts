import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { createTestDatabase } from '../../server/test/support/postgres.ts';
import { CLI_PATH } from '../../server/test/support/server-process.ts';
import { cliDriver } from '../cli/drive.ts';

/** Each was written by that version's `watchbill backup`. Every later version must carry on from it. */
export const releasedBackup = (version) => join(import.meta.dirname, `backups/${version}.tar`);

export const releasedDataFolder = (version) => join(import.meta.dirname, `data-folders/${version}.tar.gz`);

export const watchbill = (env) => cliDriver([process.execPath, CLI_PATH], { env });

/** Things that last until the end of the test file. */
export function useResources() {
  const stack = new AsyncDisposableStack();
  afterAll(() => stack.disposeAsync());
  const folder = () =>
    stack.adopt(mkdtempSync(join(tmpdir(), 'watchbill-')), (path) => rmSync(path, { recursive: true }));
  return {
    folder,
    keep: (resource) => stack.adopt(resource, () => resource.close()),
    /** An empty database and data folder, with a command line that is pointed at them. */
    async emptyPlace() {
      const { url: databaseUrl } = stack.adopt(await createTestDatabase(), ({ drop }) => drop());
      const dataDir = folder();
      const env = { DATABASE_URL: databaseUrl, WATCHBILL_DATA_DIR: dataDir };
      return { databaseUrl, dataDir, env, cli: watchbill(env) };
    },
  };
}

export async function releaseHold(api, choices) {
  const { releaseHold } = await api.graphql(
    `mutation ($resume: [ID!], $cancel: [ID!], $others: HoldChoice, $runCleanup: Boolean) {
      releaseHold(resume: $resume, cancel: $cancel, others: $others, runCleanup: $runCleanup) { resumed cancelled }
    }`,
    choices,
  );
  return releaseHold;
}

export async function newestRunOf(api, workflowId) {
  const { runs } = await api.graphql(`{ runs(workflowId: "${workflowId}") { nodes { id } } }`);
  return runs.nodes[0].id;
}

export function sendWebhook(api, id, secret, body = {}) {
  const headers = { authorization: `Bearer ${secret}` };
  return fetch(`${api.url}/hooks/${id}`, { method: 'POST', headers, body: JSON.stringify(body) });
}
