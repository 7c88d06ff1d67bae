import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { Pool } from 'undici';
import { ADMIN_TOKEN } from '../../../server/test/support/api-client.ts';
import { timed } from './figures.ts';

const CONNECTIONS = 100;
const RUN = `mutation ($commandId: ID!, $workflowId: ID!) {
  runWorkflow(commandId: $commandId, workflowId: $workflowId) { run { id } }
}`;

/** A script that launches runs over HTTP, one mutation each. */
export async function openHttpLoad(url, databaseUrl) {
  const pool = new Pool(url, { connections: CONNECTIONS });
  const db = new pg.Client(databaseUrl);
  await db.connect();

  async function launch(workflowId) {
    const { body } = await pool.request({
      method: 'POST',
      path: '/graphql',
      headers: { 'content-type': 'application/json', authorization: `Bearer ${ADMIN_TOKEN}` },
      body: JSON.stringify({ query: RUN, variables: { commandId: randomUUID(), workflowId } }),
    });
    const { data, errors } = await body.json();
    assert.equal(errors, undefined);
    return data.runWorkflow.run.id;
  }

  return {
    /** From the first request until the last run has committed its end. */
    async runAll(workflowId, count) {
      let ids;
      const elapsed = await timed(async () => {
        ids = await Promise.all(Array.from({ length: count }, () => launch(workflowId)));
        const busy = `SELECT 1 FROM run WHERE status IN ('QUEUED', 'RUNNING') AND workflow_id = $1 LIMIT 1`;
        while ((await db.query(busy, [workflowId])).rowCount > 0) await sleep(5);
      });
      const done = await db.query(`SELECT 1 FROM run WHERE id = ANY($1) AND status = 'SUCCEEDED'`, [ids]);
      assert.equal(done.rowCount, count);
      return elapsed;
    },
    close: () => Promise.all([pool.close(), db.end()]),
  };
}
