import { isJsonObject, type Json } from '../platform/json.ts';
import { SecretFinder, WRAP_CONTEXT } from './secret-finder.ts';
import { type Spelling, spellingsOf } from './spellings.ts';

export const MASK = '*****';

export interface MaskingStream {
  /** Returns what is safe to send now, and holds back only a possible start of a secret. */
  push(chunk: string): string;
  end(): string;
}

/** Every run has one, so making one is free and so is using one that holds no secret. */
export class Masker {
  readonly #spellings = new Map<string, Spelling[]>();
  #finder: SecretFinder | undefined;

  add(secret: string): void {
    if (!secret.trim() || this.#spellings.has(secret)) return;
    this.#spellings.set(secret, spellingsOf(secret));
    this.#finder = undefined;
  }

  text(text: string): string {
    if (this.#spellings.size === 0) return text;
    return new Scan().next(this.#currentFinder(), text, { isLast: true });
  }

  /** Masks keys and numbers too: a PIN that a script printed may have been parsed as a number. */
  value(value: Json): Json {
    if (this.#spellings.size === 0 || value === null || typeof value === 'boolean') return value;
    if (Array.isArray(value)) return value.map((inner) => this.value(inner));
    if (isJsonObject(value)) {
      return Object.fromEntries(
        Object.entries(value).map(([key, inner]) => [this.text(key), this.value(inner)]),
      );
    }
    const masked = this.text(String(value));
    return masked === String(value) ? value : masked;
  }

  /** Also masks secrets that are added after the stream was made. */
  stream(): MaskingStream {
    const scan = new Scan();
    const next = (chunk: string, isLast: boolean) =>
      this.#spellings.size === 0 ? chunk : scan.next(this.#currentFinder(), chunk, { isLast });
    return { push: (chunk) => next(chunk, false), end: () => next('', true) };
  }

  #currentFinder(): SecretFinder {
    return (this.#finder ??= new SecretFinder([...this.#spellings.values()].flat()));
  }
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
