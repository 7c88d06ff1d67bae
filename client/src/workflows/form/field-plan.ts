// Which of a node's fields a form shows, and where. All of it is read from the hints in the kind's schema.
import { INPUT_RULES } from '../../../../server/src/library/input-rules.ts';
import { textOf, type Fields } from '../../graph/data.ts';
import type { Schema } from '../model/schema.ts';

/** Of each group a node has one field, chosen with a switch. */
export interface Alternatives {
  label: string;
  options: { value: string; label: string }[];
}

/** Every kind has these, and they are folded away under Options. */
export const OPTION_FIELDS = [
  'timeout',
  'retries',
  'retryDelay',
  'lock',
  'onError',
  'repeatable',
  'always',
  'undoes',
];

export function alternativesOf({ properties = {} }: Schema): Alternatives[] {
  const choices = Object.entries(properties).flatMap(([value, { choice }]) =>
    choice ? { value, ...choice } : [],
  );
  return [...Map.groupBy(choices, ({ group }) => group)].map(([label, options]) => ({ label, options }));
}

/** An alternative's own field, then those that mean something only beside it. */
export function fieldsOfAlternative({ properties = {} }: Schema, alternative: string): string[] {
  const companions = Object.entries(properties).flatMap(([field, { onlyWith, confines }]) =>
    (onlyWith ?? confines)?.includes(alternative) ? field : [],
  );
  return [alternative, ...companions];
}

/** Whether a field is worth showing. One that has a value always is, so that it can be cleared. */
export function isRelevant({ properties = {} }: Schema, node: Fields, field: string): boolean {
  if (field in node) return true;
  if (node.kind === 'input' && Object.hasOwn(INPUT_RULES, field)) {
    const types: string[] = INPUT_RULES[field as keyof typeof INPUT_RULES];
    return types.includes(textOf(node.type) || 'text');
  }
  return (
    properties[field]?.confines?.some((other) => JSON.stringify(node[other] ?? '').includes('{')) ?? true
  );
}

/** The fields that are neither alternatives, companions nor options, in the schema's order. */
export function plainFields(schema: Schema): string[] {
  const grouped = alternativesOf(schema).flatMap(({ options }) =>
    options.flatMap(({ value }) => fieldsOfAlternative(schema, value)),
  );
  const placed = ['kind', 'name', 'position', ...OPTION_FIELDS, ...grouped];
  return Object.keys(schema.properties ?? {}).filter((field) => !placed.includes(field));
}
