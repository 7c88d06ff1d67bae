// A backup is a tar file of a manifest and one gzipped COPY file for each table.
// - Format 2 adds SHA256SUMS, which covers every other file.
// - Format 1 may hold the master key. It has no sums, so it is checked through gzip's CRCs and against its schema.
import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { mkdtemp, open, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import * as tar from 'tar';
import { z } from 'zod';
import { AppError, messageOf } from '../platform/errors.ts';
import { DamagedDump, type Dump, dumpSchema } from '../platform/table-dump.ts';

const FORMAT = 2;
const MANIFEST_NAME = 'manifest.json';
const SUMS_NAME = 'SHA256SUMS';
const TAR_BLOCK_BYTES = 512;
/** The `tar` program, which someone may have used to take the key out of an old backup, pads to this size. */
const TAR_RECORD_BYTES = 10_240;
/** Every tar file ends with two empty blocks. */
const TAR_END = Buffer.alloc(2 * TAR_BLOCK_BYTES);

const manifestSchema = dumpSchema.extend({ format: z.int().min(1), madeAt: z.iso.datetime() });

export type Manifest = z.infer<typeof manifestSchema>;

/** Built beside its destination and renamed, so that a failure never leaves half a backup or spoils an older one. */
export async function writeArchive(
  file: string,
  madeAt: string,
  dumpInto: (folder: string) => Promise<Dump>,
): Promise<void> {
  await inScratchFolder(dirname(file), async (folder) => {
    const manifest: Manifest = { format: FORMAT, madeAt, ...(await dumpInto(folder)) };
    await writeFile(join(folder, MANIFEST_NAME), JSON.stringify(manifest));
    await writeFile(join(folder, SUMS_NAME), await sumsOf(folder));
    const contents = tar.create({ cwd: folder, portable: true }, await readdir(folder));
    const archive = join(folder, 'backup.tar');
    await writeFile(archive, contents, { mode: 0o600, flush: true });
    await rename(archive, file);
  });
  await using parent = await open(dirname(file));
  await parent.sync();
}

/** Unpacks and checks a backup, and lends `work` its files. Damage that `work` finds is reported the same way. */
export async function withArchive<T>(
  file: string,
  scratchParent: string,
  work: (folder: string, manifest: Manifest) => Promise<T>,
): Promise<T> {
  try {
    return await inScratchFolder(scratchParent, async (folder) => work(folder, await unpack(file, folder)));
  } catch (error) {
    if (!(error instanceof DamagedDump)) throw error;
    throw new AppError(
      'invalid_backup',
      `${file} is not a whole Watchbill backup: ${error.message}. Nothing was restored.`,
    );
  }
}

async function unpack(file: string, folder: string): Promise<Manifest> {
  if (!(await endsAsTarDoes(file))) throw new DamagedDump('it is cut short, or is not a plain tar file');
  await tar.extract({ file, cwd: folder, strict: true, preserveOwner: false }).catch((error: unknown) => {
    // A failure of the disk is no fault of the backup's.
    throw error instanceof Error && 'syscall' in error ? error : new DamagedDump(messageOf(error));
  });
  const read = (name: string) => readFile(join(folder, name), 'utf8');
  const hasSums = existsSync(join(folder, SUMS_NAME));
  if (hasSums && (await read(SUMS_NAME)) !== (await sumsOf(folder)))
    throw new DamagedDump(`its files do not match its ${SUMS_NAME}`);
  const manifest = await read(MANIFEST_NAME)
    .then((text) => manifestSchema.parse(JSON.parse(text)))
    .catch(() => Promise.reject(new DamagedDump('its manifest is missing or damaged')));
  if (manifest.format > 1 && !hasSums) throw new DamagedDump(`it lacks its ${SUMS_NAME}`);
  if (manifest.format > FORMAT)
    throw new AppError('backup_too_new', `A later version of Watchbill made ${file}. Upgrade Watchbill.`);
  return manifest;
}

/** Tar readers take a file that stops between two entries, or turns to zeros there, for a whole one. */
async function endsAsTarDoes(file: string): Promise<boolean> {
  const { size } = await stat(file).catch((error: unknown) => {
    throw new AppError('not_found', `Cannot read the backup (${messageOf(error)}).`);
  });
  if (size % TAR_BLOCK_BYTES !== 0 || size < 2 * TAR_END.length) return false;
  const tail = await buffer(createReadStream(file, { start: size - 2 * TAR_END.length }));
  const [before, end] = [tail.subarray(0, TAR_END.length), tail.subarray(TAR_END.length)];
  return end.equals(TAR_END) && (!before.equals(TAR_END) || size % TAR_RECORD_BYTES === 0);
}

/** In the form that `sha256sum --check` reads. */
async function sumsOf(folder: string): Promise<string> {
  let lines = '';
  for (const name of (await readdir(folder)).filter((name) => name !== SUMS_NAME).sort()) {
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(join(folder, name))) hash.update(chunk);
    lines += `${hash.digest('hex')}  ${name}\n`;
  }
  return lines;
}

async function inScratchFolder<T>(parent: string, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(parent, '.watchbill-backup-')).catch((error: unknown) => {
    throw new AppError('invalid_input', `Cannot write in ${parent} (${messageOf(error)}).`);
  });
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}
