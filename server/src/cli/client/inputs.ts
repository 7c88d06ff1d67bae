import { text } from 'node:stream/consumers';
import { AppError, notFound } from '../../platform/errors.ts';
import { type Json, type JsonObject, parseJson } from '../../platform/json.ts';
import { isPrivateChannel } from './address.ts';
import type { Api } from './api.ts';
import { usageError } from './exit-codes.ts';
import { askPassword, askText } from './prompts.ts';
import { isInteractive } from './terminal.ts';

export interface InputField {
  id: string;
  type: string;
  label: string;
  missing: boolean;
}

export interface LaunchOptions {
  input?: string;
  set?: string[];
  detach?: boolean;
}

/** The inputs of a workflow's current version. One with no default is missing. */
export async function inputFieldsOf(api: Api, workflowId: string): Promise<InputField[]> {
  const { workflow } = await api.request<{ workflow: { inputs: InputField[] } | null }>(
    `query ($workflowId: ID!) { workflow(id: $workflowId) { inputs { id type label missing: required } } }`,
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
    for (const { id, type, label } of missing) {
      inputs[id] = type === 'password' ? await askPassword(label) : valueOf(await askText(label), id, type);
    }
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

function valueOf(written: string, name: string, type: string | undefined): Json {
  try {
    return type === 'json' ? parseJson(written) : written;
  } catch {
    throw usageError(`The input "${name}" takes JSON, such as ["a", "b"]. Text needs double quotes.`);
  }
}
