// Which values an input takes. Launches, subgraphs, automations and validation all ask here, so none can disagree.
import type { Sql } from '../platform/database.ts';
import { messageOf } from '../platform/errors.ts';
import { asText, isJsonObject, isNumber, type Json, readNumber } from '../platform/json.ts';
import { compareNumbers } from '../platform/numbers.ts';
import { readServersWithin, type VaultNames } from '../vault/targets.ts';
import type { InputType } from './document.ts';
import { INPUT_RULES, rangeInWords } from './input-rules.ts';
import { equals, patternOf } from './liquid/comparisons.ts';
import type { InputDeclaration, Survey } from './node-shape.ts';
import { listOf } from './validation/problems.ts';

export const MAX_OPTIONS = 1000;
export const MAX_PATTERN_LENGTH = 1000;
/** Matching takes time in proportion to the text times the pattern, on the thread that serves everyone. */
const MAX_MATCHED_LENGTH = 10_000;

/** The value as the run will have it, or else words that complete "It must be …". */
export type Fit = { value: Json } | { expected: string };

/** Decides whether a name is that of a server which the input allows. */
export type ServerFitter<Input = InputDeclaration> = (name: string, input: Input) => Promise<Fit>;

/** All that can be told without the vault. The name of a server has still to pass a `ServerFitter`. */
export function fitValue(given: Json, { type, options, pattern, min, max }: InputDeclaration): Fit {
  const value = coerceInput(given, type);
  if (options) {
    const chosen = value === undefined ? undefined : optionMeantBy(value, options, type);
    return chosen === undefined ? { expected: oneOf(options.map(asText)) } : { value: chosen };
  }
  if (type === 'number') {
    const isWithin =
      isNumber(value) && compareNumbers(value, min ?? value) >= 0 && compareNumbers(value, max ?? value) <= 0;
    return isWithin ? { value } : { expected: rangeInWords(min, max) };
  }
  if (value === undefined) return { expected: EXPECTED[type] ?? 'text' };
  // A broken pattern is reported by `checkDeclaration`, and nothing with one is ever run.
  if (pattern === undefined || typeof value !== 'string' || flawIn(pattern)) return { value };
  if (value.length > MAX_MATCHED_LENGTH) return { expected: 'at most 10,000 characters long' };
  return patternOf(pattern).matches(value) ? { value } : { expected: `text that matches ${pattern}` };
}

/**
 * Gives the server's own name, also for an alias. A name is looked for only among the servers that the input allows,
 * so a refusal tells nothing about any other.
 */
export function serverFitter(sql: Sql, vaults: VaultNames): ServerFitter {
  return async (name, input) => {
    const [server, another] = await readServersWithin(sql, vaults, input.withinTag ?? '', name);
    if (server && !another) return { value: server.displayName };
    const names = (await optionsOf(sql, input, vaults)) ?? [];
    return { expected: names[0] ? oneOf(names) : `a server within "${input.withinTag}" (there is none)` };
  };
}

/** What a form offers: the input's options, or the names of its servers and nothing more about them. */
export async function optionsOf(
  sql: Sql,
  { options, withinTag }: InputDeclaration,
  vaults: VaultNames,
): Promise<string[] | null> {
  if (withinTag === undefined) return options?.map(asText) ?? null;
  return (await readServersWithin(sql, vaults, withinTag)).map(({ displayName }) => displayName);
}

/** Reports the rules that do not suit the input's type, or each other. */
export function checkDeclaration(input: InputDeclaration, problem: Survey['problem']): void {
  const { type, options, pattern, min, max, withinTag } = input;
  for (const [rule, types] of Object.entries<InputType[]>(INPUT_RULES)) {
    if (input[rule as keyof typeof INPUT_RULES] === undefined) continue;
    if (!types.includes(type)) problem([rule], `\`${rule}\` applies only to ${types.join(' or ')} inputs.`);
    else if (options && rule !== 'options') problem([rule], `Give either \`options\` or \`${rule}\`.`);
  }
  if (type === 'server' && withinTag === undefined)
    problem(['withinTag'], 'Say with `withinTag` which servers may be chosen.');
  if (min !== undefined && compareNumbers(min, max ?? min) > 0) problem(['max'], '`max` is less than `min`.');

  const seen = new Set<string>();
  for (const [index, option] of options?.entries() ?? []) {
    const text = asText(option);
    if (!isScalar(option) || coerceInput(option, type) === undefined)
      problem(['options', index], `This must be ${type === 'number' ? 'a number' : 'text'}.`);
    else if (seen.has(text)) problem(['options', index], `"${text}" is listed twice.`);
    seen.add(text);
  }
  const flaw = pattern && flawIn(pattern);
  if (flaw) problem(['pattern'], `${flaw}. Patterns are RE2's, which has no look-around or back-references.`);
}

/** Forms and command lines give text, so text with one obvious reading is accepted. Undefined when it has none. */
export function coerceInput(value: Json, type: InputType): Json | undefined {
  const word = typeof value === 'string' ? value.trim().toLowerCase() : '';
  switch (type) {
    case 'json':
      return value;
    case 'text':
      return asText(value);
    case 'password':
    case 'server':
      return isScalar(value) ? asText(value) : undefined;
    case 'number':
      if (isNumber(value)) return value;
      return typeof value === 'string' ? readNumber(value) : undefined;
    case 'boolean':
      if (typeof value === 'boolean') return value;
      return word === 'true' || word === 'false' ? word === 'true' : undefined;
  }
}

const EXPECTED: Partial<Record<InputType, string>> = { boolean: 'true or false', server: "a server's name" };

function isScalar(value: Json): boolean {
  return value !== null && !Array.isArray(value) && !isJsonObject(value);
}

/** Letter case and the spaces around it do not count, unless they are all that tells two options apart. */
function optionMeantBy(value: Json, written: Json[], type: InputType): Json | undefined {
  const options = written.map((option) => coerceInput(option, type));
  const exact = options.find((option) => equals(option, value));
  if (exact !== undefined) return exact;
  const loosely = (text: Json | undefined) => asText(text).trim().toLowerCase();
  const wanted = loosely(value);
  const alike = options.filter((option) => loosely(option) === wanted);
  return alike.length === 1 ? alike[0] : undefined;
}

function oneOf(names: string[]): string {
  return `one of ${listOf(names)}`;
}

function flawIn(pattern: string): string | undefined {
  try {
    patternOf(pattern);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
