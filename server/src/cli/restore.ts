import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Database, inTransaction, type Sql } from '../platform/database.ts';
import { AppError, messageOf } from '../platform/errors.ts';
import { applyMigrations, isMigrated } from '../platform/migrate.ts';
import { watchbillCommand } from '../platform/own-command.ts';
import { createJobTables, DamagedDump, loadTables, readDumpedColumn } from '../platform/table-dump.ts';
import { beginHold } from '../restoring/hold.ts';
import { type LostSecret, markSecretsLost, readLostSecrets } from '../restoring/lost-secrets.ts';
import { KEY_FILE_NAME, KeyFile, newMasterKey } from '../vault/key-file.ts';
import { isMasterKeyOf, replaceDataKey } from '../vault/keyring.ts';
import { type Manifest, withArchive } from './backup-archive.ts';
import { makeDataDir, withDatabase } from './database.ts';
import { type Settings, settingsFrom } from './environment.ts';

export interface RestoreOptions {
  json?: boolean;
  keyFile?: string;
  withoutKey?: boolean;
}

/** The master key that the restored server will have, and whether it opens the backup's secrets. */
interface ChosenKey {
  key: string;
  opensBackup: boolean;
}

export async function restore(file: string, options: RestoreOptions): Promise<void> {
  const settings = settingsFrom(process.env);
  await makeDataDir(settings);
  const { madeAt, hasKey, lostSecrets, leftOut } = await withArchive(
    file,
    settings.dataDir,
    async (folder, manifest) => {
      const chosen = await chooseKey(folder, manifest, settings, options);
      const loaded = await withDatabase(settings, (db) => load(db, folder, manifest, chosen, settings));
      return { madeAt: manifest.madeAt, hasKey: chosen.opensBackup, ...loaded };
    },
  );

  if (options.json)
    return console.log(JSON.stringify({ madeAt, hasKey, onHold: true, lostSecrets, leftOut }));
  console.log(`Restored the backup of ${madeAt}.`);
  if (leftOut.length > 0)
    console.log(`These tables are not Watchbill's, and were left out: ${leftOut.join(', ')}.`);
  if (!hasKey) {
    const place = settings.secretKey ? 'WATCHBILL_SECRET_KEY' : new KeyFile(settings.dataDir).path;
    console.log(`Its secrets could not be opened. The master key is now the one in ${place}.`);
  }
  if (lostSecrets.length > 0) {
    console.log('\nEnter these again in the app:');
    for (const { description } of lostSecrets) console.log(`  ${description}`);
  }
  const command = watchbillCommand();
  console.log(`
It is on hold: nothing fires or goes on until an admin releases it.
Start \`${command} serve\`, then choose what resumes, in the app or with \`${command} hold\`.`);
}

async function chooseKey(
  folder: string,
  manifest: Manifest,
  { secretKey, dataDir }: Settings,
  { keyFile, withoutKey }: RestoreOptions,
): Promise<ChosenKey> {
  const [wrapped] = await readDumpedColumn(folder, manifest, 'keyring', 'wrapped_key');
  if (!wrapped) throw new DamagedDump('its table keyring is empty');
  const fits = (key: string) => isMasterKeyOf(wrapped, key);
  const wrong = (place: string, advice: string) =>
    new AppError(
      'master_key_wrong',
      `The master key in ${place} is not the one that this backup was made with. ${advice} Nothing was restored.`,
    );

  const given = keyFile === undefined ? undefined : await readKey(keyFile);
  if (given !== undefined && !fits(given)) throw wrong(String(keyFile), 'Give the key of that time.');
  const packedFile = join(folder, KEY_FILE_NAME);
  const packed = existsSync(packedFile) ? await readKey(packedFile) : undefined;
  if (packed !== undefined && !fits(packed)) throw new DamagedDump('the master key in it is damaged');
  const right = given ?? packed;

  // The server will start with this one, whatever else was given.
  const own = new KeyFile(dataDir);
  const standing = secretKey ?? (await own.read());
  if (standing && fits(standing)) return { key: standing, opensBackup: true };
  const place = secretKey ? 'WATCHBILL_SECRET_KEY' : own.path;
  if (standing && right) throw wrong(place, secretKey ? 'Unset it.' : 'Move that file away.');
  if (right) return { key: right, opensBackup: true };
  if (withoutKey) return { key: standing ?? newMasterKey(), opensBackup: false };

  const otherwise = 'If it is lost, --without-key restores everything but the secrets.';
  if (standing) throw wrong(place, `Put the key of that time there. ${otherwise}`);
  throw new AppError(
    'master_key_missing',
    `This backup needs its master key. Pass --key-file <the ${KEY_FILE_NAME} of that time>, or set WATCHBILL_SECRET_KEY. ${otherwise}`,
  );
}

function readKey(path: string): Promise<string> {
  return readFile(path, 'utf8').then(
    (text) => text.trim(),
    (error: unknown) => {
      throw new AppError('not_found', `Cannot read the key file (${messageOf(error)}).`);
    },
  );
}

/** One transaction makes the backup's schema, fills it and brings it up to date, so a failure leaves nothing behind. */
async function load(
  db: Database,
  folder: string,
  manifest: Manifest,
  { key, opensBackup }: ChosenKey,
  { secretKey, dataDir }: Settings,
): Promise<{ lostSecrets: LostSecret[]; leftOut: string[] }> {
  if (await isMigrated(db)) {
    throw new AppError(
      'not_empty',
      'This database is in use, and a restore replaces nothing. Point WATCHBILL_DATA_DIR or DATABASE_URL at an empty one.',
    );
  }
  await createJobTables(db);
  return inTransaction(db.pool, async (client) => {
    const tx: Sql = {
      query: async (text, values) => (await client.query(text, values)).rows,
      afterCommit() {},
    };
    await applyMigrations(client, manifest.migrations);
    const leftOut = await loadTables(client, folder, manifest);
    await applyMigrations(client);
    await beginHold(tx, manifest.madeAt);
    if (!opensBackup) {
      await replaceDataKey(tx, key);
      await markSecretsLost(tx);
    }
    const lostSecrets = await readLostSecrets(tx);
    const keyFile = new KeyFile(dataDir);
    if (!secretKey && !existsSync(keyFile.path)) await keyFile.create(key);
    return { lostSecrets, leftOut };
  });
}
