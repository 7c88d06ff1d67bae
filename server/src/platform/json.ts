// JSON as people's data needs it: every number keeps the digits that it came with.
//
// Nearly every number is a plain `number`. One that a double would print differently, such as 7301234567890123457 or
// 1.10, is a `Numeral`. `parseJson` makes them and the ordinary `JSON.stringify` writes them back, so only reading
// needs care. Code that walks a value tells an object from a `Numeral` with `isJsonObject`, not with `typeof`.
// The web app shares this module.

export type Json = null | boolean | number | Numeral | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** A number, kept as it was written. */
export class Numeral {
  /** Public, so that `structuredClone` refuses a Numeral and cannot silently make an empty object of it. */
  readonly raw: RawJSON;

  constructor(text: string) {
    this.raw = JSON.rawJSON(text);
  }

  toString(): string {
    return this.raw.rawJSON;
  }

  toJSON(): RawJSON {
    return this.raw;
  }
}

/** The value of a number in JSON's spelling: a Numeral only if a double would change its text. */
export function numberFrom(text: string): number | Numeral {
  const double = Number(text);
  return String(double) === text ? double : new Numeral(text);
}

const TYPED_NUMBER = /^(?:\+|(-))?(?=\.?\d)(\d*)(?:\.(\d*))?(e[+-]?\d+)?$/i;

/** Reads a number as people type it, which may be `+5`, `007` or `.5`. Undefined for any other text. */
export function readNumber(text: string): number | Numeral | undefined {
  const [typed, sign = '', whole = '', fraction, exponent = ''] = TYPED_NUMBER.exec(text.trim()) ?? [];
  if (!typed) return undefined;
  return numberFrom(sign + (whole.replace(/^0+/, '') || '0') + (fraction ? `.${fraction}` : '') + exponent);
}

/**
 * Finds every number that a double might respell: one with a trailing zero or an exponent, a long or tiny one, and -0.
 * It may also find one inside a string, which costs only time.
 */
const UNUSUAL_NUMBER =
  /(?:^|[:,[])\s*(-?(?:\d+\.\d*0|[\d.]+[eE][+-]?\d+|[\d.]{16,}|0\.0{6}\d+)|-0)(?=[\s,\]}]|$)/g;

/** `JSON.parse` that loses no digit. A reviver is several times slower, so it runs only on text that needs one. */
export function parseJson<T = Json>(text: string): T {
  return (mayHoldNumeral(text) ? JSON.parse(text, reviveNumeral) : JSON.parse(text)) as T;
}

function mayHoldNumeral(text: string): boolean {
  // Most long values are a script's output, which is one string.
  if (text.startsWith('"')) return false;
  UNUSUAL_NUMBER.lastIndex = 0;
  for (let match; (match = UNUSUAL_NUMBER.exec(text));) {
    if (String(Number(match[1])) !== match[1]) return true;
  }
  return false;
}

/** For a library that calls `JSON.parse` itself. */
export function reviveNumeral(_key: string, value: unknown, context?: { source?: string }): unknown {
  return typeof value === 'number' && context?.source ? numberFrom(context.source) : value;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Numeral);
}

export function isNumber(value: unknown): value is number | Numeral {
  return typeof value === 'number' || value instanceof Numeral;
}

/** A deep copy, with `change` applied to each value that is neither a list nor an object. */
export function mapLeaves(value: Json, change: (leaf: Json) => Json): Json {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change));
  if (!isJsonObject(value)) return change(value);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, mapLeaves(inner, change)]));
}

export function copyJson(value: Json): Json {
  return mapLeaves(value, (leaf) => leaf);
}

/** How a value reads inside text: strings as they are, nil as nothing, the rest as JSON. */
export function asText(value: Json | undefined): string {
  return typeof value === 'string' ? value : value == null ? '' : JSON.stringify(value);
}

/** Equal for equal content, whatever the order of keys. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, inner: unknown) =>
    isJsonObject(inner) && !JSON.isRawJSON(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );
}

/** Postgres text cannot hold NUL. JSON text needs no such care, because it escapes NUL. */
export function storableText(text: string): string {
  return text.replaceAll('\0', '\uFFFD');
}
