// A value that is a secret as a whole, such as the reply of a secret store. Each of its fields is one too.

import { asText, type Json, parseJson } from '../platform/json.ts';
import { fieldsOf, MIN_PIECE_LENGTH } from './filtered-secrets.ts';
import type { Masker } from './masker.ts';

/** The same as for a named secret. */
export const MAX_SECRET_OUTPUT_BYTES: number = 64 * 1024;

export function learnSecret(masker: Masker, value: Json, { typed = false } = {}): void {
  const fields = secretFieldsOf(value);
  if (fields.length === 0) return;
  masker.add(asText(value).trim(), { typed });
  for (const field of fields) if (field.length >= MIN_PIECE_LENGTH) masker.add(field, { typed });
}

/** The fields that `learnSecret` leaves out: to mask a status such as `200` or `ok` would damage harmless text. */
export function shortFieldsOf(value: Json): string[] {
  return secretFieldsOf(value).filter((field) => field.length < MIN_PIECE_LENGTH);
}

/** Text that is JSON has fields too, which a later script may pick out and print. */
function secretFieldsOf(value: Json): string[] {
  try {
    return fieldsOf(typeof value === 'string' && /^\s*[{[]/.test(value) ? parseJson(value) : value);
  } catch {
    return fieldsOf(value);
  }
}
