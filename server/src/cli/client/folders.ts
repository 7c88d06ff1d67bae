// Reads and writes folders of resource files.
import { execFile } from 'node:child_process';
import { mkdir, readdir, readFile, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname, extname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import { AppError, messageOf } from '../../platform/errors.ts';
import {
  DOCUMENT_EXTENSIONS,
  isIncidental,
  LANGUAGE_BY_EXTENSION,
  SCRIPT_SETTINGS,
  type TextFile,
} from '../../resources/layout.ts';

export interface Exported extends TextFile {
  id: string;
  settings?: Record<string, string> | null;
}

const FILES_AT_ONCE = 32;

export function failOnFile(error: unknown): never {
  throw error instanceof AppError ? error : new AppError('file_error', messageOf(error));
}

/** Each is from the top of the folder, with forward slashes. A link to a folder is followed. */
export async function pathsIn(folder: string, within = ''): Promise<string[]> {
  const entries = await readdir(join(folder, within), { withFileTypes: true }).catch(failOnFile);
  const found = entries.map(async (entry) => {
    const path = within + entry.name;
    const isFolder = (
      entry.isSymbolicLink() && !isIncidental(path) ? await stat(join(folder, path)).catch(failOnFile) : entry
    ).isDirectory();
    if (isIncidental(isFolder ? `${path}/` : path)) return [];
    return isFolder ? pathsIn(folder, `${path}/`) : [path];
  });
  return (await Promise.all(found)).flat().sort();
}

export async function readFolder(folder: string): Promise<TextFile[]> {
  return pLimit(FILES_AT_ONCE).map(await pathsIn(folder), async (path) => ({
    path,
    text: await readText(join(folder, path)),
  }));
}

/** `-` is stdin. */
export async function readText(path: string): Promise<string> {
  const bytes = await (path === '-' ? buffer(process.stdin) : readFile(path)).catch(failOnFile);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new AppError('file_error', `${path} is not UTF-8. Save it with that encoding.`);
  }
}

/** A name that is the same in every clone of its repository, and different for any other folder. */
export async function sourceOf(folder: string): Promise<{ source: string; commit?: string }> {
  const git = (...words: string[]) =>
    promisify(execFile)('git', ['-C', folder, ...words]).then(
      ({ stdout }) => stdout.trim(),
      () => undefined,
    );
  const [origin, prefix, head, edits] = await Promise.all([
    git('config', 'remote.origin.url'),
    git('rev-parse', '--show-prefix'),
    git('rev-parse', 'HEAD'),
    git('status', '--porcelain', '.'),
  ]);
  // CI puts a token in the address, and one clone may use SSH where another uses HTTPS.
  const repository = origin
    ?.replace(/^\w+:\/\//, '')
    .replace(/^[^/]*@/, '')
    .replace(/:(\d+\/)?/, '/')
    .replace(/(\.git)?\/?$/, '');
  const source = repository
    ? `${repository}/${prefix}`.replace(/\/$/, '')
    : `${hostname()}:${await realpath(folder)}`;
  return { source, commit: head && (edits ? `${head}, with uncommitted changes` : head) };
}

/** Gives the paths that it wrote. A resource that already has a file, under any extension, has only the new one after. */
export async function writeFolder(folder: string, resources: Exported[]): Promise<string[]> {
  const files: TextFile[] = [...resources];
  const scripts = resources.filter(({ settings }) => settings);
  for (const [field, name] of Object.entries(SCRIPT_SETTINGS)) {
    const values = Object.fromEntries(scripts.map(({ id, settings }) => [id, settings?.[field] ?? '']));
    const isWanted =
      field === 'description' ||
      scripts.some(({ settings }) => settings?.[field]) ||
      (await stat(join(folder, 'scripts', name)).catch(() => false));
    if (scripts.length > 0 && isWanted)
      files.push({ path: `scripts/${name}`, text: `${JSON.stringify(values, null, 2)}\n` });
  }
  await mkdir(folder, { recursive: true }).catch(failOnFile);
  const stemOf = (path: string) => path.slice(0, path.length - extname(path).length);
  const [paths, stems] = [
    new Set(files.map(({ path }) => path)),
    new Set(resources.map(({ path }) => stemOf(path))),
  ];
  const isResource = (path: string) =>
    DOCUMENT_EXTENSIONS.includes(extname(path)) !== path.startsWith('scripts/') &&
    (DOCUMENT_EXTENSIONS.includes(extname(path)) || LANGUAGE_BY_EXTENSION.has(extname(path)));
  const rivals = (await pathsIn(folder)).filter(
    (path) => !paths.has(path) && stems.has(stemOf(path)) && isResource(path),
  );
  await pLimit(FILES_AT_ONCE)
    .map(files, async ({ path, text }) => {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), text);
    })
    .catch(failOnFile);
  for (const path of rivals) await rm(join(folder, path));
  await refuseIfOverwritten(folder, files);
  return files.map(({ path }) => join(folder, path));
}

/** As on macOS, where `Web` and `web` are one file. */
async function refuseIfOverwritten(folder: string, files: TextFile[]): Promise<void> {
  for (const alike of Map.groupBy(files, ({ path }) => path.toLowerCase()).values()) {
    const inodes =
      alike.length > 1
        ? await Promise.all(alike.map(async ({ path }) => (await stat(join(folder, path))).ino))
        : [];
    if (new Set(inodes).size < inodes.length)
      throw new AppError(
        'file_error',
        `This disk cannot keep ${alike.map(({ path }) => path).join(' and ')} apart. Rename one.`,
      );
  }
}
