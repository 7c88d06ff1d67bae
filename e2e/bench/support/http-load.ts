import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from 'graphql-ws';
import pg from 'pg';
import { Pool } from 'undici';
import { ADMIN_TOKEN } from '../../../server/test/support/api-client.ts';
import { timed } from './figures.ts';

export const CONNECTIONS = 200;
const RUN = `mutation ($commandId: ID!, $workflowId: ID!) {
  runWorkflow(commandId: $commandId, workflowId: $workflowId) { run { id } }
}`;

const FOLLOW =
  'subscription ($runId: ID!) { runEvents(runId: $runId) { seq ... on RunStatusChanged { runStatus } } }';

/** A script that launches runs over HTTP, one mutation each. */
export async function openHttpLoad(url, databaseUrl) {
  const pool = new Pool(url, { connections: CONNECTIONS });
  const db = new pg.Client(databaseUrl);
  await db.connect();

  const socket = createClient({
    url: `${url.replace('http', 'ws')}/graphql`,
    webSocketImpl: WebSocket,
    lazyCloseTimeout: 60_000,
    connectionParams: { authorization: `Bearer ${ADMIN_TOKEN}` },
  });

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
    /** As the app does it: a mutation, and then a subscription on the socket that is open. */
    async followOne(workflowId) {
      const variables = { runId: await launch(workflowId) };
      const events = await Array.fromAsync(socket.iterate({ query: FOLLOW, variables }));
      assert.equal(events.at(-1).data.runEvents.runStatus, 'SUCCEEDED');
    },
    close: () => Promise.all([pool.close(), db.end(), socket.dispose()]),
  };
}
