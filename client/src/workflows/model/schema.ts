import { parseJson } from '../../../../server/src/platform/json.ts';
import { fieldsOf, type Fields } from '../../graph/data.ts';

/** The part of JSON Schema that forms are made from, with the hints that node kinds add to it. */
export interface Schema {
  type?: string | string[];
  title?: string;
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  format?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  /** What the value names: a workflow, script, server, credential, tag, agent or tool. */
  picker?: string;
  template?: boolean;
  condition?: boolean;
  multiline?: boolean;
  code?: boolean;
  /** Passwords and secrets may be written here. */
  secrets?: boolean;
  /** A node has one field of each group. */
  choice?: { group: string; label: string };
  /** The choices that it belongs to. */
  onlyWith?: string[];
  /** It is needed when one of these fields is a template. */
  confines?: string[];
}

export type Control = 'code' | 'condition' | 'picker' | 'choice' | 'flag' | 'text' | 'entries' | 'value';

export function schemaOf(json: unknown): Schema {
  return fieldsOf(json) as Schema;
}

/** Which control edits a field. `value` takes anything, written as JSON or as plain text. */
export function controlFor(schema: Schema): Control {
  if (schema.code) return 'code';
  if (schema.condition) return 'condition';
  if (schema.picker) return 'picker';
  if (schema.enum) return 'choice';
  if (schema.type === 'boolean') return 'flag';
  if (schema.type === 'string') return 'text';
  if (schema.type === 'object' && schema.additionalProperties && !schema.properties) return 'entries';
  return 'value';
}

export function isNumeric({ type }: Schema): boolean {
  return type === 'number' || type === 'integer';
}

/** The schemas of a union such as a map's body, by the `kind` that selects each. */
export function variantsOf(schema: Schema): Map<string, Schema> {
  const variants = schema.oneOf ?? schema.anyOf ?? [];
  return new Map(variants.map((variant) => [String(variant.properties?.kind?.const), variant]));
}

const LABELS: Record<string, string> = {
  run: 'Source',
  env: 'Environment',
  args: 'Arguments',
  url: 'URL',
  parse: 'Read output as',
  sudo: 'Run with sudo',
  secret: 'Output is a secret',
  always: 'Always run',
  approval: 'Approval only',
  input: 'Trigger input',
};

/** `maxFailures` and `max_failures` read as "Max failures". */
export function labelFor(key: string): string {
  if (Object.hasOwn(LABELS, key)) return LABELS[key] ?? key;
  const words = key
    .replaceAll(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** What was typed into a `value` control: JSON where it is JSON, else the text itself. */
export function parseValue(text: string): unknown {
  if (text.trim() === '') return undefined;
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

export function printValue(value: unknown): string {
  if (value === undefined) return '';
  if (typeof value === 'string' && parseValue(value) === value) return value;
  const compact = JSON.stringify(value);
  return compact.length <= 40 ? compact : JSON.stringify(value, null, 2);
}

/** True of text that was surely meant as JSON and is not. */
export function isBrokenJson(value: unknown): boolean {
  return typeof value === 'string' && /^\s*(\[|\{\s*")/.test(value) && parseValue(value) === value;
}

const STARTERS: Record<string, Fields> = {
  agent: { agent: 'default' },
  conditional: { branches: [{ label: 'yes' }], default: 'no' },
  map: { body: { kind: 'script' } },
};

/** What a new node of a kind holds, less its id. */
export function starterOf(kind: string): Fields {
  return { kind, ...structuredClone(STARTERS[kind]) };
}

/** A password's default is chosen among the vault's secrets, so that none is ever typed into a document. */
export function schemaOfDefault(type: string, secrets: string[]): Schema {
  const description = 'Used when no value is supplied.';
  if (type === 'password') {
    return {
      enum: secrets.map((name) => `{{ secrets.${name} }}`),
      description: 'A secret from the vault. With none, each run asks.',
    };
  }
  if (type === 'server') return { type: 'string', picker: 'server', description };
  if (type === 'boolean') return { enum: [true, false], description };
  return { type: { text: 'string', number: 'number' }[type], description };
}
