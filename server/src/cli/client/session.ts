import { AppError } from '../../platform/errors.ts';
import { type ConnectionOptions, findAddress } from './address.ts';
import { type Api, createApi } from './api.ts';
import { exitCodeOf } from './exit-codes.ts';
import { err, out } from './terminal.ts';

export interface Session extends Printing {
  api: Api;
}

export interface Printing {
  json: boolean;
  /** Prints a result: as JSON under `--json`, else with `describe`. */
  show(result: unknown, describe: () => void): void;
}

export interface SessionOptions extends ConnectionOptions {
  json?: boolean;
}

export function inSession(options: SessionOptions, work: (session: Session) => Promise<void>): Promise<void> {
  return printing(options, async (printer) =>
    work({ ...printer, api: createApi(await findAddress(options, process.env)) }),
  );
}

/** Runs one command, and turns its refusal into a message and an exit code. */
export async function printing(
  { json = false }: SessionOptions,
  work: (printer: Printing) => Promise<void>,
): Promise<void> {
  // A reader such as `head` closes the pipe when it has seen enough.
  process.stdout.on('error', (error: NodeJS.ErrnoException) =>
    process.exit(error.code === 'EPIPE' ? 141 : 1),
  );
  try {
    await work({ json, show: (result, describe) => (json ? out.json(result) : describe()) });
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    if (json) out.json({ error: { ...error.details, code: error.code, message: error.message } });
    else err.line(`${err.paint('red', error.message)} ${err.paint('dim', `(${error.code})`)}`);
    process.exitCode = exitCodeOf(error);
  }
}
