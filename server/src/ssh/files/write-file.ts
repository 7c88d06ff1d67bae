import { hash, randomBytes } from 'node:crypto';
import { posix } from 'node:path';
import type { Pool } from '../pool.ts';
import { runScript, type ScriptRequest } from '../run-script.ts';
import { deliverFile, type FileSource, pump } from './transfer.ts';
import { MAX_DIFFED_BYTES, removeOnExit, WRITE_SCRIPT } from './programs.ts';
import type { ShellRequest } from '../shell.ts';
import { AppError } from '../../platform/errors.ts';

/** One that no ordinary failure of the script exits with. */
const INVALID_EXIT_CODE = 65;

export interface FileWrite extends ShellRequest, Pick<ScriptRequest, 'beforeStart' | 'startBy'> {
  path: string;
  content: string | FileSource;
  /** Octal digits, as `stat` writes them. */
  mode?: string;
  /** For a file that does not exist yet, when there is no `mode`. */
  firstMode: string;
  owner?: string;
  validate?: string;
  dryRun: boolean;
  wantsOldText: boolean;
  /** What `validate` and the server's tools print. */
  onStderr(text: string): Promise<void>;
  onProgress(bytes: number): Promise<void>;
}

export interface FileWritten {
  changed: boolean;
  sha256: string;
  bytes: number;
  /** Null if there was no file. `text` is there when it was wanted, differs, is UTF-8 and is short enough to compare. */
  old: { sha256: string; mode: string; owner: string; text: string | undefined } | null;
}

export async function writeFile(pool: Pool, write: FileWrite): Promise<FileWritten> {
  const { path, content, target, dryRun, signal, onProgress } = write;
  const hiddenPath = `${posix.dirname(path)}/.watchbill-${randomBytes(6).toString('hex')}-${posix.basename(path).slice(-50).toWellFormed()}`;
  const isText = typeof content === 'string';
  const bytes = isText ? Buffer.byteLength(content) : content.bytes;
  let sha256 = isText ? hash('sha256', content) : '';
  const printed = { stdout: '', stderr: '' };
  const flag = (isSet: boolean) => (isSet ? '1' : '');

  const end = await runScript(pool, {
    ...write,
    source: WRITE_SCRIPT,
    language: 'sh',
    stdin: isText && !dryRun ? content : '',
    env: {
      WB_PATH: path,
      WB_NEW: hiddenPath,
      WB_BYTES: String(bytes),
      WB_MODE: write.mode ?? '',
      WB_FIRST_MODE: write.firstMode,
      WB_OWNER: write.owner ?? '',
      WB_VALIDATE: write.validate ?? '',
      WB_INVALID: String(INVALID_EXIT_CODE),
      WB_DRY_RUN: flag(dryRun),
      WB_STAGED: flag(!isText),
      WB_DIFF: flag(write.wantsOldText),
    },
    async stage(session) {
      if (!dryRun) session.write(removeOnExit(hiddenPath));
      if (!isText)
        sha256 = dryRun
          ? await pump(content, ({ length }) => onProgress(length))
          : await deliverFile(session, content, {
              path,
              hiddenPath,
              server: target.displayName,
              signal,
              onProgress,
            });
      return { WB_SHA256: sha256 };
    },
    async onOutput(stream, text) {
      if (printed[stream].length < 2 * MAX_DIFFED_BYTES) printed[stream] += text;
      if (stream === 'stderr') await write.onStderr(text);
    },
  });

  if (end.exitCode === null) {
    throw new AppError(
      dryRun ? 'connection_failed' : 'outcome_unknown',
      `The write of ${path} on ${target.displayName} was cut off. The file is whole, but may be the old one or the new.`,
    );
  }
  const said = write.masker.text(printed.stderr).trim().split('\n').at(-1)?.slice(-300);
  if (end.exitCode === INVALID_EXIT_CODE)
    throw new AppError(
      'file_invalid',
      `\`validate\` refused the new ${path} on ${target.displayName}, so the old one stays${said ? `: ${said}` : '.'}`,
    );
  const [, before, outcome, oldText] = /^([^\n]*)\n(changed|same)\n(.*)$/s.exec(printed.stdout) ?? [];
  if (end.exitCode !== 0 || !before)
    throw new AppError(
      'file_failed',
      `Cannot write ${path} on ${target.displayName}: ${said || 'it ended early.'}`,
    );

  const [oldSha256 = '', , mode = '', owner = ''] = before.split(' ');
  // The hash also rules out text that is not UTF-8, or that someone changed meanwhile.
  const text = hash('sha256', oldText ?? '') === oldSha256 ? oldText : undefined;
  return {
    changed: outcome === 'changed',
    sha256,
    bytes,
    old: before === 'none' ? null : { sha256: oldSha256, mode, owner, text },
  };
}
