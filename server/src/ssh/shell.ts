import { AppError } from '../platform/errors.ts';
import { Patience } from '../platform/patience.ts';
import type { Masker } from '../vault/masker.ts';
import type { Target } from '../vault/targets.ts';
import type { Caller } from './connection-group.ts';
import type { Pool } from './pool.ts';
import { Greeting } from './greeting.ts';
import type { ClockReading } from './head-start.ts';
import { type Chunk, openSession, type Session } from './session.ts';
import { missingCredential } from './connect.ts';
import { textsToMask } from '../vault/credentials.ts';

const START_TIMEOUT_MS = 60_000;

export interface ShellRequest extends Caller {
  target: Target;
  sudo: boolean;
  masker: Masker;
}

/**
 * OpenSSH starts each command as the leader of a new session. Dropbear runs all of a connection's commands in one, so
 * there this sets `wb_setsid` to the program that makes a session. It keeps the process id, which then names the session.
 */
const FIND_SETSID = 'wb_setsid=; kill -0 -$$ 2>/dev/null || wb_setsid=$(command -v setsid)';

/** A POSIX shell that reads a program on its stdin, with a reading of the server's clock in `$1` and its session in `$2`. */
export interface Shell {
  session: Session;
  /** No earlier than the reading in `$1`, on the clock of `performance.now()`. */
  clockReadAt: number;
  send(program: string): void;
  /** Drops what the start-up files printed, if that has not been read yet. */
  withoutNoise(chunk: Chunk): Chunk;
  /** Why a shell that ended by itself never read its program. */
  failure(): AppError | undefined;
}

/**
 * Nothing has happened on the server when this resolves. With `mayDefer`, the shell may be started only by `send`, which
 * saves a round trip. Otherwise it is waiting, and all that sudo and the start-up files printed has been dropped.
 */
export async function openShell(
  pool: Pool,
  request: ShellRequest,
  { mayDefer = false } = {},
): Promise<Shell> {
  const { target, signal } = request;
  if (!target.login) throw missingCredential(target);
  for (let hop: Target | null = target; hop?.login; hop = hop.jumpHost) {
    for (const secret of textsToMask(hop.login)) request.masker.add(secret);
  }
  const sudo = request.sudo && target.login.username !== 'root';
  const greeting = new Greeting();
  let reading: ClockReading | undefined;
  const session = await openSession(pool, target, request, ({ freshReading }) => {
    reading = mayDefer && !sudo ? freshReading : undefined;
    return reading ? undefined : commandFor(greeting, sudo);
  });
  if (reading) return deferredShell(session, greeting, reading, request);

  signal.addEventListener('abort', session.wake);
  try {
    await untilReady(session, greeting, { ...request, sudo });
  } catch (error) {
    session.close();
    throw error;
  } finally {
    signal.removeEventListener('abort', session.wake);
  }
  const clockReadAt = performance.now();
  session.headStart.noteShellStarted({ uptime: greeting.uptime, at: clockReadAt });
  return {
    session,
    clockReadAt,
    send: (program) => session.write(program),
    withoutNoise: (chunk) => chunk,
    failure: () => undefined,
  };
}

const sudoPromptOf = ({ nonce }: Greeting): string => `watchbill-sudo-%${nonce}`;

/** The login shell parses this line, so it keeps to what sh, csh and fish all understand. */
function commandFor(greeting: Greeting, sudo: boolean): string {
  // sudo prints %% as %, so something that merely echoes this command is not mistaken for its prompt.
  const asRoot = `sudo -S -p ${sudoPromptOf(greeting).replace('%', '%%')} --`;
  return sudo
    ? `exec sh -c '${FIND_SETSID}; exec $wb_setsid "$@" $$' sh ${asRoot} sh -c '${greeting.command}; exec sh -s "$wb_uptime" $0'`
    : `exec sh -c '${FIND_SETSID}; ${greeting.command}; exec $wb_setsid sh -s "$wb_uptime" $$'`;
}

function deferredShell(
  session: Session,
  greeting: Greeting,
  reading: ClockReading,
  request: ShellRequest,
): Shell {
  // A program whose beginning a start-up file has read must not run from the middle.
  const checkInput = `read -r wb_word; [ "$wb_word" = ${greeting.nonce} ] || exit`;
  const command = `exec sh -c '${FIND_SETSID}; ${checkInput}; ${greeting.command}; exec $wb_setsid sh -s "${reading.uptime}" $$'`;
  let patience: Patience | undefined;
  return {
    session,
    clockReadAt: reading.at,
    send(program) {
      session.startWith(command, `${greeting.nonce}\n${program}`);
      patience = new Patience(START_TIMEOUT_MS, () => session.endInput());
    },
    withoutNoise(chunk) {
      if (greeting.isComplete) return chunk;
      const rest = greeting.strip(chunk);
      if (greeting.isComplete) {
        patience?.stop();
        session.headStart.noteShellStarted({ uptime: greeting.uptime, at: performance.now() });
      }
      return rest;
    },
    failure() {
      if (greeting.isComplete || !session.drained || session.lost.aborted) return undefined;
      session.headStart.noteShellFailed();
      return couldNotStart(greeting, { ...request, sudo: false });
    },
  };
}

async function untilReady(session: Session, greeting: Greeting, request: ShellRequest): Promise<void> {
  const { target, signal } = request;
  let isLate = false;
  using _patience = new Patience(START_TIMEOUT_MS, () => {
    isLate = true;
    session.wake();
  });
  let answered = false;

  while (!greeting.isComplete) {
    signal.throwIfAborted();
    if (session.drained || isLate || greeting.isDrowned)
      throw session.lost.aborted ? hungUpEarly(target) : couldNotStart(greeting, request);
    const chunk = await session.read(START_TIMEOUT_MS);
    if (chunk) greeting.strip(chunk);

    // The password is sent only in answer to sudo's prompt, so no other program can ever read it.
    const prompts = greeting.noiseOn('stderr').split(sudoPromptOf(greeting)).length - 1;
    if (prompts === Number(answered)) continue;
    const password = target.login?.sudoPassword ?? target.login?.password;
    if (password === undefined || answered) {
      const problem = answered ? 'refused the password' : 'asks for a password';
      throw new AppError(
        'sudo_failed',
        `sudo on ${target.displayName} ${problem}. Set the sudo password of the credential "${target.login?.credential}".`,
      );
    }
    session.write(`${password}\n`);
    answered = true;
  }
}

function couldNotStart(greeting: Greeting, { target, sudo, masker }: ShellRequest): AppError {
  const noise = masker.text(greeting.noiseOn('stdout') + greeting.noiseOn('stderr'));
  const said = noise.replaceAll(sudoPromptOf(greeting), '').trim().slice(-300) || 'no answer';
  return sudo
    ? new AppError('sudo_failed', `sudo failed on ${target.displayName}: ${said}`)
    : new AppError('shell_failed', `Cannot start a shell on ${target.displayName}: ${said}`);
}

/** Sends text that prints nothing, and waits until the shell has read all of it. */
export async function deliver(
  session: Session,
  text: string,
  { target, signal }: ShellRequest,
): Promise<void> {
  session.write(`${text}echo\n`);
  while ((await session.read(START_TIMEOUT_MS))?.stream !== 'stdout') {
    signal.throwIfAborted();
    if (session.drained) throw hungUpEarly(target);
  }
}

export function hungUpEarly({ displayName }: Target): AppError {
  return new AppError('connection_failed', `${displayName} hung up before the script started.`);
}
