/** How much history a model is given, in a growing automation and in a thread. */
const HISTORY_TOKENS = 50_000;

/** Counts whole turns against a number of tokens. */
export class TokenBudget {
  #left: number;
  /** A token is at least a byte, so a short history fits without being counted. */
  readonly #uncounted: string[] = [];
  #uncountedBytes = 0;

  constructor(tokens = HISTORY_TOKENS) {
    this.#left = tokens;
  }

  /** Spends the text's tokens if all of them fit. */
  async take(text: string): Promise<boolean> {
    const bytes = this.#uncountedBytes + Buffer.byteLength(text);
    if (bytes <= this.#left) {
      this.#uncounted.push(text);
      this.#uncountedBytes = bytes;
      return true;
    }
    // The tokenizer's tables take tens of megabytes, which most servers never need.
    const { countTokens, isWithinTokenLimit } = await import('gpt-tokenizer/encoding/o200k_base');
    const options = { disallowedSpecial: new Set<string>() };
    for (const earlier of this.#uncounted.splice(0)) this.#left -= countTokens(earlier, options);
    this.#uncountedBytes = 0;
    const tokens = isWithinTokenLimit(text, this.#left, options);
    if (tokens !== false) this.#left -= tokens;
    return tokens !== false;
  }
}
