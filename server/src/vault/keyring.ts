import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';
import type { Config } from '../platform/config.ts';
import type { Database, Sql, Store } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import { takeTurns } from '../platform/take-turns.ts';
import { KeyFile } from './key-file.ts';

// A random data key encrypts everything, and the master key encrypts only the data key. So rotation rewrites one row,
// and processes that are running, which already hold the data key, are not disturbed by it.

/** Encryption at rest, for every part. What it seals stays readable after the master key is rotated. */
export interface Keyring {
  seal(plain: string): string;
  /** Throws `secret_lost` for what was sealed before a restore that went on without the master key. */
  open(sealed: string): string;
  /** A keyed hash that survives rotation. */
  digest(text: string): string;
}

interface KeyringDeps {
  config: Pick<Config, 'secretKey' | 'dataDir'>;
  db: Database;
}

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Stands in for a sealed value that nobody can open any more, and is followed by what that was. Base64 has no colon. */
export const LOST_MARK = 'lost:';

export function isLost(sealed: string): boolean {
  return sealed.startsWith(LOST_MARK);
}

export async function openKeyring(deps: KeyringDeps): Promise<Keyring> {
  const dataKey = await withKeyringLock(deps.db, async (tx) => {
    const row = await tx.prisma.keyring.findFirst();
    return row ? unwrapDataKey(row.wrappedKey, deps.config) : createDataKey(tx, deps.config);
  });
  const sealingKey = derive(dataKey, 'seal');
  const digestKey = derive(dataKey, 'digest');
  return {
    seal: (plain) => encrypt(sealingKey, plain),
    open(sealed) {
      try {
        return decrypt(sealingKey, sealed);
      } catch {
        throw lostError(sealed);
      }
    },
    digest: (text) => createHmac('sha256', digestKey).update(text).digest('base64url'),
  };
}

function lostError(sealed: string): AppError {
  const cause = 'a backup was restored without its master key';
  return new AppError(
    'secret_lost',
    isLost(sealed)
      ? `The ${sealed.slice(LOST_MARK.length)} was lost when ${cause}. Enter it again.`
      : `A secret value of this run cannot be opened, as happens once ${cause}. Start a new run.`,
  );
}

/** Whether a key opens the `wrapped_key` of a keyring's row. */
export function isMasterKeyOf(wrapped: string, masterKey: string): boolean {
  return Boolean(unwrap(wrapped, masterKey));
}

/** Gives up on all that is sealed so far. */
export async function replaceDataKey(tx: Sql, masterKey: string): Promise<void> {
  await tx.query('UPDATE keyring SET wrapped_key = $1', [wrap(newDataKey(), masterKey)]);
}

interface Rotation {
  /** Where the new key is, unless the caller supplied it. */
  keyFile: string | null;
  /** Where the old key's file went. Backups made before the rotation still need it. */
  retiredFile: string | null;
}

/** Replaces the master key with `newKey`, or, when it lives in a file, with a random one. */
export async function rotateMasterKey({ config, db }: KeyringDeps, newKey?: string): Promise<Rotation> {
  if (config.secretKey && !newKey) {
    throw new AppError('invalid_setting', 'Put the new master key in WATCHBILL_NEW_SECRET_KEY.');
  }
  const file = new KeyFile(config.dataDir);
  await withKeyringLock(db, async (tx) => {
    const row = await tx.prisma.keyring.findFirst();
    if (!row) throw new AppError('not_found', 'There is no key to rotate: Watchbill has never started here.');
    const dataKey = await unwrapDataKey(row.wrappedKey, config);
    await tx.prisma.keyring.updateMany({
      data: { wrappedKey: wrap(dataKey, newKey ?? (await file.stage())) },
    });
  });
  if (config.secretKey) return { keyFile: null, retiredFile: null };
  return withKeyringLock(db, async () =>
    newKey
      ? { keyFile: null, retiredFile: await file.retire() }
      : { keyFile: file.path, retiredFile: await file.promote() },
  );
}

/** Processes that boot or rotate together take turns, so they agree on one key. */
function withKeyringLock<T>(db: Database, work: (tx: Store) => Promise<T>): Promise<T> {
  return db.transaction(async (tx) => {
    await takeTurns(tx, 'watchbill keyring');
    return work(tx);
  });
}

async function createDataKey(tx: Store, config: KeyringDeps['config']): Promise<string> {
  const file = new KeyFile(config.dataDir);
  const masterKey = config.secretKey ?? (await file.read()) ?? (await file.create());
  const dataKey = newDataKey();
  await tx.prisma.keyring.create({ data: { id: 1, wrappedKey: wrap(dataKey, masterKey) } });
  return dataKey;
}

async function unwrapDataKey(wrapped: string, config: KeyringDeps['config']): Promise<string> {
  const file = new KeyFile(config.dataDir);
  const masterKey = config.secretKey ?? (await file.read());
  const dataKey = unwrap(wrapped, masterKey);
  if (dataKey) return dataKey;

  // A rotation may have committed and then died before it could put its file in place.
  const recovered = config.secretKey ? undefined : unwrap(wrapped, await file.readStaged());
  if (recovered) {
    await file.promote();
    return recovered;
  }
  if (masterKey === undefined) {
    throw new AppError(
      'master_key_missing',
      `This database is encrypted, and its master key is missing. Set WATCHBILL_SECRET_KEY, or restore ${file.path}.`,
    );
  }
  const source = config.secretKey ? 'WATCHBILL_SECRET_KEY' : file.path;
  throw new AppError(
    'master_key_wrong',
    `The master key in ${source} is not the one that this database is encrypted with. Restore the right key.`,
  );
}

function newDataKey(): string {
  return randomBytes(32).toString('base64');
}

function wrap(dataKey: string, masterKey: string): string {
  return encrypt(derive(masterKey, 'wrap'), dataKey);
}

function unwrap(wrapped: string, masterKey: string | undefined): string | undefined {
  try {
    return masterKey && decrypt(derive(masterKey, 'wrap'), wrapped);
  } catch {
    return undefined;
  }
}

function derive(key: string, purpose: string): Buffer {
  return Buffer.from(hkdfSync('sha256', key, 'watchbill', purpose, 32));
}

function encrypt(key: Buffer, plain: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', key, nonce);
  return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]).toString('base64');
}

function decrypt(key: Buffer, sealed: string): string {
  const bytes = Buffer.from(sealed, 'base64');
  const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, NONCE_BYTES));
  decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
  return Buffer.concat([
    decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)),
    decipher.final(),
  ]).toString();
}
