import { isJsonObject, type Json } from '../platform/json.ts';
import { SecretFinder, WRAP_CONTEXT } from './secret-finder.ts';
import { type Spelling, spellingsOf } from './spellings.ts';

export const MASK = '*****';
/** A private-use character, which filters such as `upcase` and `strip` leave alone. */
export const BLANK = '\uE000';

export interface Secret {
  text: string;
  /** It is, or was made from, a password that was typed for one run. What holds it must be erased with it. */
  typed: boolean;
}

export interface MaskingStream {
  /** Returns what is safe to send now, and holds back only a possible start of a secret. */
  push(chunk: string): string;
  end(): string;
}

/** Every run has one, so making one is free and so is using one that holds no secret. */
export class Masker {
  readonly #secrets = new Map<string, Secret>();
  readonly #spellings = new Map<Spelling, Secret>();
  #finder: SecretFinder | undefined;

  add(text: string, { typed = false } = {}): void {
    const known = this.#secrets.get(text);
    if (known) known.typed ||= typed;
    if (known || !text.trim()) return;
    const secret = { text, typed };
    this.#secrets.set(text, secret);
    for (const spelling of spellingsOf(text)) this.#spellings.set(spelling, secret);
    this.#finder = undefined;
  }

  addAll(secrets: Secret[]): void {
    for (const { text, typed } of secrets) this.add(text, { typed });
  }

  /** In the order in which they were added. */
  get secrets(): Secret[] {
    return [...this.#secrets.values()];
  }

  text(text: string): string {
    if (this.#secrets.size === 0) return text;
    return new Scan().next(this.#currentFinder(), text, { isLast: true });
  }

  /** For a message that may quote a value cut short: the start of a secret is masked too. */
  message(text: string): string {
    const masked = this.text(text);
    if (this.#secrets.size === 0) return masked;
    let [safe, cursor] = ['', 0];
    for (const { start, end } of this.#currentFinder().findStarts(masked)) {
      if (start >= cursor) safe += masked.slice(cursor, start) + MASK;
      cursor = Math.max(cursor, end);
    }
    return safe + masked.slice(cursor);
  }

  /** Masks keys and numbers too: a PIN that a script printed may have been parsed as a number. */
  value(value: Json): Json {
    return this.#secrets.size === 0 ? value : mapTexts(value, (text) => this.text(text));
  }

  /** The secrets that `value` would mask. */
  secretsIn(value: Json): Secret[] {
    if (this.#secrets.size === 0) return [];
    const found = new Set<Secret>();
    const finder = this.#currentFinder();
    forEachText(value, (text) => {
      for (const { end, spelling } of finder.find(text, 0))
        if (end !== null) found.add(this.#spellings.get(spelling) as Secret);
    });
    return [...found];
  }

  /** Like `value`, but it keeps each secret's length and punctuation, and puts BLANK for its letters and digits. */
  blanked(value: Json): Json {
    return mapTexts(value, (text) => {
      let [blanked, cursor] = ['', 0];
      for (const { start, end } of this.#currentFinder().find(text, 0)) {
        if (end === null || end <= cursor) continue;
        const secret = text.slice(Math.max(start, cursor), end);
        blanked +=
          text.slice(cursor, start) + secret.replace(/[\p{L}\p{N}]/gu, (c) => BLANK.repeat(c.length));
        cursor = end;
      }
      return blanked + text.slice(cursor);
    });
  }

  /** Also masks secrets that are added after the stream was made. */
  stream(): MaskingStream {
    const scan = new Scan();
    const next = (chunk: string, isLast: boolean) =>
      this.#secrets.size === 0 ? chunk : scan.next(this.#currentFinder(), chunk, { isLast });
    return { push: (chunk) => next(chunk, false), end: () => next('', true) };
  }

  #currentFinder(): SecretFinder {
    return (this.#finder ??= new SecretFinder([...this.#spellings.keys()]));
  }
}

function forEachText(value: Json, visit: (text: string) => void): void {
  if (Array.isArray(value)) for (const item of value) forEachText(item, visit);
  else if (isJsonObject(value)) forEachText(Object.entries(value), visit);
  else if (value !== null && typeof value !== 'boolean') visit(String(value));
}

/** Keys that come out the same are numbered, so that no entry is lost. */
function mapTexts(value: Json, change: (text: string) => string): Json {
  if (value === null || typeof value === 'boolean') return value;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (!isJsonObject(value)) {
    const changed = change(String(value));
    return changed === String(value) ? value : changed;
  }
  const uses = new Map<string, number>();
  return Object.fromEntries(
    Object.entries(value).map(([original, inner]) => {
      const key = change(original);
      const use = (uses.get(key) ?? 0) + 1;
      uses.set(key, use);
      return [use > 1 ? `${key} (${use})` : key, mapTexts(inner, change)];
    }),
  );
}

/** A pass over text that arrives in chunks. Matches that overlap become one mask, wherever the chunks are cut. */
class Scan {
  /** The last characters that were sent, which say whether a line break is base64 wrapping. */
  #context = '';
  #held = '';
  /** How much of `#held` a mask that was already sent stands for. */
  #covered = 0;

  next(finder: SecretFinder, chunk: string, { isLast }: { isLast: boolean }): string {
    const text = this.#context + this.#held + chunk;
    let cursor = this.#context.length + this.#covered;
    let holdFrom = text.length;
    let safe = '';
    for (const { start, end } of finder.find(text, this.#context.length)) {
      if (end !== null) {
        if (start >= cursor) safe += text.slice(cursor, start) + MASK;
        cursor = Math.max(cursor, end);
      } else if (!isLast) {
        holdFrom = start;
        break;
      }
    }
    this.#context = text.slice(Math.max(0, holdFrom - WRAP_CONTEXT), holdFrom);
    this.#held = text.slice(holdFrom);
    this.#covered = Math.max(0, cursor - holdFrom);
    return safe + text.slice(cursor, holdFrom);
  }
}
