// A copy from one server to another. It passes through this process a chunk at a time, at the pace of the slower end.
import { createHash } from 'node:crypto';
import type { Session } from '../session.ts';
import type { Pool } from '../pool.ts';
import { openShell, type ShellRequest } from '../shell.ts';
import { AppError } from '../../platform/errors.ts';
import { receiveProgram, sendProgram } from './programs.ts';

const SILENCE_MS = 60_000;
/** How long a shell that has been told to stop gets to remove what it had received. */
const CLEANUP_MS = 25_000;

/** A file that is being read. Iterating gives exactly `bytes`, or throws. */
export interface FileSource extends AsyncIterable<Buffer>, Disposable {
  bytes: number;
  mode: string;
}

/** The two streams of a program that answers in lines, and complains on stderr before it exits. */
class Dialogue {
  readonly #session: Session;
  readonly #signal: AbortSignal;
  readonly #subject: string;
  #held: Buffer = Buffer.alloc(0);
  #complaint = '';

  /** `subject` starts each message, such as `Cannot read /etc/motd on web-1`. */
  constructor(session: Session, signal: AbortSignal, subject: string) {
    this.#session = session;
    this.#signal = signal;
    this.#subject = subject;
  }

  /** Undefined at the end of stdout. */
  async next(): Promise<Buffer | undefined> {
    const held = this.#held;
    this.#held = Buffer.alloc(0);
    if (held.length > 0) return held;
    while (!this.#session.drained) {
      this.#signal.throwIfAborted();
      const chunk = await this.#session.read(SILENCE_MS);
      if (chunk?.stream === 'stdout') return chunk.data;
      if (chunk) this.#complaint = (this.#complaint + chunk.data.toString()).slice(-300);
    }
    return undefined;
  }

  async line(): Promise<string> {
    let seen: Buffer = Buffer.alloc(0);
    while (!seen.includes('\n') && seen.length < 1000)
      seen = Buffer.concat([seen, (await this.next()) ?? this.fail()]);
    const end = seen.indexOf('\n');
    this.#held = seen.subarray(end + 1);
    return seen.toString('utf8', 0, end);
  }

  fail(reason = this.#complaint.trim() || 'it ended early.'): never {
    this.#signal.throwIfAborted();
    if (this.#session.lost.aborted)
      throw new AppError('connection_failed', `${this.#subject}: the connection was lost.`);
    throw new AppError('file_failed', `${this.#subject}: ${reason}`);
  }
}

export async function readFile(pool: Pool, request: ShellRequest & { path: string }): Promise<FileSource> {
  const { path, target, signal } = request;
  const { session } = await openShell(pool, request);
  const dialogue = new Dialogue(session, signal, `Cannot read ${path} on ${target.displayName}`);
  signal.addEventListener('abort', session.wake);
  function close(): void {
    signal.removeEventListener('abort', session.wake);
    session.close();
  }
  try {
    session.write(sendProgram(path));
    const [, size, mode = ''] =
      /^(\d{1,15}) \d*?([0-7]{1,3}) /.exec(await dialogue.line()) ?? dialogue.fail('`stat` gave no size.');
    return {
      bytes: Number(size),
      mode,
      [Symbol.dispose]: close,
      async *[Symbol.asyncIterator]() {
        let left = Number(size);
        for (let chunk = await dialogue.next(); chunk; chunk = await dialogue.next()) {
          if ((left -= chunk.length) < 0) dialogue.fail('it grew while it was being read.');
          yield chunk;
        }
        if (left > 0 || !session.exit || !('code' in session.exit) || session.exit.code !== 0)
          dialogue.fail();
      },
    };
  } catch (error) {
    close();
    throw error;
  }
}

/** Reads a source to its end, and gives its SHA-256. */
export async function pump(source: FileSource, take: (chunk: Buffer) => Promise<void>): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of source) {
    hash.update(chunk);
    await take(chunk);
  }
  return hash.digest('hex');
}

interface Delivery {
  path: string;
  hiddenPath: string;
  server: string;
  signal: AbortSignal;
  onProgress(bytes: number): Promise<void>;
}

/** Puts a source into the hidden file, in an open shell, and gives its hash once the server has worked out the same. */
export async function deliverFile(
  session: Session,
  source: FileSource,
  { path, hiddenPath, server, signal, onProgress }: Delivery,
): Promise<string> {
  const dialogue = new Dialogue(session, signal, `Cannot write ${path} on ${server}`);
  try {
    session.write(receiveProgram(path, hiddenPath, source.bytes));
    await dialogue.line();
    const sha256 = await pump(source, async (chunk) => {
      if (session.exit || session.lost.aborted) await dialogue.line();
      await session.send(chunk, signal);
      await onProgress(chunk.length);
    });
    if (!(await dialogue.line()).startsWith(sha256)) dialogue.fail('what arrived does not match its hash.');
    return sha256;
  } catch (error) {
    // Whatever comes after this node must find the hidden file gone.
    session.endInput();
    const deadline = performance.now() + CLEANUP_MS;
    while (!session.drained && performance.now() < deadline) await session.read(deadline - performance.now());
    throw error;
  }
}
