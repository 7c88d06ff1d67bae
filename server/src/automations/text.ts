import { hash } from 'node:crypto';
import { storableText } from '../platform/json.ts';

/** Rows for `json_to_recordset`. Postgres refuses NUL and half a surrogate pair, which would fail the whole batch. */
export function recordsetOf(rows: object[]): string {
  return JSON.stringify(rows, (_key, value: unknown) =>
    typeof value === 'string' ? storableText(value).toWellFormed() : value,
  );
}

export function shortened(text: string, length: number): string {
  // A copy, because a slice would keep the whole text in memory.
  return text.length <= length ? text : structuredClone(`${text.slice(0, length - 1).toWellFormed()}…`);
}

/** Stands in an index for text of any length. */
export function fingerprintOf(text: string): string {
  return hash('sha256', text, 'base64url');
}
