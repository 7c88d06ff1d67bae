import { setTimeout as sleep } from 'node:timers/promises';
import type { ClientChannel } from 'ssh2';
import { Alarm } from '../platform/background.ts';
import { AppError, messageOf } from '../platform/errors.ts';
import type { Target } from '../vault/targets.ts';
import type { Caller, Lease } from './connection-group.ts';
import { OutputWindow } from './output-window.ts';
import type { Pool } from './pool.ts';

export type Stream = 'stdout' | 'stderr';

export interface Chunk {
  stream: Stream;
  data: Buffer;
}

type Exit = { code: number } | { signal: string };

const OPEN_ATTEMPTS = 12;

/** Starts a command. Nothing has run when a session is refused or a pooled connection proves dead, so it tries again. */
export async function openSession(
  pool: Pool,
  target: Target,
  command: string,
  caller: Caller,
): Promise<Session> {
  const { signal } = caller;
  for (let attempt = 1; ; attempt++) {
    const lease = await pool.lease(target, 'session', caller);
    try {
      return await exec(lease, command, signal);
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

function exec(lease: Lease, command: string, signal: AbortSignal): Promise<Session> {
  const { promise, resolve, reject } = Promise.withResolvers<Session>();
  const { client, lost } = lease.connection;
  const giveUp = () => reject(new Error('the connection was lost'));
  for (const reason of [lost, signal]) reason.addEventListener('abort', giveUp);
  try {
    client.exec(command, (error, channel) => {
      if (error) {
        lease.refused();
        return reject(error);
      }
      const session = new Session(channel, lease);
      if (signal.aborted) session.close();
      resolve(session);
    });
  } catch (error) {
    lease.connection.close();
    reject(error);
  }
  return promise.finally(() =>
    [lost, signal].forEach((reason) => reason.removeEventListener('abort', giveUp)),
  );
}

/** A running command: its output in order of arrival, with backpressure, and how it ended. */
export class Session {
  /** Undefined until the command ends, and for good when the connection is lost first. */
  exit: Exit | undefined;
  /** Aborts when the connection under this session ends. */
  readonly lost: AbortSignal;
  readonly #channel: ClientChannel;
  readonly #changed = new Alarm();
  readonly #unread: Chunk[] = [];
  readonly #window: OutputWindow;
  #closed = false;

  constructor(channel: ClientChannel, lease: Lease) {
    this.#channel = channel;
    this.#window = new OutputWindow(channel);
    this.lost = lease.connection.lost;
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
    channel
      .on('drain', this.wake)
      .on('close', onClosed)
      .on('error', () => {});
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
