import { parseJson } from '../platform/json.ts';

/** One way that a secret may appear in text. */
export interface Spelling {
  text: string;
  /** What else may be done to it: a shell's quoting, or the line breaks that base64 tools put anywhere. */
  mayBe?: 'quoted' | 'wrapped';
}

/** A shorter line of a secret, such as `},`, says nothing alone, and masking it would damage harmless text. */
const MIN_LINE_LENGTH = 8;
const MIN_BASE64_LENGTH = 5;

/** What each family of URL encoders escapes: RFC 3986, Python, JavaScript, forms, and `encodeURI`. */
const URL_ESCAPED = [
  /[^\w.~-]/gu,
  /[^\w.~/-]/gu,
  /[^\w.~!*'()-]/gu,
  /[^\w.*-]/gu,
  /[^\w.~!*'();/?:@&=+$,#-]/gu,
];

export function spellingsOf(secret: string): Spelling[] {
  const whole = secret.trim();
  if (!whole) return [];
  const lines = whole.split(/\r\n?|\n/);
  const forms = [...new Set([whole, lines.join('\n'), lines.join('\r\n'), compactJson(whole)])];
  const tellingLines = lines
    .map((line) => line.trim())
    .filter((line) => line.length >= MIN_LINE_LENGTH && /[\p{L}\p{N}]/u.test(line));

  const plain = new Set([...forms, ...tellingLines]);
  const escaped = new Set([...forms.flatMap(jsonEscaped), ...forms.flatMap(urlEncoded)]).difference(plain);
  const base64 = new Set(forms.flatMap(base64Encoded));
  return [
    ...Array.from(plain, (text): Spelling => ({ text, mayBe: 'quoted' })),
    ...Array.from(escaped, (text) => ({ text })),
    ...Array.from(base64, (text): Spelling => ({ text, mayBe: 'wrapped' })),
  ];
}

function compactJson(text: string): string {
  try {
    return /^[{[]/.test(text) ? JSON.stringify(parseJson(text)) : text;
  } catch {
    return text;
  }
}

/** As JavaScript, Python, PHP and Go write it. */
function jsonEscaped(text: string): string[] {
  const escape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const minimal = JSON.stringify(text).slice(1, -1);
  const ascii = minimal.replace(/[^ -~]/g, escape);
  return [minimal, ascii, ascii.replaceAll('/', '\\/'), minimal.replace(/[<>&]/g, escape)];
}

function urlEncoded(text: string): string[] {
  const escape = (character: string) =>
    Buffer.from(character).toString('hex').replace(/../g, '%$&').toUpperCase();
  return [...new Set(URL_ESCAPED.map((escaped) => text.replace(escaped, escape)))]
    .flatMap((encoded) => [encoded, encoded.replace(/%../g, (byte) => byte.toLowerCase())])
    .flatMap((encoded) => [encoded, encoded.replaceAll('%20', '+')]);
}

/** Alone, after `echo`, and at each of the three alignments that it can have inside longer data. */
function base64Encoded(text: string): string[] {
  const encode = (data: string) => Buffer.from(data).toString('base64');
  const bits = Buffer.byteLength(text) * 8;
  const embedded = [0, 1, 2]
    .map((offset) =>
      // Only the characters that owe nothing to the neighbouring bytes.
      encode(' '.repeat(offset) + text).slice(
        Math.ceil((offset * 8) / 6),
        Math.floor((offset * 8 + bits) / 6),
      ),
    )
    .filter((encoded) => encoded.length >= MIN_BASE64_LENGTH);
  return [encode(text), encode(`${text}\n`), ...embedded].flatMap((encoded) => [
    encoded,
    encoded.replaceAll('+', '-').replaceAll('/', '_'),
  ]);
}
