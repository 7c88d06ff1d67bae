// The POSIX shell program that supervises a script on the server. It arrives on the stdin of the shell that `shell.ts`
// opened, as a function and then a call to it.
//
// - Each of the two is one compound command, so a program that was cut short on its way runs nothing.
// - The call checks its own age, because a worker can freeze just before sending it and thaw after another took over.
// - Values pass only through shell builtins and pipes, so they are on no command line and in no file.
// - Stdin stays open as a lifeline. When it closes, for a cancel, a timeout or a dead worker alike, the watchdog ends
//   all that the script started. Under sudo it does so as root.
// - When the script ends by itself the watchdog is dismissed, so what the script left in the background stays.
// - The end marker comes last, so after a stop it proves that nothing of the script is left.
//
// Descriptors: 3 is the script's side pipe, 4 the real stderr, and 5 the lifeline. The supervisor's own stderr is
// discarded, since shells report killed children there.
import { randomBytes } from 'node:crypto';
import { AppError } from '../platform/errors.ts';
import { cleanSource, interpreterFor, SIDE_PIPE } from './interpreter.ts';
import type { Language } from './languages.ts';
import { DISMISS_WATCHDOG, START_WATCHDOG } from './watchdog.ts';

export interface Script {
  source: string;
  language: Language;
  env: Record<string, string>;
  stdin?: string;
}

export interface Program {
  /** Holds the script's secrets, and runs nothing. */
  definition: string;
  /** Runs the script, unless the shell is older than this. */
  call(maxAgeMs: number): string;
  /** Printed on both streams once the script has ended. */
  endMarker: Buffer;
}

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
 * Sets `$1` to a path for descriptor 3. FreeBSD has no /dev/fd/3 by default, so a named pipe stands in. That holds no
 * data on disk, and is removed as soon as it has been opened.
 */
const NAME_SIDE_PIPE = `set -- /dev/fd/3
[ -e $1 ] || { set -- "$wb_fifo"; mkfifo -m 600 "$1" || exit 126; (exec 2>&- >"$1"; rm -f "$1"; exec cat <&3) & }`;
/** Frees the writer of a named pipe that no interpreter came to open. */
const REMOVE_SIDE_PIPE = '[ ! -p "$wb_fifo" ] || { true <>"$wb_fifo"; rm -f "$wb_fifo"; }';

export function programFor({ source: given, language, env, stdin = '' }: Script): Program {
  const source = cleanSource(given);
  if (source.includes('\0')) throw new AppError('invalid_script', 'A script cannot hold NUL bytes.');
  const { command, readsSourceOnStdin } = interpreterFor(source, language, { hasInput: stdin !== '' });
  const [onStdin, onSidePipe] = readsSourceOnStdin ? [source, stdin] : [stdin, source];
  const nonce = randomBytes(12).toString('hex');
  const script = `(
${NAME_SIDE_PIPE}
${Object.entries(env).map(exportLine).join('\n')}
exec ${command.map(quote).join(' ').replace(SIDE_PIPE, `'"$1"'`)}
)`;
  // A writer in the background does not hold the supervisor up when the script leaves its input unread.
  const withPipes = onStdin
    ? `{ trap : HUP INT TERM; exec 3<&0; (${print(onStdin)} &) 3<&- 4>&- | ${script} 2>&4 4>&-; }`
    : `${script} 3<&0 </dev/null 2>&4 4>&-`;
  const definition = `wb_run() {
exec 4>&2 2>/dev/null 5<&0
wb_leader=$1 wb_fifo=\${TMPDIR:-/tmp}/watchbill-${nonce}
trap : HUP INT TERM
${START_WATCHDOG}
exec 5<&-
${print(onSidePipe)} 4>&- | ${withPipes}
set -- $?
trap '' HUP INT TERM
${REMOVE_SIDE_PIPE}
${DISMISS_WATCHDOG}
printf '\\036${nonce}'; printf '\\036${nonce}' >&4
exit $1
}
`;
  return {
    definition,
    call: (maxAgeMs) => `{ ${maxAgeMs < Infinity ? ageCheck(maxAgeMs) : ''} wb_run $2; }\n`,
    endMarker: Buffer.from(`\x1e${nonce}`),
  };
}

/** The clock counts whole seconds, so an age of n may be almost n + 1. */
function ageCheck(maxAgeMs: number): string {
  const age = '$((${wb_uptime:-0} - ${1:-0}))';
  return `${READ_UPTIME}; [ ${age} -lt ${Math.floor(maxAgeMs / 1000)} ] || exit ${TOO_LATE_EXIT_CODE};`;
}

function exportLine([name, value]: [string, string]): string {
  const refuse = (problem: string) => new AppError('invalid_env', `env.${name}: ${problem}`);
  if (!ENV_NAME.test(name)) throw refuse(ENV_NAME_ADVICE);
  if (value.includes('\0'))
    throw refuse('An environment variable cannot hold NUL bytes. Pass it as `stdin`.');
  if (Buffer.byteLength(`${name}=${value}`) > MAX_VARIABLE_BYTES) {
    throw refuse('An environment variable holds at most 128 KB. Pass it as `stdin`, which holds 4 MB.');
  }
  return `export ${name}=${quote(value)}`;
}

/** No shell word can hold a NUL, so it is written as an escape. */
function print(text: string): string {
  return `printf %b ${quote(text.replaceAll('\\', '\\\\').replaceAll('\0', '\\0000'))}`;
}

export function quote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}
