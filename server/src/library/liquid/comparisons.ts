// What is true, equal and greater in a template. Operators, tags and filters all ask here.
//
// A script can only print text, so text stands for the number or boolean that it spells when it meets one.
// Two texts are equal only letter for letter: 1.10 is not version 1.1.
import { type Comparable, Drop, toValue, toValueSync } from 'liquidjs';
import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';
import { asText, isJsonObject, isNumber, type Json, mapLeaves, readNumber } from '../../platform/json.ts';
import { compareNumbers, contentKey, type JsonNumber } from '../../platform/numbers.ts';

/** A commit hash such as 12e3456 is text, though it could be read as a number. */
const LIKE_A_HASH = /^\s*\d+e\d+\s*$/i;
const BOOLEAN = /^\s*(?:(true)|false)\s*$/i;

const patterns = new LRUCache<string, RE2JS>({ max: 500, memoMethod: (source) => RE2JS.compile(source) });

/** Liquid's own operators say that "9" > "10" and "95" != 95, and let "abc" > 3 pass as false. */
export const comparisons: Record<string, (left: unknown, right: unknown) => boolean> = {
  '==': equals,
  '!=': (left, right) => !equals(left, right),
  '<': (left, right) => order(left, right) < 0,
  '<=': (left, right) => order(left, right) <= 0,
  '>': (left, right) => order(left, right) > 0,
  '>=': (left, right) => order(left, right) >= 0,
  contains,
  matches: (text, pattern) =>
    toValue(text) != null && patternOf(textOf(pattern)).matcher(textOf(text)).find(),
};

/** Nil, false, zero and whatever is empty are false, and so is text that spells one of them. */
export function isTruthy(operand: unknown): boolean {
  const value = spelledBy(toValue(operand));
  if (isNumber(value)) return compareNumbers(value, 0) !== 0;
  if (typeof value === 'string') return value.trim() !== '';
  if (Array.isArray(value)) return value.length > 0;
  return isJsonObject(value) ? Object.keys(value).length > 0 : value === true;
}

export function textOf(value: unknown): string {
  return asText(toValue(value) as Json);
}

export function patternOf(source: string): RE2JS {
  return patterns.memo(source);
}

export function equals(left: unknown, right: unknown): boolean {
  // The literals `nil`, `empty` and `blank` know what they equal.
  if (left instanceof Drop) return toValueSync((left as Drop & Comparable).equals(right)) === true;
  if (right instanceof Drop) return equals(right, left);
  if ((left ?? null) === (right ?? null)) return true;
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, index) => equals(item, right[index]));
  }
  if (isJsonObject(left) && isJsonObject(right)) {
    const keys = Object.keys(left);
    return (
      keys.length === Object.keys(right).length &&
      keys.every((key) => Object.hasOwn(right, key) && equals(left[key], right[key]))
    );
  }
  if (typeof left === 'string' && typeof right === 'string') return false;
  const [a, b] = [spelledBy(left), spelledBy(right)];
  return isNumber(a) && isNumber(b) ? compareNumbers(a, b) === 0 : a === b;
}

/** Values that are equal have the same key, and few others do. It finds a value's equals without trying every pair. */
export function likenessOf(value: unknown): string {
  return contentKey(mapLeaves(value as Json, (leaf) => spelledBy(leaf) as Json));
}

/** A value with the number that it stands for, read once however often a sort compares it. */
export interface Ranked {
  value: unknown;
  number: JsonNumber | undefined;
}

export function ranked(operand: unknown): Ranked {
  const value: unknown = toValue(operand);
  return { value, number: numberIn(value) };
}

export function compareRanked(a: Ranked, b: Ranked): number {
  if (a.number !== undefined && b.number !== undefined) return compareNumbers(a.number, b.number);
  if (a.number === b.number && typeof a.value === 'string' && typeof b.value === 'string') {
    return compareText(a.value, b.value);
  }
  throw new Error(
    `Cannot order ${excerpt(a.value)} against ${excerpt(b.value)}: both must be numbers, or both text.`,
  );
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** NaN when either side is nil, which is neither less nor more than anything. */
function order(left: unknown, right: unknown): number {
  const [a, b] = [ranked(left), ranked(right)];
  return a.value == null || b.value == null ? NaN : compareRanked(a, b);
}

function contains(whole: unknown, part: unknown): boolean {
  if (Array.isArray(whole)) return whole.some((item) => equals(item, part));
  if (toValue(whole) == null || toValue(part) == null) return false;
  return isJsonObject(whole) ? Object.hasOwn(whole, textOf(part)) : textOf(whole).includes(textOf(part));
}

export function numberIn(value: unknown): JsonNumber | undefined {
  if (typeof value === 'string') return LIKE_A_HASH.test(value) ? undefined : readNumber(value);
  return isNumber(value) ? value : undefined;
}

/** The number or boolean that text spells, or else the value itself. Python and PowerShell print `False`. */
function spelledBy(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const boolean = BOOLEAN.exec(value);
  return boolean ? boolean[1] !== undefined : (numberIn(value) ?? value);
}

/** Never part of a value: a cut could leave half of something that the masker would have hidden. */
export function excerpt(value: unknown): string {
  const json = value == null ? 'nil' : JSON.stringify(value);
  return json.length <= 80 ? json : `a long ${typeof value === 'string' ? 'text' : 'value'}`;
}
