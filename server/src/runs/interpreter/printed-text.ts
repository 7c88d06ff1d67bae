import pLimit from 'p-limit';

/** What all the nodes of this process may hold before the long ones let go. */
const BUDGET_CHARS = 32 * 1024 * 1024;
const ALWAYS_HELD_CHARS = 64 * 1024;

let heldChars = 0;
/** Scripts that end together would otherwise all have their text back before the first had let it go. */
const rereading = pLimit(2);

/**
 * What a node has printed, unmasked. Up to the first thing that was masked, the log has the same text, so that part is
 * let go when many nodes print at once, and is read back when the node ends.
 */
export class PrintedText {
  length = 0;
  /** Undefined once it has been let go. */
  #start: string | undefined = '';
  #startLength = 0;
  #rest = '';
  #differsFromLog = false;
  #counted = 0;

  add(text: string): void {
    this.#rest += text;
    this.length += text.length;
  }

  /** Tells it what the log was given. Masking may hold text back, and give it later. */
  logged(text: string): void {
    this.#differsFromLog ||= !this.#rest.startsWith(text) || text.includes('\0') || !text.isWellFormed();
    if (this.#differsFromLog) return;
    this.#rest = this.#rest.slice(text.length);
    this.#startLength += text.length;
    if (this.#start === undefined) return;
    this.#start += text;
    this.#counted += text.length;
    heldChars += text.length;
    if (heldChars > BUDGET_CHARS && this.#startLength > ALWAYS_HELD_CHARS) {
      this.#start = undefined;
      this.close();
    }
  }

  /** All of it, unless some has been let go and not read back. */
  get held(): string | undefined {
    return this.#start === undefined ? undefined : this.#start + this.#rest;
  }

  async read(readLog: () => Promise<string>): Promise<string> {
    this.#start ??= (await rereading(readLog)).slice(0, this.#startLength);
    return this.#start + this.#rest;
  }

  /** Gives its share of the budget back. */
  close(): void {
    heldChars -= this.#counted;
    this.#counted = 0;
  }
}
