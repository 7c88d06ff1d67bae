import { createSignal, onCleanup } from 'solid-js';
import { query, subscribe } from '../../graphql/client.ts';
import { type ApiError, asApiError } from '../../graphql/errors.ts';
import { graphql } from '../../graphql/graphql.ts';
import { isWithin } from '../paths.ts';
import { oncePerFrame } from '../view/once-per-frame.ts';
import { LogBuffer, type LogEvent } from './log-buffer.ts';

const LogPage = graphql(`
  query LogPage($runId: ID!, $path: String, $after: Int, $before: Int) {
    run(id: $runId) {
      log(path: $path, after: $after, before: $before) {
        seq
        at
        path
        stream
        text
      }
    }
  }
`);

const LogEvents = graphql(`
  subscription LogEvents($runId: ID!, $after: Int) {
    runEventBatches(runId: $runId, after: $after) {
      __typename
      seq
      ... on LogAppended {
        at
        path
        stream
        text
      }
    }
  }
`);

/** One batch of events can fill about this share of a window. */
const ROOM_FOR_A_BATCH = 0.5;

export interface LogReaderOptions {
  runId: string;
  path: string;
  /** A seq that the ledger had reached before this reader was made. */
  knownSeq: number;
  /** Start just after this seq, and not at the end of the log. */
  after?: number;
  /** Read the whole log, and keep only the rows that hold this. */
  search?: string;
  /** Whether the viewer is at the end, and so will not miss the oldest rows. */
  isFollowing: () => boolean;
}

export interface LogReader {
  /** Changes at most once a frame. */
  buffer(): LogBuffer;
  isLoading(): boolean;
  /** Whether the window has reached the end of the log, and takes new rows as they come. */
  isAtEnd(): boolean;
  error(): ApiError | undefined;
  loadEarlier(): void;
  loadLater(): void;
}

/** Keeps a bounded window on a log of any size: it pages either way, and streams while it is at the end. */
export function createLogReader({
  runId,
  path,
  knownSeq,
  after,
  search,
  isFollowing,
}: LogReaderOptions): LogReader {
  const buffer = new LogBuffer(search);
  const [shown, show] = createSignal(buffer, { equals: false });
  const redraw = oncePerFrame(() => show(buffer));
  const [isLoading, setLoading] = createSignal(false);
  const [isAtEnd, setAtEnd] = createSignal(false);
  const [error, setError] = createSignal<ApiError>();
  let cursor = after ?? 0;
  let hasEarlier = !search && after !== 0;
  let isDisposed = false;
  let stopStream: (() => void) | undefined;

  async function readPage(range: { after?: number; before?: number }): Promise<LogEvent[]> {
    return (await query(LogPage, { runId, path, ...range })).run?.log ?? [];
  }

  function append(events: LogEvent[]): void {
    for (const event of events) buffer.append(event);
    cursor = Math.max(cursor, events.at(-1)?.seq ?? 0);
    if (!search && buffer.trim()) hasEarlier = true;
    redraw();
  }

  function startStream(): void {
    if (isDisposed) return;
    cursor = Math.max(cursor, knownSeq);
    setAtEnd(true);
    stopStream = subscribe(LogEvents, () => ({ runId, after: cursor }), {
      onError: setError,
      onData({ runEventBatches: events }) {
        const logs = events
          .filter((event) => event.__typename === 'LogAppended')
          .filter((event) => isWithin(event.path, path));
        // Taking more would push out the rows that someone is reading.
        if (logs.length > 0 && (search || !isFollowing()) && buffer.fullness > ROOM_FOR_A_BATCH)
          return leaveEnd();
        append(logs);
        cursor = events.at(-1)?.seq ?? cursor;
      },
    });
  }

  function leaveEnd(): void {
    stopStream?.();
    setAtEnd(false);
  }

  async function readTail(): Promise<void> {
    append(await readPage({}));
    startStream();
  }

  async function readLater(): Promise<void> {
    const events = await readPage({ after: cursor });
    if (events.length > 0) append(events);
    else startStream();
  }

  async function readEarlier(): Promise<void> {
    const before = buffer.firstSeq;
    const events = before === undefined ? [] : await readPage({ before });
    // The stream may have moved the window on meanwhile.
    if (before !== buffer.firstSeq) return;
    hasEarlier = events.length > 0;
    const lastKept = hasEarlier ? buffer.prepend(events) : undefined;
    if (lastKept === undefined) return;
    leaveEnd();
    cursor = lastKept;
  }

  async function scan(): Promise<void> {
    const hasWork = (): boolean => !isDisposed && !isAtEnd() && buffer.fullness < 1;
    while (hasWork()) await readLater();
  }

  async function load(read: () => Promise<void>): Promise<void> {
    if (isLoading() || error()) return;
    setLoading(true);
    await read().catch((thrown: unknown) => setError(asApiError(thrown)));
    show(buffer);
    setLoading(false);
  }

  void load(search ? scan : after === undefined ? readTail : readLater);
  onCleanup(() => {
    isDisposed = true;
    stopStream?.();
  });

  return {
    buffer: shown,
    isLoading,
    isAtEnd,
    error,
    loadEarlier: () => hasEarlier && void load(readEarlier),
    loadLater: () => !search && !isAtEnd() && void load(readLater),
  };
}
