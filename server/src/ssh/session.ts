import { setTimeout as sleep } from 'node:timers/promises';
import type { ClientChannel } from 'ssh2';
import { Alarm } from '../platform/background.ts';
import { AppError, messageOf } from '../platform/errors.ts';
import type { Target } from '../vault/targets.ts';
import type { Caller, Lease } from './connection-group.ts';
import { allowInputAhead, startCommand } from './channels.ts';
import type { HeadStart } from './head-start.ts';
import { OutputWindow } from './output-window.ts';
import type { Pool } from './pool.ts';

export type Stream = 'stdout' | 'stderr';

export interface Chunk {
  stream: Stream;
  data: Buffer;
}

type Exit = { code: number } | { signal: string };

const OPEN_ATTEMPTS = 12;

/**
 * Opens a session and starts the command that `commandFor` gives, if any. Nothing has run when a session is refused or a
 * pooled connection proves dead, so it tries again.
 */
export async function openSession(
  pool: Pool,
  target: Target,
  caller: Caller,
  commandFor: (headStart: HeadStart) => string | undefined,
): Promise<Session> {
  const { signal } = caller;
  for (let attempt = 1; ; attempt++) {
    const lease = await pool.lease(target, 'session', caller);
    try {
      return await unlessAborted(openOn(lease, commandFor, signal), [lease.connection.lost, signal]);
    } catch (error) {
      signal.throwIfAborted();
      if (attempt === OPEN_ATTEMPTS) {
        throw new AppError(
          'connection_failed',
          `${target.displayName} refuses sessions: ${messageOf(error)}.`,
        );
      }
      await sleep(10 * attempt ** 2);
    }
  }
}

async function openOn(
  lease: Lease,
  commandFor: (headStart: HeadStart) => string | undefined,
  signal: AbortSignal,
): Promise<Session> {
  const { headStart } = lease.connection;
  const channel = await headStart.takeChannel(lease).catch((error: unknown) => {
    lease.refused();
    throw error;
  });
  const session = new Session(channel, lease);
  const command = commandFor(headStart);
  if (command !== undefined) await session.start(command);
  if (signal.aborted) session.close();
  return session;
}

function unlessAborted<T>(work: Promise<T>, signals: AbortSignal[]): Promise<T> {
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  const giveUp = () => reject(new Error('the connection was lost'));
  for (const signal of signals) signal.addEventListener('abort', giveUp);
  if (signals.some(({ aborted }) => aborted)) giveUp();
  work.then(resolve, reject);
  return promise.finally(() => signals.forEach((signal) => signal.removeEventListener('abort', giveUp)));
}

/** A running command: its output in order of arrival, with backpressure, and how it ended. */
export class Session {
  /** Undefined until the command ends, and for good when the connection is lost first. */
  exit: Exit | undefined;
  /** Aborts when the connection under this session ends. */
  readonly lost: AbortSignal;
  readonly headStart: HeadStart;
  readonly #channel: ClientChannel;
  readonly #changed = new Alarm();
  readonly #unread: Chunk[] = [];
  readonly #window: OutputWindow;
  #closed = false;

  constructor(channel: ClientChannel, lease: Lease) {
    this.#channel = channel;
    this.#window = new OutputWindow(channel);
    this.lost = lease.connection.lost;
    this.headStart = lease.connection.headStart;
    this.#takeOver('stdout');
    this.#takeOver('stderr');
    const onClosed = () => {
      this.lost.removeEventListener('abort', onClosed);
      channel.off('close', onClosed);
      this.#closed = true;
      this.#window.close();
      this.#changed.ring();
      lease.release();
    };
    this.lost.addEventListener('abort', onClosed);
    channel.on('drain', this.wake).on('close', onClosed);
    channel.on('exit', (code: number | null, signal?: string) => {
      this.exit = code === null ? { signal: signal ?? 'a signal' } : { code };
      this.#changed.ring();
    });
  }

  /** True once no more output will come. */
  get drained(): boolean {
    return this.#closed && this.#unread.length === 0;
  }

  /** The next chunk. Gives undefined instead after `waitMs`, after `wake`, or when the session's state changes. */
  async read(waitMs: number): Promise<Chunk | undefined> {
    if (this.#unread.length === 0 && !this.#closed) await this.#changed.sleep(waitMs);
    const chunk = this.#unread.shift();
    if (chunk && !this.#closed) this.#window.noteRead(chunk.data.length);
    return chunk;
  }

  /** For the end of a session: the server is given no room for more. */
  takeUnread(): Chunk[] {
    return this.#unread.splice(0);
  }

  readonly wake = (): void => this.#changed.ring();

  start(command: string): Promise<void> {
    return startCommand(this.#channel, command);
  }

  /** Sends the command and all of its input in one go. */
  startWith(command: string, input: string): void {
    this.start(command).catch(() => {});
    allowInputAhead(this.#channel);
    this.write(input);
  }

  write(text: string): void {
    if (this.#channel.writable) this.#channel.write(text);
  }

  /** Resolves once the server has room for more, or will never have. */
  async send(data: Buffer, signal: AbortSignal): Promise<void> {
    if (this.#closed || this.#channel.write(data)) return;
    while (this.#channel.writableNeedDrain && !this.#closed && !this.exit && !signal.aborted)
      await this.#changed.sleep(1000);
  }

  endInput(): void {
    this.#channel.eof();
  }

  close(): void {
    this.#channel.close();
  }

  /** Takes chunks before they reach the streams. Those never ask for more, so ssh2 never widens the window. */
  #takeOver(stream: Stream): void {
    const readable = stream === 'stdout' ? this.#channel : this.#channel.stderr;
    const push = readable.push.bind(readable);
    readable.push = (data: Buffer | null) => {
      if (data === null) return push(null);
      this.#unread.push({ stream, data });
      this.#changed.ring();
      return false;
    };
    readable._read = () => {};
    readable.resume();
  }
}
