// What both the server and the web app know about the rules of inputs.
import { asText, type Json } from '../platform/json.ts';
import type { InputType } from './document.ts';

/** The types of input that each rule applies to. */
export const INPUT_RULES = {
  options: ['text', 'number'],
  pattern: ['text'],
  min: ['number'],
  max: ['number'],
  withinTag: ['server'],
} satisfies Record<string, InputType[]>;

/** Such as "a number from 1 to 5". */
export function rangeInWords(min: unknown, max: unknown): string {
  const [least, most] = [min, max].map((bound) => asText(bound as Json));
  if (!least) return most ? `a number of ${most} or less` : 'a number';
  return most ? `a number from ${least} to ${most}` : `a number of ${least} or more`;
}
