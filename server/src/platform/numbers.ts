// Comparing numbers by their exact value, however many digits they have.
import { Decimal } from 'decimal.js';
import { isJsonObject, isNumber, type Json, type Numeral } from './json.ts';

export type JsonNumber = number | Numeral;

/** Negative, zero or positive, as `a` is less than, equal to or more than `b`. */
export function compareNumbers(a: JsonNumber, b: JsonNumber): number {
  const [x, y] = [Number(a), Number(b)];
  // Rounding to a double can make two numbers equal, but never swaps them.
  if (x !== y) return x < y ? -1 : 1;
  return typeof a === 'number' && typeof b === 'number' ? 0 : new Decimal(String(a)).comparedTo(String(b));
}

/** The same for equal content, whatever the order of keys and the spelling of numbers. */
export function contentKey(value: Json): string {
  if (isNumber(value))
    return typeof value === 'number' ? String(value) : new Decimal(String(value)).toString();
  if (Array.isArray(value)) return `[${value.map(contentKey).join()}]`;
  if (!isJsonObject(value)) return JSON.stringify(value ?? null);
  const fields = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}:${contentKey(inner)}`);
  return `{${fields.sort().join()}}`;
}
