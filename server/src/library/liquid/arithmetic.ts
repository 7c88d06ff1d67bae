// Liquid's arithmetic filters, in decimal. Its own round to a double, and read text that is no number as 0.
import { Decimal } from 'decimal.js';
import { toValue } from 'liquidjs';
import { numberFrom } from '../../platform/json.ts';
import type { JsonNumber } from '../../platform/numbers.ts';
import { excerpt, isTruthy, numberIn } from './comparisons.ts';

/** On each side of the point. It bounds the work that `1e999999999 | plus: 1` could ask for. */
const MAX_DIGITS = 400;
/** A quotient that never ends keeps at least this many digits in all, and this many after the point. */
const QUOTIENT = { digits: 16, decimals: 6 };

/** Wide enough for any product, so nothing is rounded unless a filter says so. */
const Exact = Decimal.clone({ precision: 4 * MAX_DIGITS, modulo: Decimal.ROUND_FLOOR });

/** Each takes its input and then its arguments, as they were given. */
const OPERATIONS: Record<string, (value: Decimal, ...operands: unknown[]) => Decimal> = {
  plus: (value, other) => value.plus(decimalOf(other)),
  minus: (value, other) => value.minus(decimalOf(other)),
  times: (value, other) => value.times(decimalOf(other)),
  divided_by: (value, other, wantsWhole) =>
    isTruthy(wantsWhole) ? value.dividedBy(divisorOf(other)).floor() : quotientOf(value, divisorOf(other)),
  modulo: (value, other) => value.modulo(divisorOf(other)),
  at_least: (value, other) => Exact.max(value, decimalOf(other)),
  at_most: (value, other) => Exact.min(value, decimalOf(other)),
  abs: (value) => value.abs(),
  ceil: (value) => value.ceil(),
  floor: (value) => value.floor(),
  to_integer: (value) => value.trunc(),
  round: (value, places = 0) => value.toNearest(`1e${-Math.min(countOf(places), MAX_DIGITS)}`),
};

export const arithmeticFilters = Object.fromEntries(
  Object.entries(OPERATIONS).map(([name, operation]) => [
    name,
    (value: unknown, ...operands: unknown[]) => resultOf(operation(decimalOf(value), ...operands)),
  ]),
);

export function sumOf(values: unknown[]): JsonNumber {
  return resultOf(values.reduce<Decimal>((sum, value) => sum.plus(decimalOf(value)), new Exact(0)));
}

/** An argument that counts characters, items or places. */
export function countOf(value: unknown): number {
  return decimalOf(value).trunc().toNumber();
}

function decimalOf(operand: unknown): Decimal {
  const value: unknown = toValue(operand);
  const number = numberIn(value);
  if (number === undefined) {
    const advice = value == null || value === '' ? ' If that is expected, put `| default: 0` first.' : '';
    throw new Error(`Cannot calculate with ${excerpt(value)}: it is not a number.${advice}`);
  }
  const decimal = new Exact(String(number));
  if (decimal.e < MAX_DIGITS && decimal.decimalPlaces() <= MAX_DIGITS) return decimal;
  throw new Error(`Cannot calculate with more than ${MAX_DIGITS} digits before or after the point.`);
}

function divisorOf(operand: unknown): Decimal {
  const divisor = decimalOf(operand);
  if (divisor.isZero()) throw new Error('Cannot divide by zero.');
  return divisor;
}

function quotientOf(dividend: Decimal, divisor: Decimal): Decimal {
  const quotient = dividend.dividedBy(divisor);
  if (quotient.decimalPlaces() <= MAX_DIGITS) return quotient;
  return quotient.toSignificantDigits(Math.max(QUOTIENT.digits, quotient.e + 1 + QUOTIENT.decimals));
}

function resultOf(decimal: Decimal): JsonNumber {
  return numberFrom(decimal.toFixed());
}
