import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { inTransaction } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import { isMigrated } from '../platform/migrate.ts';
import { dumpTables } from '../platform/table-dump.ts';
import { KeyFile } from '../vault/key-file.ts';
import { writeArchive } from './backup-archive.ts';
import { refuseWithoutData, withDatabase } from './database.ts';
import { settingsFrom } from './environment.ts';

export async function backup(target: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const settings = settingsFrom(process.env);
  refuseWithoutData(settings);
  const madeAt = new Date().toISOString();
  const defaultName = `watchbill-${madeAt.replaceAll(/:|\.\d+/g, '')}.tar`;
  const isFolder = (await stat(target ?? '.').catch(() => undefined))?.isDirectory();
  const file = resolve(target ?? '.', isFolder ? defaultName : '');

  await writeArchive(file, madeAt, (folder) =>
    withDatabase(settings, async (db) => {
      if (!(await isMigrated(db)))
        throw new AppError('not_found', 'This database holds no Watchbill data to back up.');
      return inTransaction(db.pool, (client) => dumpTables(client, folder));
    }),
  );

  const { path } = new KeyFile(settings.dataDir);
  const keyFile = !settings.secretKey && existsSync(path) ? path : null;
  if (json) return console.log(JSON.stringify({ file, holdsKey: false, keyFile }));
  console.log(`Wrote ${file}`);
  console.log(
    `It does not hold the master key, which is in ${keyFile ?? "the server's WATCHBILL_SECRET_KEY"}.`,
  );
  console.log(
    'Keep a copy of that key, apart from your backups. A restore without it brings back no secret.',
  );
}
