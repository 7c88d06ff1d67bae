import pg from 'pg';
import { AppError, messageOf } from './errors.ts';

const CONNECT_TIMEOUT_MS = 30_000;
const KEEPALIVE_AFTER_MS = 10_000;
const TLS_REFUSALS = /^(SELF_SIGNED_|DEPTH_ZERO_SELF_SIGNED_|UNABLE_TO_(GET_ISSUER|VERIFY))/;

/** What every connection is opened with. It has no start-up parameters of its own, since PgBouncer refuses them. */
export function connectionTo(url: string): pg.ClientConfig {
  return {
    connectionString: withExplicitSslMode(url),
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEPALIVE_AFTER_MS,
  };
}

/** Lends `work` a connection outside every pool. */
export async function withConnection<T>(
  config: pg.ClientConfig,
  work: (client: pg.Client) => Promise<T>,
): Promise<T> {
  const client = new pg.Client(config);
  // Without a listener, a dropped connection would end the process. Queries on it still reject.
  client.on('error', () => {});
  try {
    await client.connect();
    return await work(client);
  } finally {
    // Not awaited: a server that has gone silent never answers the goodbye.
    void client.end();
  }
}

/** pg checks the certificate in each of these modes, and warns that a later version will stop. This keeps the check. */
function withExplicitSslMode(url: string): string {
  const start = url.indexOf('?');
  const params = new URLSearchParams(start < 0 ? '' : url.slice(start));
  const mode = params.get('sslmode') ?? '';
  if (params.has('uselibpqcompat') || !['prefer', 'require', 'verify-ca'].includes(mode)) return url;
  if (mode === 'verify-ca' && params.has('sslrootcert')) params.set('uselibpqcompat', 'true');
  else params.set('sslmode', 'verify-full');
  return `${url.slice(0, start)}?${params}`;
}

/** Says in words why Watchbill could not work with this address. */
export async function refuseUnusableDatabase(url: string): Promise<void> {
  const config = connectionTo(url);
  const hasSessions = await withConnection(config, (first) =>
    withConnection(config, (second) => keepTheirSessions(first, second)),
  ).catch((thrown: unknown) => {
    // A host name with several addresses fails with one error for each.
    const error = (thrown instanceof AggregateError ? thrown.errors[0] : thrown) as NodeJS.ErrnoException;
    throw new AppError(
      'database_unavailable',
      `Cannot connect to Postgres (${messageOf(error)}). ${adviceOn(error)}`,
    );
  });
  if (hasSessions) return;
  throw new AppError(
    'invalid_setting',
    'DATABASE_URL leads to a pooler that shares Postgres sessions between clients, such as PgBouncer in transaction ' +
      'mode. Watchbill needs its own. Set pool_mode = session for this database, or connect to Postgres directly.',
  );
}

/** A pooler that reuses its newest session gives both clients the same one, and one that rotates gives a client two. */
async function keepTheirSessions(first: pg.Client, second: pg.Client): Promise<boolean> {
  const pids: unknown[] = [];
  for (const client of [first, first, second, second, first])
    pids.push((await client.query<{ pid: number }>('SELECT pg_backend_pid() AS pid')).rows[0]?.pid);
  return new Set([pids[0], pids[1], pids[4]]).size === 1 && pids[2] === pids[3] && pids[0] !== pids[2];
}

function adviceOn({ code = '' }: NodeJS.ErrnoException): string {
  if (TLS_REFUSALS.test(code))
    return 'To trust a private CA, add sslrootcert=<its PEM file> to DATABASE_URL.';
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return 'Use a name that the certificate has, or sslmode=verify-ca with sslrootcert, in DATABASE_URL.';
  return 'Check DATABASE_URL.';
}
