import { stripVTControlCharacters } from 'node:util';
import { AppError } from '../../platform/errors.ts';

interface Choice<Value> {
  value: Value;
  label: string;
  hint?: string;
}

const MOST_SHOWN = 12;
/** Prompts draw on stderr, so that stdout holds only the result. */
const output = process.stderr;
const clack = () => import('@clack/prompts');
/** Prompts show names and messages that other people wrote. */
const plain = (text: string) => stripVTControlCharacters(text).replaceAll(/[^\P{Cc}\n]/gu, ' ');

export async function askText(
  message: string,
  options: { initialValue?: string; placeholder?: string; optional?: boolean; signal?: AbortSignal } = {},
): Promise<string> {
  const validate = (text = '') => (options.optional || text.trim() ? undefined : 'This needs a value.');
  return answered(await (await clack()).text({ ...options, message: plain(message), validate, output }));
}

export async function askPassword(message: string): Promise<string> {
  const validate = (text = '') => (text ? undefined : 'This needs a value.');
  return answered(await (await clack()).password({ message: plain(message), validate, output }));
}

export async function choose<const Value extends string>(
  message: string,
  choices: Choice<Value>[],
  signal?: AbortSignal,
): Promise<Value> {
  const options = choices.map(shown);
  const { select } = await clack();
  return answered(
    await select<string>({ message: plain(message), options, signal, maxItems: MOST_SHOWN, output }),
  ) as Value;
}

/** One of some names. A list that is too long to show is narrowed by typing. */
export async function chooseAmong(message: string, names: string[]): Promise<string> {
  const choices = names.map((name) => ({ value: name, label: name }));
  if (names.length <= MOST_SHOWN) return choose(message, choices);
  const { autocomplete } = await clack();
  const validate = (chosen: unknown) => (chosen === undefined ? 'Choose one of the list.' : undefined);
  return answered(
    await autocomplete({
      message: plain(message),
      options: choices.map(shown),
      maxItems: MOST_SHOWN,
      validate,
      output,
    }),
  );
}

/** Any number of them, none to begin with. */
export async function chooseSome(message: string, choices: Choice<string>[]): Promise<string[]> {
  const { multiselect } = await clack();
  const options = choices.map(shown);
  return answered(
    await multiselect({ message: plain(message), options, required: false, maxItems: MOST_SHOWN, output }),
  );
}

function shown({ value, label, hint }: Choice<string>): Choice<string> {
  return { value, label: plain(label), hint: hint && plain(hint) };
}

function answered<Answer>(answer: Answer): Exclude<Answer, symbol> {
  if (typeof answer === 'symbol') throw new AppError('interrupted', 'Stopped.');
  return answer as Exclude<Answer, symbol>;
}
