import { endsOfQuoted, escapedOpenings, quotedHeadPattern } from './shell-quoting.ts';
import type { Spelling } from './spellings.ts';

/** A match. Its `end` is null when the text ran out while it still matched. */
interface Sighting {
  start: number;
  end: number | null;
  spelling: Spelling;
}

/** A line break is base64 wrapping only after this many base64 characters, so ordinary lines are never held back. */
export const WRAP_CONTEXT = 60;
const WRAPPED_LINE = new RegExp(`^[\\w+/-]{${WRAP_CONTEXT}}$`);
const HEAD_LENGTH = 8;
/** The most text that a head can cover: its characters and one CRLF. */
const HEAD_SPAN = HEAD_LENGTH + 2;

/** One regular expression finds the first characters of any spelling at native speed; the rest is compared by hand. */
export class SecretFinder {
  readonly #heads: RegExp;
  readonly #byFirstCharacter = new Map<string, Set<Spelling>>();

  constructor(spellings: Spelling[]) {
    this.#heads = new RegExp([...new Set(spellings.map(headPattern))].join('|'), 'g');
    for (const spelling of spellings) {
      const { text, mayBe } = spelling;
      for (const opening of [text, ...(mayBe === 'quoted' ? escapedOpenings(text) : [])]) {
        const first = opening.charAt(0);
        this.#byFirstCharacter.set(first, (this.#byFirstCharacter.get(first) ?? new Set()).add(spelling));
      }
    }
  }

  /** Every match that starts at `from` or later, overlapping ones too, in order of their starts. */
  *find(text: string, from: number): Generator<Sighting> {
    // Near the end a head may be cut short, so every position there is tried.
    const tail = text.length - HEAD_SPAN;
    for (let start = from; start < text.length; start++) {
      if (start < tail) {
        this.#heads.lastIndex = start;
        start = Math.min(this.#heads.exec(text)?.index ?? tail, tail);
      }
      for (const spelling of this.#byFirstCharacter.get(text.charAt(start)) ?? []) {
        for (const end of endsOfMatch(text, start, spelling)) yield { start, end, spelling };
      }
    }
  }

  /** Every stretch that is a spelling's head or more of it, whatever follows. */
  *findStarts(text: string): Generator<{ start: number; end: number }> {
    this.#heads.lastIndex = 0;
    for (const { index: start } of text.matchAll(this.#heads)) {
      for (const spelling of this.#byFirstCharacter.get(text.charAt(start)) ?? []) {
        let length = 0;
        while (length < spelling.text.length && spelling.text[length] === text[start + length]) length++;
        if (length >= HEAD_LENGTH) yield { start, end: start + length };
      }
    }
  }
}

function headPattern({ text, mayBe }: Spelling): string {
  const head = text.slice(0, HEAD_LENGTH);
  if (mayBe === 'quoted') return quotedHeadPattern(head);
  const units = head.split('');
  return units.map((unit) => RegExp.escape(unit)).join(mayBe === 'wrapped' ? '\\r?\\n?' : '');
}

function endsOfMatch(text: string, start: number, spelling: Spelling): Sighting['end'][] {
  if (spelling.mayBe === 'quoted') return endsOfQuoted(text, start, spelling.text);
  let position = start;
  for (let index = 0; index < spelling.text.length; index++, position++) {
    if (spelling.mayBe === 'wrapped') position = skipWrap(text, position);
    if (position === text.length) return [null];
    if (text.charCodeAt(position) !== spelling.text.charCodeAt(index)) return [];
  }
  return [position];
}

function skipWrap(text: string, position: number): number {
  let next = position;
  if (text[next] === '\r') next++;
  if (text[next] === '\n') next++;
  const isWrap =
    next > position && WRAPPED_LINE.test(text.slice(Math.max(0, position - WRAP_CONTEXT), position));
  return isWrap ? next : position;
}
