import { asText, isJsonObject, isNumber, type Json, readNumber } from '../platform/json.ts';
import type { InputType } from './document.ts';

/** Forms and command lines give text, so text with one obvious reading is accepted. Undefined when it has none. */
export function coerceInput(value: Json, type: InputType): Json | undefined {
  const word = typeof value === 'string' ? value.trim().toLowerCase() : '';
  switch (type) {
    case 'json':
      return value;
    case 'text':
      return asText(value);
    case 'password':
      return value === null || Array.isArray(value) || isJsonObject(value) ? undefined : asText(value);
    case 'number':
      if (isNumber(value)) return value;
      return typeof value === 'string' ? readNumber(value) : undefined;
    case 'boolean':
      if (typeof value === 'boolean') return value;
      return word === 'true' || word === 'false' ? word === 'true' : undefined;
  }
}

/** Completes "It must be …". */
export function expectedOf(type: InputType): string {
  return type === 'number' ? 'a number' : type === 'boolean' ? 'true or false' : 'text';
}
