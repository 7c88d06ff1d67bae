import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { AppError } from '../platform/errors.ts';

export const KEY_FILE_NAME = 'secret.key';
export const MIN_MASTER_KEY_LENGTH = 32;

/** The master key's file. A key is always flushed to disk before anything is encrypted with it, and never deleted. */
export class KeyFile {
  readonly path: string;
  readonly #stagedPath: string;

  constructor(dataDir: string) {
    this.path = join(dataDir, KEY_FILE_NAME);
    this.#stagedPath = `${this.path}.new`;
  }

  async read(): Promise<string | undefined> {
    const key = await readKey(this.path);
    if (key === undefined || key.length >= MIN_MASTER_KEY_LENGTH) return key;
    throw new AppError(
      'master_key_wrong',
      `${this.path} must hold a master key of ${MIN_MASTER_KEY_LENGTH} characters or more.`,
    );
  }

  readStaged(): Promise<string | undefined> {
    return readKey(this.#stagedPath);
  }

  async create(key: string = newMasterKey()): Promise<string> {
    await this.stage(key);
    await this.promote();
    return key;
  }

  /** Writes a new key beside the current one. */
  async stage(key: string = newMasterKey()): Promise<string> {
    await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
    await writeFile(this.#stagedPath, `${key}\n`, { mode: 0o600, flush: true });
    return key;
  }

  /** Makes the staged key current, unless another process just did. Gives the old key's new path. */
  async promote(): Promise<string | null> {
    if (!existsSync(this.#stagedPath)) return null;
    const retired = await this.retire();
    await rename(this.#stagedPath, this.path);
    return retired;
  }

  async retire(): Promise<string | null> {
    if (!existsSync(this.path)) return null;
    const retired = `${this.path}.until-${new Date().toISOString().replaceAll(':', '')}`;
    await rename(this.path, retired);
    return retired;
  }
}

export function newMasterKey(): string {
  return randomBytes(32).toString('base64url');
}

async function readKey(path: string): Promise<string | undefined> {
  return existsSync(path) ? (await readFile(path, 'utf8')).trim() : undefined;
}
