import { constants } from 'node:os';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { AppError } from '../platform/errors.ts';
import type { Target } from '../vault/targets.ts';
import { OutputDecoder } from './output-decoder.ts';
import type { Pool } from './pool.ts';
import { programFor, type Script, TOO_LATE_EXIT_CODE } from './program.ts';
import type { Chunk, Session, Stream } from './session.ts';
import { deliver, hungUpEarly, openShell, type Shell, type ShellRequest } from './shell.ts';
import { GRACE_SECONDS } from './watchdog.ts';

export interface ScriptRequest extends Script, ShellRequest {
  /** A script that is signalled just before the connection ends then counts as disconnected, as in a reboot. */
  expectDisconnect?: boolean;
  /** Works in the open shell first, and gives more `env`. It must leave nothing that outlives the shell. */
  stage?(session: Session): Promise<Record<string, string>>;
  /** Awaited once the session is open. Until it resolves, nothing has happened on the server. */
  beforeStart(): Promise<void>;
  /** Asked after `beforeStart`. The server starts nothing after this time, on the clock of `performance.now()`. */
  startBy?(): number;
  /** Unmasked. While this is pending no more is read, and the script is slowed down to match. */
  onOutput(stream: Stream, text: string): Promise<void>;
}

export interface ScriptEnd {
  /** Null when the whole session was killed or the connection was lost. */
  exitCode: number | null;
  /** Such as `SIGKILL`. Shells report a signal as exit code 128 plus its number, so such a code also sets this. */
  signal: string | null;
  stdoutIsUtf8: boolean;
}

/** How long output is still read after the script's end, when something that it left behind keeps the streams open. */
const LINGER_MS = 1000;
/** The watchdog needs less than half of this, unless the server is very slow. */
const STOP_TIMEOUT_MS = 25_000;
const WATCHDOG_MS = (GRACE_SECONDS + 1) * 1000;
/** A longer program is delivered before its call, so that a slow link does not make it too late to start. */
const MAX_UNCONFIRMED_CHARS = 64 * 1024;
const SHUTDOWN_WAIT_MS = 15_000;
const SHUTDOWN_SIGNALS = new Set<string | null>(['SIGHUP', 'SIGTERM', 'SIGKILL']);
const FLOOD_CHUNK_BYTES = 4000;
const NO_DEADLINE_MS = 60_000;

/**
 * When `signal` aborts, this ends all that the script started, waits for that, and rejects with the signal's reason.
 * It rejects with `outcome_unknown` instead when the server does not confirm the end.
 */
export async function runScript(pool: Pool, request: ScriptRequest): Promise<ScriptEnd> {
  const { target, signal } = request;
  let program = programFor(request);
  const mayDefer = !request.stage && program.definition.length <= MAX_UNCONFIRMED_CHARS;
  const shell = await openShell(pool, request, { mayDefer });
  const { session } = shell;
  const stop = () => {
    session.endInput();
    session.wake();
  };
  let relayed: Relayed;
  try {
    signal.addEventListener('abort', stop);
    if (request.stage)
      program = programFor({ ...request, env: { ...request.env, ...(await request.stage(session)) } });
    const isLong = program.definition.length > MAX_UNCONFIRMED_CHARS;
    if (isLong) await deliver(session, program.definition, request);
    await request.beforeStart();
    signal.throwIfAborted();
    if (session.lost.aborted) throw hungUpEarly(target);
    const call = program.call((request.startBy?.() ?? Infinity) - shell.clockReadAt);
    shell.send(isLong ? call : program.definition + call);
    relayed = await relayOutput(shell, program.endMarker, request);
    const failure = shell.failure();
    if (failure) throw signal.aborted ? signal.reason : failure;
    const wasRefused =
      !relayed.sawEnd && !session.lost.aborted && endOf(session).exitCode === TOO_LATE_EXIT_CODE;
    if (wasRefused) throw signal.aborted ? signal.reason : cameTooLate(target);
  } finally {
    signal.removeEventListener('abort', stop);
    session.close();
  }
  const end = endOf(session);
  if (!relayed.sawEnd) {
    const wasStopped = signal.aborted;
    // If the server saw the connection end too, its watchdog is at work. A retry or a cleanup must come after that.
    if (session.lost.aborted && !request.expectDisconnect) await sleep(WATCHDOG_MS, null, { ref: false });
    if (wasStopped) throw mayStillRun(target);
  }
  const mayBeShutdown = request.expectDisconnect && SHUTDOWN_SIGNALS.has(end.signal);
  if (mayBeShutdown) {
    await sleep(SHUTDOWN_WAIT_MS, null, { signal: AbortSignal.any([signal, session.lost]) }).catch(() => {});
  }
  signal.throwIfAborted();
  const { stdoutIsUtf8 } = relayed;
  return {
    ...(mayBeShutdown && session.lost.aborted ? { exitCode: null, signal: null } : end),
    stdoutIsUtf8,
  };
}

