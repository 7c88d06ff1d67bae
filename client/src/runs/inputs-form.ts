import { createStore } from 'solid-js/store';
import { parseJson, readNumber } from '../../../server/src/platform/json.ts';
import type { Preview } from './fragments.ts';

export type InputField = Preview['fields'][number];

export interface InputsForm {
  fields(): readonly InputField[];
  /** What the field's control shows. */
  textOf(field: InputField): string;
  errorOf(field: InputField): string | undefined;
  edit(field: InputField, text: string): void;
  /** The inputs that were set. The server fills in the rest from their defaults. */
  values(): Record<string, unknown>;
  /** The same with a stand-in for each typed password, so that a preview never carries one. */
  previewValues(): Record<string, unknown>;
  isValid(): boolean;
}

/** With no value and no error, the input is left to its default. */
interface Draft {
  text?: string;
  value?: unknown;
  error?: string;
  isTypedPassword?: boolean;
}

const SECRET_REFERENCE = /^\{\{\s*secrets\.\S+\s*\}\}$/;

export function isSecretReference(text: string): boolean {
  return SECRET_REFERENCE.test(text);
}

/** The state of a form for a preview's `fields`. Its values do not track the fields, so they can feed that preview. */
export function createInputsForm(
  fields: () => readonly InputField[] | undefined,
  { initial = {} }: { initial?: Record<string, unknown> } = {},
): InputsForm {
  const [store, setStore] = createStore({
    drafts: new Map(Object.entries(initial).map(([id, value]): [string, Draft] => [id, { value }])),
  });
  const draftOf = ({ id }: InputField): Draft | undefined => store.drafts.get(id);

  function collect(valueOf: (draft: Draft) => unknown): Record<string, unknown> {
    const filled = [...store.drafts].filter(([, { value }]) => value !== undefined);
    return Object.fromEntries(filled.map(([id, draft]) => [id, valueOf(draft)]));
  }

  return {
    fields: () => fields() ?? [],
    textOf(field) {
      const draft = draftOf(field);
      if (draft) return draft.text ?? textFor(field, draft.value);
      return field.missing || field.type === 'password' ? '' : textFor(field, field.value);
    },
    errorOf: (field) => draftOf(field)?.error ?? field.problem ?? undefined,
    edit: (field, text) =>
      setStore('drafts', new Map(store.drafts).set(field.id, { text, ...read(field, text) })),
    values: () => collect(({ value }) => value),
    previewValues: () => collect(({ value, isTypedPassword }) => (isTypedPassword ? 'typed' : value)),
    isValid: () =>
      (fields() ?? []).every(
        (field) => !draftOf(field)?.error && (!field.missing || draftOf(field)?.value !== undefined),
      ),
  };
}

function textFor({ type }: InputField, value: unknown): string {
  return typeof value === 'string' && type !== 'json' ? value : JSON.stringify(value, null, 2);
}

function read({ type }: InputField, text: string): Draft {
  if (type === 'text') return { value: text };
  if (type === 'password') return text ? { value: text, isTypedPassword: !isSecretReference(text) } : {};
  if (text.trim() === '') return {};
  if (type === 'server') return { value: text };
  if (type === 'number') {
    const value = readNumber(text);
    return value === undefined ? { error: 'Enter a number, such as 80 or 1.5.' } : { value };
  }
  try {
    return { value: parseJson(text) };
  } catch {
    return { error: 'Enter JSON, such as ["a", "b"] or "text" in quotes.' };
  }
}
