// A pool whose queries cannot hang on a server that has vanished.
//
// After a failover, or when a firewall forgets a connection, TCP waits a quarter of an hour for an answer. A plain time
// limit would also cut off a migration or a large delete. So when a query has been silent for a few seconds, the pool
// asks Postgres over a new connection what that session is doing, and waits on only if it is at work.
import type { Socket } from 'node:net';
import pg from 'pg';
import type { Logger } from 'pino';
import { createLoop } from './background.ts';
import { connectionTo, withConnection } from './connection.ts';

const SESSION_SETTINGS = [
  // Prisma sends times without a zone, and pg reads only this style of date.
  `TimeZone = 'UTC'`,
  `DateStyle = 'ISO, MDY'`,
  `default_transaction_isolation = 'read committed'`,
  // A frozen process must not keep its row locks for longer than its lease.
  `idle_in_transaction_session_timeout = '10s'`,
  'jit = off',
  // A prepared statement keeps its plan. One that was made while a table was small must still suit a burst.
  'enable_seqscan = off',
  // With the default, meant for spinning disks, statements that take a list of ids are planned again at every call.
  'random_page_cost = 1.1',
];
const SET_UP = SESSION_SETTINGS.map((setting) => `SET ${setting};`).join('');
/** A pid alone could belong to another session on the server that took over. */
const SESSION_ID = `pid || ' ' || extract(epoch FROM backend_start)`;

const LOOK_INTERVAL_MS = 1000;
const ASK_AFTER_MS = 3000;
const ASK_TIMEOUT_MS = 5000;
/** How long a query may be silent, by what Postgres says of its session. */
const PATIENCE_MS = { gone: 0, unreachable: 10_000, idle: 30_000, working: Infinity };

type Standing = keyof typeof PATIENCE_MS;

interface Watched {
  sessionId?: string;
  bytes: number;
  activeAt: number;
}

export function openPool(url: string, log: Logger, options: pg.PoolConfig): pg.Pool {
  const connection = connectionTo(url);
  const clients = new Map<pg.Client, Watched>();
  const pool = new pg.Pool({
    ...connection,
    ...options,
    idleTimeoutMillis: 60_000,
    // oxlint-disable-next-line typescript/no-misused-promises -- the pool awaits it, though its types do not say so
    onConnect: (client) => setUp(client as pg.Client),
  });
  pool.on('error', (error) => log.warn({ reason: error.message }, 'idle database connection lost'));

  async function setUp(client: pg.Client): Promise<void> {
    const watched: Watched = { bytes: 0, activeAt: performance.now() };
    clients.set(client, watched);
    // Without a listener, a dropped connection would end the process. Queries on it still reject.
    client.on('error', () => {}).on('end', () => clients.delete(client));
    await client.query(SET_UP);
    const { rows } = await client.query<{ id: string }>(
      `SELECT ${SESSION_ID} AS id FROM pg_stat_get_activity(pg_backend_pid())`,
    );
    watched.sessionId = rows[0]?.id;
  }

  function silenceOf(client: pg.Client, watched: Watched): number {
    const { bytesRead, bytesWritten } = client.connection.stream as Socket;
    const isAnswered = (client as pg.Client & { readyForQuery: boolean }).readyForQuery;
    if (isAnswered || watched.bytes !== bytesRead + bytesWritten) watched.activeAt = performance.now();
    watched.bytes = bytesRead + bytesWritten;
    return performance.now() - watched.activeAt;
  }

  const watching = createLoop({
    name: 'watching database connections',
    log,
    intervalMs: LOOK_INTERVAL_MS,
    async pass() {
      if (pool.ended) return void watching.stop();
      if (![...clients].some(([client, watched]) => silenceOf(client, watched) >= ASK_AFTER_MS)) return;
      const asked = [...clients].map(([client, watched]) => ({ client, watched, id: watched.sessionId }));
      const standingOf = await askAboutSessions(connection);
      for (const { client, watched, id } of asked) {
        const standing = standingOf(id);
        if (silenceOf(client, watched) < PATIENCE_MS[standing]) continue;
        log.warn({ standing }, 'dropped a silent database connection');
        client.connection.stream.destroy(new Error('Postgres stopped answering on this connection.'));
      }
    },
  });
  watching.start();
  pool.on('remove', watching.wake);
  return pool;
}

async function askAboutSessions(connection: pg.ClientConfig): Promise<(id: string | undefined) => Standing> {
  const limits = { connectionTimeoutMillis: ASK_TIMEOUT_MS, query_timeout: ASK_TIMEOUT_MS };
  try {
    // A session that waits for its client is not at work, unless it is a COPY, whose pace the client sets.
    const { rows } = await withConnection({ ...connection, ...limits }, (client) =>
      client.query<{ id: string; working: boolean }>(
        `SELECT ${SESSION_ID} AS id, wait_event_type IS DISTINCT FROM 'Client' OR query LIKE 'COPY %' AS working
         FROM pg_stat_activity WHERE usename = session_user`,
      ),
    );
    const sessions = new Map<string, Standing>(
      rows.map(({ id, working }) => [id, working ? 'working' : 'idle']),
    );
    return (id) => (id === undefined ? 'idle' : (sessions.get(id) ?? 'gone'));
  } catch (error) {
    // A refusal, such as "too many connections", at least shows that a server is there.
    return () => (error instanceof pg.DatabaseError ? 'idle' : 'unreachable');
  }
}
