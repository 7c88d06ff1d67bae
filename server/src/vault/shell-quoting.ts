// How a shell may print a value: `declare -p`, `printf %q`, `set -x`, `set`, `export -p`, `${P@Q}`, `alias` and so on.
//
// There are too many results to list, since they vary with the shell, its version and its locale, and can be nested. But
// all do only two things to a character: put quoting marks around it, or write it as an escape. Letters and digits get
// at most a backslash, which `set -x` gives every character of the pattern in `[[ $a == "$P" ]]`.

/** bash also lets its own internal escape, U+0001, slip out in places. */
const MARKS = '\\\'"$\x01';
/** An apostrophe that is quoted three times over takes 40 characters. */
const MAX_MARKS = 40;
const ALPHANUMERIC = /^[A-Za-z0-9]$/;
const NAMED_ESCAPES: Record<string, string[]> = {
  '\x07': ['\\a'],
  '\b': ['\\b'],
  '\t': ['\\t'],
  '\n': ['\\n'],
  '\v': ['\\v'],
  '\f': ['\\f'],
  '\r': ['\\r'],
  '\x1b': ['\\E', '\\e'],
};
/** What quoting can put where the next character was expected. */
const DETOURS = `${MARKS}\uFFFD`;

/**
 * Every way to write a character. In a locale that is not UTF-8 a shell judges each byte by itself, and the bytes that
 * it leaves as they are reach the log as U+FFFD.
 */
function formsOf(character: string): string[] {
  if (ALPHANUMERIC.test(character)) return [character];
  if (/[ -~]/.test(character)) return [character, `\\${character}`];
  const mixtures = Buffer.from(character).reduce<number[][]>(
    (starts, byte) =>
      starts.flatMap((start) => [
        [...start, byte],
        [...start, ...Buffer.from(`\\${byte.toString(8).padStart(3, '0')}`)],
      ]),
    [[]],
  );
  const forms = mixtures.map((bytes) => Buffer.from(bytes).toString());
  // A mark between its bytes breaks the character into pieces, each of which is one U+FFFD.
  const pieces = [2, 3, 4]
    .filter((count) => count <= Buffer.byteLength(character))
    .map((count) => '\uFFFD'.repeat(count));
  return [...new Set([character, ...forms, ...pieces, ...(NAMED_ESCAPES[character] ?? [])])];
}

/** The marks that may stand before a unit of a form. A match starts at the value, and not at the quote before it. */
function marksBefore(form: string, index: number, previous: string | undefined): string {
  if (form[index - 1] === '\\' || (index === 0 && previous === undefined)) return '';
  return ALPHANUMERIC.test(form) && ALPHANUMERIC.test(previous ?? '') ? '\\' : MARKS;
}

/** The ways that a quoted value can start, other than with its own first character. */
export function escapedOpenings(value: string): string[] {
  const [first = ''] = value;
  return formsOf(first).slice(1);
}

/** A pattern that every quoting of a value with this head starts with. It covers at most one character more. */
export function quotedHeadPattern(head: string): string {
  const detour = `[${RegExp.escape(DETOURS)}]`;
  const plain = head.split('').reduceRight((later, unit, index) => {
    const literal = RegExp.escape(unit);
    if (index === 0) return literal + later;
    const isInWord = ALPHANUMERIC.test(unit) && ALPHANUMERIC.test(head.charAt(index - 1));
    return `(?:${isInWord ? `\\\\[\\\\${literal}]` : detour}|${literal}${later})`;
  }, '');
  const escaped = escapedOpenings(head).map((form) =>
    form.startsWith('\\') ? RegExp.escape(form.slice(0, 2)) : `\uFFFD${detour}`,
  );
  return [plain, ...new Set(escaped)].join('|');
}

/** The end of the longest match of `value` at `start`, and also null if the text ran out while a match could go on. */
export function endsOfQuoted(text: string, start: number, value: string): (number | null)[] {
  // Up to the first detour there is only one way to read the text.
  let same = 0;
  for (; !DETOURS.includes(text.charAt(start + same)); same++) {
    if (text[start + same] !== value[same]) return [];
    if (same + 1 === value.length) return [start + value.length];
  }

  let ranOut = false;
  function past(unit: string, positions: number[], marks: string): number[] {
    const reached: number[] = [];
    for (const from of positions) {
      for (let at = from; at <= from + MAX_MARKS; at++) {
        ranOut ||= at === text.length;
        if (text[at] === unit) reached.push(at + 1);
        if (at === text.length || !marks.includes(text.charAt(at))) break;
      }
    }
    return [...new Set(reached)];
  }

  let positions = [start + same];
  let previous = value[same - 1];
  for (const character of value.slice(same)) {
    const from = positions;
    positions = formsOf(character).flatMap((form) =>
      form.split('').reduce((at, unit, index) => past(unit, at, marksBefore(form, index, previous)), from),
    );
    if (positions.length === 0) break;
    previous = character;
  }
  return [...(positions.length > 0 ? [Math.max(...positions)] : []), ...(ranOut ? [null] : [])];
}
