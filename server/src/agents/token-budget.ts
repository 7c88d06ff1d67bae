/** How much history a model is given, in a growing automation and in a thread. */
export const HISTORY_TOKENS = 50_000;

/** Counts whole turns against a number of tokens. */
export class TokenBudget {
  #left: number;

  constructor(tokens: number = HISTORY_TOKENS) {
    this.#left = tokens;
  }

  /** Spends the text's tokens if all of them fit. */
  async take(text: string): Promise<boolean> {
    // The tokenizer's tables take tens of megabytes, which a server with no history to count never needs.
    const { isWithinTokenLimit } = await import('gpt-tokenizer/encoding/o200k_base');
    const tokens = isWithinTokenLimit(text, this.#left, { disallowedSpecial: new Set() });
    if (tokens !== false) this.#left -= tokens;
    return tokens !== false;
  }
}
