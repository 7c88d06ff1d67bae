import type { Journal } from '../agents/journal.ts';
import { AppError } from '../platform/errors.ts';
import type { Script } from '../ssh/program.ts';
import type { ScriptEnd, ScriptRequest } from '../ssh/run-script.ts';
import type { Ssh } from '../ssh/ssh.ts';
import type { Masker } from '../vault/masker.ts';
import type { Target } from '../vault/targets.ts';
import { type DropReason, droppedOutputNote } from './dropped-output.ts';
import { MAX_OUTPUT_BYTES } from './node-kind.ts';

/** What both a node and a tool call have to offer. */
interface Surroundings {
  signal: AbortSignal;
  journal: Journal;
  masker: Masker;
  log(stream: 'stdout' | 'stderr', text: string): Promise<void>;
}

export interface ScriptResult extends ScriptEnd {
  /** Why its stdout cannot be a result. */
  outputDropped?: DropReason;
  /** Masked before it was cut, so that no half of a secret is left in it. */
  stderrTail: string;
}

const STDERR_TAIL_CHARS = 4000;

/** Runs a script inside a run. Its output goes to the log, and only the end of stderr is kept here. */
export async function executeScript(
  ssh: Ssh,
  script: Script &
    Pick<ScriptRequest, 'target' | 'sudo' | 'expectDisconnect'> & { rereadTarget(): Promise<Target> },
  context: Surroundings,
): Promise<ScriptResult> {
  if (Buffer.byteLength(script.stdin ?? '') > MAX_OUTPUT_BYTES) {
    throw new AppError('invalid_stdin', "A script's `stdin` holds at most 4 MB.", { final: true });
  }
  const stderr = context.masker.stream();
  let stderrTail = '';
  let stdoutBytes = 0;

  const request: ScriptRequest = {
    ...script,
    masker: context.masker,
    signal: context.signal,
    beforeStart: () => context.journal.beginEffect(),
    startBy: () => context.journal.heldUntil,
    onOutput(stream, text) {
      if (stream === 'stderr') stderrTail = (stderrTail + stderr.push(text)).slice(-STDERR_TAIL_CHARS);
      else stdoutBytes += Buffer.byteLength(text);
      return context.log(stream, text);
    },
  };
  const server = { id: script.target.revision, name: script.target.displayName };
  const end = await context.journal.call(async ({ hasQueued, whenFull }) => {
    const target = hasQueued ? await script.rereadTarget() : script.target;
    return ssh.run({ ...request, target, whenFull });
  }, server);
  if (!end.stdoutIsUtf8) await context.log('stderr', `\n[${droppedOutputNote('not_utf8')}]\n`);
  return {
    ...end,
    outputDropped: stdoutBytes > MAX_OUTPUT_BYTES ? 'too_large' : end.stdoutIsUtf8 ? undefined : 'not_utf8',
    stderrTail: stderrTail + stderr.end(),
  };
}

export function wasDisconnected({ exitCode, signal }: ScriptEnd): boolean {
  return exitCode === null && signal === null;
}

export function disconnection({ displayName }: Target): AppError {
  return new AppError(
    'outcome_unknown',
    `The connection to ${displayName} was lost while the script ran, so its outcome is unknown. Check the server before running it again.`,
  );
}
