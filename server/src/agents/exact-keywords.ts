// Ajv knows only doubles. So it checks a copy that has doubles for Numerals, and the keywords that ask whether two values
// are the same look back at the original. Otherwise two long ids that differ in their last digit would be one.
import type { Ajv2020, FuncKeywordDefinition } from 'ajv/dist/2020.js';
import { isJsonObject, type Json, Numeral } from '../platform/json.ts';
import { contentKey } from '../platform/numbers.ts';

const originals = new WeakMap<object, object>();

/** The copy for Ajv, of a schema or of a value. */
export function withDoubles<Value>(value: Value): Value {
  if (value instanceof Numeral) return Number(value) as Value;
  if (!Array.isArray(value) && !isJsonObject(value)) return value;
  const copy = Array.isArray(value)
    ? value.map(withDoubles)
    : Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withDoubles(inner)]));
  originals.set(copy, value);
  return copy as Value;
}

function originalAt(owner: object, key: string | number): Json {
  return ((originals.get(owner) ?? owner) as Record<string | number, Json>)[key] ?? null;
}

function exactKeyword(
  keyword: string,
  holds: (rule: Json, value: Json) => boolean,
  message: (rule: Json) => string,
): FuncKeywordDefinition {
  return {
    keyword,
    errors: false,
    error: { message: ({ parentSchema = {} }) => message(originalAt(parentSchema, keyword)) },
    compile: (_rule, schema) => (copy: Json, place) => {
      const value =
        typeof copy === 'number' && place?.parentData
          ? originalAt(place.parentData, place.parentDataProperty)
          : ((originals.get(copy as object) as Json | undefined) ?? copy);
      return holds(originalAt(schema, keyword), value);
    },
  };
}

const KEYWORDS = [
  exactKeyword(
    'const',
    (wanted, value) => contentKey(wanted) === contentKey(value),
    (wanted) => `must be ${JSON.stringify(wanted)}`,
  ),
  exactKeyword(
    'enum',
    (allowed, value) => [allowed].flat().map(contentKey).includes(contentKey(value)),
    (allowed) => `must be equal to one of the allowed values (${JSON.stringify(allowed)})`,
  ),
  exactKeyword(
    'uniqueItems',
    (isOn, list) => !isOn || !Array.isArray(list) || new Set(list.map(contentKey)).size === list.length,
    () => 'must not have duplicate items',
  ),
];

export function withExactKeywords(ajv: Ajv2020): Ajv2020 {
  for (const definition of KEYWORDS) ajv.removeKeyword(String(definition.keyword)).addKeyword(definition);
  return ajv;
}
