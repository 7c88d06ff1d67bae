import { type Json, parseJson } from '../../../server/src/platform/json.ts';

/** Undefined while the text is not JSON. */
export function jsonIn(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}
