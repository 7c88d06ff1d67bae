import { randomBytes } from 'node:crypto';
import { AppError } from '../platform/errors.ts';
import { cleanSource, interpreterFor } from './interpreter.ts';
import type { Language } from './languages.ts';

export interface Script {
  source: string;
  language: Language;
  env: Record<string, string>;
  stdin?: string;
}

interface Program {
  /** For the stdin of a POSIX shell. It holds the script's secrets, and runs nothing in a shell older than this. */
  text(maxAgeMs: number): string;
  /** Printed on both streams once the script has ended. */
  endMarker: Buffer;
}

/** How long a script has between SIGTERM and SIGKILL. */
export const GRACE_SECONDS = 5;
/** The program exits with this, and with no end marker, when it came too late. */
export const TOO_LATE_EXIT_CODE = 75;
/** Sets `wb_uptime` to a clock in seconds with no new process, or to nothing on a system other than Linux. */
export const READ_UPTIME = 'read -r wb_uptime wb_idle 2>/dev/null </proc/uptime; wb_uptime=${wb_uptime%.*}';
export const ENV_NAME = /^[A-Za-z_]\w*$/;
export const ENV_NAME_ADVICE =
  'A variable name is letters, digits and underscores, and starts with no digit.';
/** Linux refuses to start a program with a longer `NAME=value`. */
const MAX_VARIABLE_BYTES = 128 * 1024 - 1;

/**
 * Wraps a script in the program that supervises it on the server.
 *
 * - It is one `{ }` group, so a program that was cut short on its way runs nothing.
 * - It checks its own age, because a worker can freeze just before sending it and thaw after another took over.
 * - Values pass only through shell builtins, so they are on no command line and in no file.
 * - Stdin stays open as a lifeline. A watchdog waits on it, and when it closes, for a cancel, a timeout or a dead
 *   worker alike, ends the process group, which sshd makes anew for each session. Under sudo it does so as root.
 * - When the script ends by itself the watchdog is dismissed, so what the script left in the background stays.
 */
export function programFor({ source: given, language, env }: Script): Program {
  const source = cleanSource(given);
  if (source.includes('\0')) throw new AppError('invalid_script', 'A script cannot hold NUL bytes.');
  const { command, readsStdin } = interpreterFor(source, language);
  const nonce = randomBytes(12).toString('hex');
  const body = `exec 4>&2 2>/dev/null 5<&0
trap : HUP INT TERM
(
  trap '' HUP INT TERM
  read -r lifeline <&5
  kill -s KILL $$; kill -s TERM 0; sleep ${GRACE_SECONDS}; kill -s KILL 0
) >/dev/null 4>&- &
printf %s ${quote(source)} 4>&- | (
  ${Object.entries(env).map(exportLine).join('\n  ')}
  exec ${command.map(quote).join(' ')}${readsStdin ? ' <&3 3<&-' : ''}
) 3<&0 </dev/null 2>&4 4>&- 5<&-
set -- $?
printf '\\036${nonce}'; printf '\\036${nonce}' >&4
kill -s KILL $!; wait $!
exit $1`;
  return {
    text: (maxAgeMs) => `{\n${maxAgeMs < Infinity ? ageCheck(maxAgeMs) : ''}\n${body}\n}\n`,
    endMarker: Buffer.from(`\x1e${nonce}`),
  };
}

/** The clock counts whole seconds, so an age of n may be almost n + 1. */
function ageCheck(maxAgeMs: number): string {
  const age = '$((${wb_uptime:-0} - ${1:-0}))';
  return `${READ_UPTIME}; [ ${age} -lt ${Math.floor(maxAgeMs / 1000)} ] || exit ${TOO_LATE_EXIT_CODE}`;
}

function exportLine([name, value]: [string, string]): string {
  const refuse = (problem: string) => new AppError('invalid_env', `env.${name}: ${problem}`);
  if (!ENV_NAME.test(name)) throw refuse(ENV_NAME_ADVICE);
  if (value.includes('\0')) throw refuse('An environment variable cannot hold NUL bytes.');
  if (Buffer.byteLength(`${name}=${value}`) > MAX_VARIABLE_BYTES) {
    throw refuse('An environment variable holds at most 128 KB.');
  }
  return `export ${name}=${quote(value)}`;
}

function quote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}
