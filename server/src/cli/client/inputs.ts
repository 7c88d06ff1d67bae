import { text } from 'node:stream/consumers';
import { rangeInWords } from '../../library/input-rules.ts';
import { AppError, notFound } from '../../platform/errors.ts';
import { type Json, type JsonObject, parseJson } from '../../platform/json.ts';
import { isPrivateChannel } from './address.ts';
import type { Api } from './api.ts';
import { usageError } from './exit-codes.ts';
import { askPassword, askText, chooseAmong } from './prompts.ts';
import { isInteractive } from './terminal.ts';

export interface InputField {
  id: string;
  type: string;
  label: string;
  description: string | null;
  options: string[] | null;
  min: Json;
  max: Json;
  missing: boolean;
}

/** All of `InputField` but `missing`, which a workflow and a preview name differently. */
export const INPUT_FIELDS = 'id type label description options min max';

export interface LaunchOptions {
  input?: string;
  set?: string[];
  detach?: boolean;
}

/** The inputs of a workflow's current version. One with no default is missing. */
export async function inputFieldsOf(api: Api, workflowId: string): Promise<InputField[]> {
  const { workflow } = await api.request(
    `query ($workflowId: ID!) { workflow(id: $workflowId) { inputs { ${INPUT_FIELDS} missing: required } } }`,
    { workflowId },
  );
  if (!workflow) throw notFound('workflow', workflowId);
  return workflow.inputs;
}

/** Reads `--set name=value`. The server turns text into numbers and booleans, so only JSON is parsed here. */
export function assignedInputs(assignments: string[], fields: Pick<InputField, 'id' | 'type'>[]): JsonObject {
  const inputs = new Map<string, Json>();
  for (const assignment of assignments) {
    const [, name, value = ''] = /^\s*([^=]*?)\s*=(.*)$/s.exec(assignment) ?? [];
    if (!name) throw usageError('Write each --set as name=value.');
    if (inputs.has(name)) throw usageError(`The input "${name}" is set twice.`);
    const type = fields.find(({ id }) => id === name)?.type;
    if (type === 'password' && !/^\s*\{\{\s*secrets\.\S+\s*\}\}\s*$/.test(value)) {
      throw usageError(
        `"${name}" is a password, and others can read a command line. Leave it out to be asked, pipe it in, or set it to '{{ secrets.<name> }}'.`,
      );
    }
    inputs.set(name, valueOf(value, name, type));
  }
  return Object.fromEntries(inputs);
}

/** Asks at a terminal. Elsewhere it reads passwords from stdin, and leaves the server to name what else is missing. */
export async function completeInputs(
  url: string,
  given: JsonObject,
  fields: InputField[],
): Promise<JsonObject> {
  const missing = fields.filter(({ id, missing }) => missing && !Object.hasOwn(given, id));
  const passwords = missing.filter(({ type }) => type === 'password');
  if (passwords.length > 0 && !isPrivateChannel(url)) {
    throw new AppError(
      'insecure_connection',
      `A password would cross the network unencrypted. Use https:// for ${url}.`,
    );
  }
  const inputs = { ...given };
  if (isInteractive) {
    for (const field of missing) inputs[field.id] = await ask(field);
  } else if (passwords.length > 0) {
    const piped = process.stdin.isTTY ? '' : (await text(process.stdin)).replace(/\r?\n$/, '');
    // A lone password may be a whole key file.
    const values = passwords.length === 1 ? [piped] : piped.split(/\r?\n/);
    if (values.length !== passwords.length || values.includes('')) {
      const names = passwords.map(({ id }) => id).join(', ');
      throw new AppError('password_required', `Pipe in one line for each password, in this order: ${names}.`);
    }
    passwords.forEach(({ id }, index) => (inputs[id] = values[index] ?? ''));
  }
  return inputs;
}

async function ask({ id, type, label, description, options, min, max }: InputField): Promise<Json> {
  const question = description ? `${label}: ${description}` : label;
  if (type === 'password') return askPassword(question);
  if (options?.length) return chooseAmong(question, options);
  const placeholder = type === 'number' ? rangeInWords(min, max) : undefined;
  return valueOf(await askText(question, { placeholder }), id, type);
}

function valueOf(written: string, name: string, type: string | undefined): Json {
  try {
    return type === 'json' ? parseJson(written) : written;
  } catch {
    throw usageError(`The input "${name}" takes JSON, such as ["a", "b"]. Text needs double quotes.`);
  }
}
