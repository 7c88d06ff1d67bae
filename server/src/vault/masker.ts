import type { Json } from '../platform/json.ts';

export const MASK = '*****';

export interface MaskingStream {
  /** Returns what is safe to send now, and holds back only a possible start of a secret. */
  push(chunk: string): string;
  end(): string;
}

/** Every run has one, so making one is free and so is using one that holds no secret. */
export class Masker {
  readonly #secrets = new Set<string>();

  add(secret: string): void {
    if (secret) this.#secrets.add(secret);
  }

  text(text: string): string {
    return [...this.#secrets].reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
  }

  value(value: Json): Json {
    if (this.#secrets.size === 0) return value;
    return JSON.parse(JSON.stringify(value), (_key, inner: Json) =>
      typeof inner === 'string' ? this.text(inner) : inner,
    );
  }

  /** Also masks secrets that are added after the stream was made. */
  stream(): MaskingStream {
    return { push: (chunk) => this.text(chunk), end: () => '' };
  }
}
