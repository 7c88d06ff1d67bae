// A filter can respell a secret, as `upcase` does, or cut a piece out of it, as `split` and `truncate` do. The masker
// would not know the result. So the filter is run again on the same input with the secret's letters blanked out, and
// what stands in the result where the blanks came out is a secret too.

import { asText, type Json, mapLeaves } from '../platform/json.ts';
import { BLANK, type Masker } from './masker.ts';

/** A shorter piece says next to nothing, and masking it would damage harmless text. */
export const MIN_PIECE_LENGTH = 4;
const BLANKED_WORD = new RegExp(String.raw`(${BLANK}+(?:[^\p{L}\p{N}\s${BLANK}]+${BLANK}+)*)`, 'u');

/** Teaches the masker what `filter`, which turned `input` into `result`, made of the secrets in it. */
export function followFilter(masker: Masker, input: Json, result: Json, filter: (input: Json) => Json): void {
  // Filters that give a number or rearrange a list leave each secret whole.
  if (typeof result !== 'string' && !(typeof input === 'string' && typeof result === 'object')) return;
  const secrets = masker.secretsIn(input);
  if (secrets.length === 0) return;
  const blanked = masker.blanked(input);
  const [texts, probes] = [fieldsOf(result), fieldsOf(attempt(() => filter(blanked)))];

  let pieces: string[] = [];
  if (countBlanks(probes) === 0) {
    // An encoding, such as `base64_decode`, leaves no blank to go by.
    if (!fieldsOf(blanked).some((text) => /[\p{L}\p{N}]/u.test(text))) pieces = changed(texts, probes);
  } else if (countBlanks(fieldsOf(masker.blanked(result))) < countBlanks(probes)) {
    pieces =
      texts.length === probes.length
        ? texts.flatMap((text, index) => underBlanks(text, probes[index] ?? ''))
        : changed(texts, probes);
  }
  const shortest = secrets.reduce((least, { text }) => Math.min(least, text.length), MIN_PIECE_LENGTH);
  const typed = secrets.some((secret) => secret.typed);
  for (const piece of pieces) if (piece.length >= shortest) masker.add(piece, { typed });
}

/** The texts and numbers in a value, without its keys. */
export function fieldsOf(value: Json): string[] {
  const fields: string[] = [];
  mapLeaves(value, (leaf) => (leaf == null || typeof leaf === 'boolean' ? leaf : fields.push(asText(leaf))));
  return fields;
}

/** Blanked text is no longer JSON, or a number. */
function attempt(filter: () => Json): Json {
  try {
    return filter();
  } catch {
    return null;
  }
}

function countBlanks(texts: string[]): number {
  return texts.reduce((sum, text) => sum + text.length - text.replaceAll(BLANK, '').length, 0);
}

function changed(texts: string[], probes: string[]): string[] {
  return [...new Set(texts).difference(new Set(probes))];
}

/** The parts of `text` that `probe` has blanks for. The two agree everywhere else. */
function underBlanks(text: string, probe: string): string[] {
  const [start = '', ...rest] = probe.split(BLANKED_WORD);
  const pieces: string[] = [];
  let position = start.length;
  for (let index = 0; index < rest.length; index += 2) {
    const [word = '', after = ''] = [rest[index], rest[index + 1]];
    let end = position + word.length;
    // A filter such as `replace` may have changed the word's length.
    if (index + 2 === rest.length) end = text.length - after.length;
    else if (!text.startsWith(after, end)) end = text.indexOf(after, position);
    if (end < position) break;
    pieces.push(text.slice(position, end));
    position = end + after.length;
  }
  return pieces;
}
