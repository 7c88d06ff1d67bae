import { join } from 'node:path';
import { z } from 'zod';
import { allowedHostSchema } from '../agents/outgoing/allow-list.ts';
import type { Config } from '../platform/config.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import { dataDirOf } from './data-dir.ts';

const whole = (min: number, max: number) => {
  const advice = `Use a whole number from ${min} to ${max}.`;
  return z.coerce.number(advice).int(advice).min(min, advice).max(max, advice);
};
const flag = z.stringbool({ error: 'Use true or false.' });

/** Every setting that the server reads. The table in docs/operating.md is checked against it. */
export const environmentSchema = z.object({
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'Use the form postgres://user:password@host:5432/database.')
    .optional(),
  WATCHBILL_DATA_DIR: z.string().optional(),
  WATCHBILL_POSTGRES_VERSION: whole(15, 99).optional(),
  WATCHBILL_MIN_FREE_MB: whole(64, 1_000_000).optional(),
  WATCHBILL_DATABASE_ROOM_GB: whole(1, 1_000_000).optional(),
  WATCHBILL_HOST: z.string().default('127.0.0.1'),
  WATCHBILL_PORT: whole(0, 65_535).default(4700),
  WATCHBILL_PUBLIC_URL: z
    .url({ protocol: /^https?$/, error: 'Use the form https://watchbill.example.com.', abort: true })
    .refine((url) => new URL(url).pathname === '/', 'Watchbill needs a host name of its own, with no path.')
    .transform((url) => new URL(url).origin)
    .optional(),
  WATCHBILL_TRUST_PROXY: flag.default(false),
  WATCHBILL_SECRET_KEY: z.string().min(32, 'Use 32 characters or more.').optional(),
  WATCHBILL_ADMIN_TOKEN: z.string().optional(),
  WATCHBILL_ALLOW_HOSTS: z
    .string()
    .default('')
    .transform((text) => text.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(allowedHostSchema)),
  WATCHBILL_RATE_LIMIT: whole(1, 1_000_000).optional(),
  WATCHBILL_WORKER_SLOTS: whole(1, 100_000).default(1000),
  WATCHBILL_WORKER_CALLS: whole(1, 100_000).optional(),
  WATCHBILL_DRAIN_SECONDS: whole(1, 86_400).optional(),
  WATCHBILL_NOTIFY: flag.default(true),
  WATCHBILL_POLL_INTERVAL_MS: whole(10, 60_000).default(1000),
  WATCHBILL_LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['debug', 'info', 'warn', 'error', 'silent']))
    .default('info'),
});

export interface Settings extends Omit<Config, 'databaseUrl'> {
  /** Left out to use the embedded Postgres. */
  databaseUrl?: string;
  /** The embedded Postgres's major version. */
  postgresVersion?: number;
  /** Left out to wait for as long as the nodes in progress take. */
  drainSeconds?: number;
}

export function settingsFrom(env: NodeJS.ProcessEnv): Settings {
  // Environment files leave stray spaces and carriage returns, and an empty value means "not set".
  const given = Object.fromEntries(
    Object.entries(env).map(([name, value]) => [name, value?.trim() || undefined]),
  );
  const values = parseOrRefuse(environmentSchema, given, 'invalid_setting');
  const dataDir = dataDirOf(given);
  return {
    databaseUrl: values.DATABASE_URL,
    dataDir,
    databaseFolder: values.DATABASE_URL ? undefined : join(dataDir, 'postgres'),
    postgresVersion: values.WATCHBILL_POSTGRES_VERSION,
    minFreeMb: values.WATCHBILL_MIN_FREE_MB,
    databaseRoomGb: values.WATCHBILL_DATABASE_ROOM_GB,
    host: values.WATCHBILL_HOST,
    port: values.WATCHBILL_PORT,
    publicUrl: values.WATCHBILL_PUBLIC_URL,
    trustProxy: values.WATCHBILL_TRUST_PROXY,
    secretKey: values.WATCHBILL_SECRET_KEY,
    adminToken: values.WATCHBILL_ADMIN_TOKEN,
    allowHosts: values.WATCHBILL_ALLOW_HOSTS,
    rateLimit: values.WATCHBILL_RATE_LIMIT,
    workerSlots: values.WATCHBILL_WORKER_SLOTS,
    workerCalls: values.WATCHBILL_WORKER_CALLS,
    drainSeconds: values.WATCHBILL_DRAIN_SECONDS,
    notifications: values.WATCHBILL_NOTIFY,
    pollIntervalMs: values.WATCHBILL_POLL_INTERVAL_MS,
    logLevel: values.WATCHBILL_LOG_LEVEL,
  };
}