interface Relayed {
  sawEnd: boolean;
  stdoutIsUtf8: boolean;
}

async function relayOutput(
  { session, withoutNoise }: Shell,
  endMarker: Buffer,
  { signal, onOutput }: ScriptRequest,
): Promise<Relayed> {
  const decoders = { stdout: new OutputDecoder(endMarker), stderr: new OutputDecoder(endMarker) };
  async function relay(chunk: Chunk): Promise<void> {
    const { stream, data } = withoutNoise(chunk);
    const text = decoders[stream].push(data);
    if (text) await onOutput(stream, text);
  }

  let deadline = Infinity;
  while (!session.drained && performance.now() < deadline) {
    const chunk = await session.read(Math.min(deadline - performance.now(), NO_DEADLINE_MS));
    if (chunk) await relay(chunk);
    // A flood would otherwise be worked off in long stretches, while other runs wait for the event loop.
    if (chunk && chunk.data.length > FLOOD_CHUNK_BYTES) await nextTurn();

    // sshd may send the exit status ahead of the last output, so only the markers prove that none is missing.
    const finished = session.exit && decoders.stdout.sawMarker && decoders.stderr.sawMarker;
    const wasKilled = session.exit && 'signal' in session.exit;
    if (finished) deadline = Math.min(deadline, performance.now() + LINGER_MS);
    else if (signal.aborted || wasKilled) deadline = Math.min(deadline, performance.now() + STOP_TIMEOUT_MS);
  }
  for (const chunk of session.takeUnread()) await relay(chunk);
  for (const stream of ['stdout', 'stderr'] as const) {
    const rest = decoders[stream].end();
    if (rest) await onOutput(stream, rest);
  }
  return {
    sawEnd: decoders.stdout.sawMarker || decoders.stderr.sawMarker,
    stdoutIsUtf8: decoders.stdout.isUtf8,
  };
}

function mayStillRun({ displayName }: Target): AppError {
  return new AppError(
    'outcome_unknown',
    `The script was told to stop, but ${displayName} did not confirm that all of its processes ended. The connection may be lost, or one may belong to another user. Check the server before running it again.`,
    { final: true },
  );
}

function cameTooLate({ displayName }: Target): AppError {
  return new AppError(
    'connection_failed',
    `The script took too long to reach ${displayName}, so it was not started. Run it again.`,
  );
}

/** Signals whose numbers are the same on Linux, macOS and the BSDs. */
const PORTABLE_SIGNALS = [
  'SIGHUP',
  'SIGINT',
  'SIGQUIT',
  'SIGILL',
  'SIGABRT',
  'SIGFPE',
  'SIGKILL',
  'SIGSEGV',
  'SIGPIPE',
  'SIGALRM',
  'SIGTERM',
] as const;

function endOf({ exit }: Session): Omit<ScriptEnd, 'stdoutIsUtf8'> {
  if (!exit || 'signal' in exit) return { exitCode: null, signal: exit?.signal ?? null };
  const signal = PORTABLE_SIGNALS.find((name) => 128 + constants.signals[name] === exit.code);
  return { exitCode: exit.code, signal: signal ?? null };
}
