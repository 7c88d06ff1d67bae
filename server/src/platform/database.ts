import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import type { Logger } from 'pino';
import { type Prisma, PrismaClient } from './generated/prisma/client.ts';
import { openPool } from './pool.ts';

/** Somewhere to run SQL: the pool, or one transaction. */
export interface Sql {
  /** The text is prepared and cached, so pass values as parameters. Cast counts to `int`. */
  query<Row = unknown>(text: string, values?: unknown[]): Promise<Row[]>;
  /** Runs once the work so far is committed, and never after a rollback. */
  afterCommit(action: () => void): void;
}

export interface Store extends Sql {
  prisma: Prisma.TransactionClient;
}

export interface Database extends Store {
  prisma: PrismaClient;
  pool: pg.Pool;
  /** For leases and signs of life, which must not queue behind a busy pool. A statement has 5 seconds. */
  vital: Sql;
  /** When Postgres last refused this process a write for lack of room, on the clock of `performance.now()`. */
  diskFullAt(): number;
  /** Use only `tx` inside: waiting for a second connection while holding one can exhaust the pool. */
  transaction<T>(work: (tx: Store) => Promise<T>): Promise<T>;
  /** A transaction without Prisma, for the hot path. */
  sqlTransaction<T>(work: (tx: Sql) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

const POOL_SIZE = 16;
const TRANSACTION_LIMITS = { maxWait: 30_000, timeout: 120_000 };
const VITAL_POOL = { max: 2, connectionTimeoutMillis: 5000, query_timeout: 5000 };
const DISK_FULL = '53100';

export function openDatabase(url: string, log: Logger): Database {
  const pool = openPool(url, log, { max: POOL_SIZE });
  const vitalPool = openPool(url, log, VITAL_POOL);
  let diskFullAt = -Infinity;
  // Heard on the wire, so that it does not matter which library sent the statement or who catches its error.
  for (const watched of [pool, vitalPool]) {
    watched.on('connect', (client) =>
      client.connection.on('errorMessage', (error) => isDiskFull(error) && (diskFullAt = performance.now())),
    );
  }
  const prisma = new PrismaClient({ adapter: new PrismaPg(pool) });
  const statementNames = new Map<string, string>();

  function preparedOn(client: pg.Pool | pg.PoolClient): Sql['query'] {
    return async <Row>(text: string, values?: unknown[]) => {
      let name = statementNames.get(text);
      if (!name) statementNames.set(text, (name = `s${statementNames.size}`));
      return (await client.query({ name, text, values })).rows as Row[];
    };
  }

  return {
    prisma,
    pool,
    query: preparedOn(pool),
    afterCommit: (action) => action(),
    vital: { query: preparedOn(vitalPool), afterCommit: (action) => action() },
    diskFullAt: () => diskFullAt,
    transaction: (work) =>
      thenRunActions((afterCommit) =>
        prisma.$transaction(
          (tx) =>
            work({
              prisma: tx,
              afterCommit,
              query: (text, values = []) => tx.$queryRawUnsafe(text, ...values),
            }),
          TRANSACTION_LIMITS,
        ),
      ),
    sqlTransaction: (work) =>
      thenRunActions((afterCommit) =>
        inTransaction(pool, (client) => work({ query: preparedOn(client), afterCommit })),
      ),
    async close() {
      await prisma.$disconnect();
      await Promise.all([pool.end(), vitalPool.end()]);
    },
  };
}

export async function inTransaction<T>(
  pool: pg.Pool,
  work: (client: pg.PoolClient) => Promise<T>,
): Promise<T> {
  const client = await pool.connect();
  let broken = false;
  try {
    await client.query('BEGIN');
    const result = await work(client);
    await client.query('COMMIT');
    return result;
  } catch (error) {
    await client.query('ROLLBACK').catch(() => (broken = true));
    throw error;
  } finally {
    client.release(broken);
  }
}

async function thenRunActions<T>(commit: (afterCommit: Sql['afterCommit']) => Promise<T>): Promise<T> {
  const actions: (() => void)[] = [];
  const result = await commit((action) => actions.push(action));
  for (const action of actions) action();
  return result;
}

/** An error from pg, or from Prisma with pg's inside it. */
interface DatabaseFault {
  code?: unknown;
  meta?: { driverAdapterError?: { cause?: { originalCode?: string } } };
  cause?: { originalCode?: string };
}

/** Postgres's code for an error, whichever library it came through. */
export function sqlStateOf(error: unknown): unknown {
  const { code, meta, cause } = (error ?? {}) as DatabaseFault;
  return meta?.driverAdapterError?.cause?.originalCode ?? cause?.originalCode ?? code;
}

export function isDiskFull(error: unknown): boolean {
  return sqlStateOf(error) === DISK_FULL;
}

/** True when Postgres rejected the data itself (SQLSTATE classes 22, 23 and 54), so trying again cannot help. */
export function isDataError(error: unknown): boolean {
  return error instanceof pg.DatabaseError && /^(22|23|54)/.test(error.code ?? '');
}
