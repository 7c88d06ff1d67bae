import ms, { type StringValue } from 'ms';
import { z } from 'zod';
import { AppError } from './errors.ts';

// ms alone would read "5" as milliseconds and accept "-5m" and "1.5h".
const FORM = /^\s*\d{1,9}\s*(ms|s|m|h|d)\s*$/i;
const ADVICE = 'Write a whole number and a unit (ms, s, m, h or d), such as 30s or 5m.';
const LONGEST_MS = ms('3660d');

function isDuration(text: string): boolean {
  return FORM.test(text) && ms(text.trim() as StringValue) <= LONGEST_MS;
}

export const durationSchema = z
  .string({ error: ADVICE })
  .refine(isDuration, ADVICE)
  .meta({ format: 'duration-text' });

export function durationMs(text: string): number {
  if (!isDuration(text)) throw new AppError('invalid_duration', `"${text}" is not a duration. ${ADVICE}`);
  return ms(text.trim() as StringValue);
}
