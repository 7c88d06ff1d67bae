import { randomBytes } from 'node:crypto';
import { AppError } from '../platform/errors.ts';
import type { Masker } from '../vault/masker.ts';
import type { Target } from '../vault/targets.ts';
import type { Caller } from './connection-group.ts';
import type { Pool } from './pool.ts';
import { READ_UPTIME } from './program.ts';
import { openSession, type Session } from './session.ts';
import { missingCredential } from './connect.ts';
import { textsToMask } from '../vault/credentials.ts';

const START_TIMEOUT_MS = 60_000;
const MAX_NOISE_CHARS = 256 * 1024;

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

/**
 * Opens a POSIX shell that waits for a program on its stdin, with the time of its opening in `$1` and the id of its
 * session in `$2`. Nothing has happened on the server when this resolves, and whatever the login shell's start-up files
 * and sudo printed has been read and dropped.
 */
export async function openShell(pool: Pool, request: ShellRequest): Promise<Session> {
  const { target, signal } = request;
  if (!target.login) throw missingCredential(target);
  for (let hop: Target | null = target; hop?.login; hop = hop.jumpHost) {
    for (const secret of textsToMask(hop.login)) request.masker.add(secret);
  }
  const nonce = randomBytes(8).toString('hex');
  const markers = { ready: `watchbill-ready-${nonce}`, prompt: `watchbill-sudo-%${nonce}` };
  const sudo = request.sudo && target.login?.username !== 'root';
  // sudo prints %% as %, so something that merely echoes this command is not mistaken for its prompt.
  const asRoot = `sudo -S -p ${markers.prompt.replace('%', '%%')} --`;
  const sayReady = `${READ_UPTIME}; echo ${markers.ready}; echo ${markers.ready} >&2`;
  // The login shell parses this line, so it keeps to what sh, csh and fish all understand.
  const command = sudo
    ? `exec sh -c '${FIND_SETSID}; exec $wb_setsid "$@" $$' sh ${asRoot} sh -c '${sayReady}; exec sh -s "$wb_uptime" $0'`
    : `exec sh -c '${FIND_SETSID}; ${sayReady}; exec $wb_setsid sh -s "$wb_uptime" $$'`;

  const session = await openSession(pool, target, command, request);
  signal.addEventListener('abort', session.wake);
  try {
    await untilReady(session, markers, { ...request, sudo });
    return session;
  } catch (error) {
    session.close();
    throw error;
  } finally {
    signal.removeEventListener('abort', session.wake);
  }
}

async function untilReady(
  session: Session,
  markers: { ready: string; prompt: string },
  { target, sudo, masker, signal }: ShellRequest,
): Promise<void> {
  const printed = { stdout: '', stderr: '' };
  const deadline = performance.now() + START_TIMEOUT_MS;
  let answered = false;

  while (!Object.values(printed).every((text) => text.includes(`${markers.ready}\n`))) {
    signal.throwIfAborted();
    const noise = printed.stdout + printed.stderr;
    if (session.drained || performance.now() >= deadline || noise.length > MAX_NOISE_CHARS) {
      if (session.lost.aborted) throw hungUpEarly(target);
      const said = masker.text(noise).replaceAll(markers.prompt, '').trim().slice(-300) || 'no answer';
      throw sudo
        ? new AppError('sudo_failed', `sudo failed on ${target.displayName}: ${said}`)
        : new AppError('shell_failed', `Cannot start a shell on ${target.displayName}: ${said}`);
    }
    const chunk = await session.read(deadline - performance.now());
    if (chunk) printed[chunk.stream] += chunk.data.toString();

    // The password is sent only in answer to sudo's prompt, so no other program can ever read it.
    if (!printed.stderr.includes(markers.prompt)) continue;
    printed.stderr = printed.stderr.replace(markers.prompt, '');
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
