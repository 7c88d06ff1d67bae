import { pino } from 'pino';
import { openDatabase } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import { migrate } from '../platform/migrate.ts';
import { MIN_MASTER_KEY_LENGTH } from '../vault/key-file.ts';
import { rotateMasterKey } from '../vault/keyring.ts';
import { reachPostgres, refuseWithoutData } from './database.ts';
import { settingsFrom } from './environment.ts';

export async function rotateKey(): Promise<void> {
  const settings = settingsFrom(process.env);
  const newKey = process.env.WATCHBILL_NEW_SECRET_KEY?.trim() || undefined;
  if (newKey && newKey.length < MIN_MASTER_KEY_LENGTH) {
    throw new AppError(
      'invalid_setting',
      `WATCHBILL_NEW_SECRET_KEY: Use ${MIN_MASTER_KEY_LENGTH} characters or more.`,
    );
  }

  refuseWithoutData(settings);

  const log = pino({ level: 'silent' });
  await using stack = new AsyncDisposableStack();
  const postgres = await reachPostgres(settings, log);
  stack.defer(postgres.stop);
  const db = openDatabase(postgres.url, log);
  stack.defer(db.close);
  await migrate(db);
  const { keyFile, retiredFile } = await rotateMasterKey({ config: settings, db }, newKey);

  console.log(
    keyFile
      ? `The new master key is in ${keyFile}. Back it up, and give it to workers on other machines before they restart.`
      : 'The master key was replaced. Set WATCHBILL_SECRET_KEY to the new key for every server and worker before it restarts.',
  );
  console.log('Processes that are running go on undisturbed.');
  if (retiredFile) console.log(`The old key is in ${retiredFile}. Delete it once no older backup needs it.`);
}
