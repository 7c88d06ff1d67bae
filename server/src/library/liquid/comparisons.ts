import { type Comparable, Drop, toValue, toValueSync } from 'liquidjs';
import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';
import { asText, isJsonObject, type Json } from '../../platform/json.ts';

// An exponent needs a point or a sign, so that a commit hash such as 12e3456 stays text.
const NUMERIC = /^[+-]?(\d+|\d*\.\d+(e[+-]?\d+)?|\d+e[+-]\d+)$/i;
const LONG_INTEGER = /^[+-]?\d{16,}$/;
const LONGEST_NUMBER = 400;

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

export function isTruthy(value: unknown): boolean {
  const plain: unknown = toValue(value);
  return plain !== false && plain != null;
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
  if (left === right) return true;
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
  return numberIn(left) !== undefined && numberIn(right) !== undefined && order(left, right) === 0;
}

/** NaN when either side is nil, which is neither less nor more than anything. */
function order(leftOperand: unknown, rightOperand: unknown): number {
  const [left, right]: unknown[] = [toValue(leftOperand), toValue(rightOperand)];
  if (left == null || right == null) return NaN;
  const [a, b] = [numberIn(left), numberIn(right)];
  if (a !== undefined && b !== undefined) return a < b ? -1 : a > b ? 1 : 0;
  if (a === undefined && b === undefined && typeof left === 'string' && typeof right === 'string') {
    return left < right ? -1 : left > right ? 1 : 0;
  }
  throw new Error(
    `Cannot order ${excerpt(left)} against ${excerpt(right)}: both must be numbers, or both text.`,
  );
}

function contains(whole: unknown, part: unknown): boolean {
  if (Array.isArray(whole)) return whole.some((item) => equals(item, part));
  if (toValue(whole) == null || toValue(part) == null) return false;
  return isJsonObject(whole) ? Object.hasOwn(whole, textOf(part)) : textOf(whole).includes(textOf(part));
}

function numberIn(value: unknown): number | bigint | undefined {
  if (typeof value === 'number') return value;
  if (typeof value !== 'string') return undefined;
  const text = value.trim();
  if (text.length > LONGEST_NUMBER || !NUMERIC.test(text)) return undefined;
  // As floats, two long ids that differ in their last digit would be equal.
  return LONG_INTEGER.test(text) ? BigInt(text) : Number(text);
}

/** Never part of a value: a cut could leave half of something that the masker would have hidden. */
function excerpt(value: unknown): string {
  const json = JSON.stringify(value);
  return json.length <= 80 ? json : `a long ${typeof value === 'string' ? 'text' : 'value'}`;
}
