import { INPUT_RULES } from '../../../../server/src/library/input-rules.ts';
import { textOf, type Fields } from '../../graph/data.ts';

// The schemas say what each field is. This adds the little that they cannot: which fields exclude or need others.

/** Of each group a node has one field, chosen with a switch. */
export interface Alternatives {
  label: string;
  options: { value: string; label: string }[];
}

const ALTERNATIVES: Record<string, Alternatives[]> = {
  script: [
    {
      label: 'What runs',
      options: [
        { value: 'run', label: 'Write it here' },
        { value: 'script', label: 'From the library' },
      ],
    },
    {
      label: 'Where it runs',
      options: [
        { value: 'server', label: 'One server' },
        { value: 'tag', label: 'All with a tag' },
      ],
    },
  ],
  map: [
    {
      label: 'For each of',
      options: [
        { value: 'items', label: 'A list' },
        { value: 'tag', label: 'Servers with a tag' },
      ],
    },
  ],
};

/** Fields that mean something only beside one of the alternatives. */
const COMPANIONS: Record<string, Record<string, string[]>> = {
  script: { run: ['language'], server: ['withinTag'], tag: ['concurrency', 'maxFailures'] },
};

/** Every kind has these, and they are folded away under Options. */
export const OPTION_FIELDS = [
  'timeout',
  'retries',
  'retryDelay',
  'onError',
  'repeatable',
  'always',
  'undoes',
];

export function alternativesOf(kind: string): Alternatives[] {
  return Object.hasOwn(ALTERNATIVES, kind) ? (ALTERNATIVES[kind] ?? []) : [];
}

/** An alternative's own field, then its companions. */
export function fieldsOfAlternative(kind: string, alternative: string): string[] {
  return [alternative, ...(COMPANIONS[kind]?.[alternative] ?? [])];
}

/** Whether a field is worth showing. One that has a value always is, so that it can be cleared. */
export function isRelevant(node: Fields, field: string): boolean {
  if (node.kind === 'input' && Object.hasOwn(INPUT_RULES, field)) {
    const types: string[] = INPUT_RULES[field as keyof typeof INPUT_RULES];
    return field in node || types.includes(textOf(node.type) || 'text');
  }
  return field !== 'withinTag' || field in node || textOf(node.server).includes('{');
}

/** The fields that are neither alternatives, companions nor options, in the schema's order. */
export function plainFields(kind: string, all: string[]): string[] {
  const grouped = alternativesOf(kind).flatMap(({ options }) =>
    options.flatMap(({ value }) => fieldsOfAlternative(kind, value)),
  );
  return all.filter((field) => !['kind', 'name', 'position', ...OPTION_FIELDS, ...grouped].includes(field));
}
