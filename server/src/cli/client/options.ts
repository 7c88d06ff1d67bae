import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Printing, Session, SessionOptions } from './session.ts';

const connectionOptions = () => [
  new Option('--json', 'print JSON'),
  new Option('--url <url>', "the server (default: WATCHBILL_URL, else this machine's)"),
  new Option('--token <token>', "an API token (default: WATCHBILL_TOKEN, else this machine's)"),
  new Option('--config <file>', 'a YAML or JSON file with `url` and `token`'),
];

/** Lets the connection options also come before the command, as in `watchbill --json runs`. */
export function acceptLeadingOptions(program: Command): void {
  // Without this, the program would take `--config` away from `serve`.
  program.enablePositionalOptions().hook('preAction', (_program, command) => {
    for (const [name, value] of Object.entries(program.opts())) {
      const isKnown = command.options.some((option) => option.attributeName() === name);
      if (!isKnown) command.error(`error: \`${command.name()}\` takes no --${name}`);
      if (command.getOptionValue(name) === undefined) command.setOptionValue(name, value);
    }
  });
  for (const option of connectionOptions()) program.addOption(option);
}

/** Makes `command` a client of the API. `work` gets the command's arguments and then its options. */
export function asClient<Args extends unknown[]>(
  command: Command,
  load: () => Promise<(session: Session, ...args: Args) => Promise<void>>,
): void {
  for (const option of connectionOptions()) command.addOption(option.helpGroup('Connection:'));
  command.action(async (...args: unknown[]) => {
    const [{ inSession }, work] = await Promise.all([import('./session.ts'), load()]);
    await inSession(command.opts<SessionOptions>(), (session) => work(session, ...(args as Args)));
  });
}

/** Like `asClient`, for a command that needs no server. */
export function asLocal<Args extends unknown[]>(
  command: Command,
  load: () => Promise<(printer: Printing, ...args: Args) => Promise<void>>,
): void {
  command.option('--json', 'print JSON').action(async (...args: unknown[]) => {
    const [{ printing }, work] = await Promise.all([import('./session.ts'), load()]);
    await printing(command.opts<SessionOptions>(), (printer) => work(printer, ...(args as Args)));
  });
}

export function setOption(): Option {
  return new Option('--set <name=value>', "an input's value; repeat it for more").argParser(
    (assignment: string, earlier?: string[]) => [...(earlier ?? []), assignment],
  );
}

export function detachOption(): Option {
  return new Option('--detach', "print the run's id and do not wait");
}

export function limitOption(fallback: number, max = Infinity): Option {
  return new Option('-n, --limit <count>', 'how many to show').default(fallback).argParser(countUpTo(max));
}

export function countUpTo(max: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Use a whole number from 1${max < Infinity ? ` to ${max}` : ''}.`);
  };
}

/** A choice among words, in any letter case. */
export function choiceOption(flags: string, description: string, choices: string[]): Option {
  return new Option(flags, description).choices(choices).argParser((text) => {
    if (choices.includes(text.toLowerCase())) return text.toLowerCase();
    throw new InvalidArgumentError(`Use one of: ${choices.join(', ')}.`);
  });
}

export function withLaunchOptions(command: Command): Command {
  return command
    .option('--input <text>', 'what templates see as trigger.input')
    .addOption(setOption())
    .addOption(detachOption());
}

export function withAnswerOptions(command: Command): Command {
  return command
    .addOption(new Option('--approve', 'approve, or resume with no value').conflicts(['reject', 'skip']))
    .addOption(new Option('--reject', 'fail the node').conflicts('skip'))
    .option('--skip', 'go on with empty text')
    .option('--value <text>', 'resume with this value, or give a reason for rejecting')
    .option('--comment <text>', 'for the record and the other approvers')
    .option('--path <path>', 'which wait, when several are open');
}
