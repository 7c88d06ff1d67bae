import { asText, type Json } from '../platform/json.ts';
import type { InputType } from './document.ts';

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** Forms and command lines give text, so text with one obvious reading is accepted. Undefined when it has none. */
export function coerceInput(value: Json, type: InputType): Json | undefined {
  const word = typeof value === 'string' ? value.trim().toLowerCase() : '';
  switch (type) {
    case 'json':
      return value;
    case 'text':
      return asText(value);
    case 'password':
      return typeof value === 'object' ? undefined : asText(value);
    case 'number':
      if (typeof value === 'number') return value;
      return NUMBER.test(word) && Number.isFinite(+word) ? +word : undefined;
    case 'boolean':
      if (typeof value === 'boolean') return value;
      return word === 'true' || word === 'false' ? word === 'true' : undefined;
  }
}

/** Completes "It must be …". */
export function expectedOf(type: InputType): string {
  return type === 'number' ? 'a number' : type === 'boolean' ? 'true or false' : 'text';
}
