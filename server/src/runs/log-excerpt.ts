// A part of a long log, for a reader who can take only a few thousand characters. The log is masked as it is stored.
import type { History } from './history.ts';
import type { LogStream } from './ledger/events.ts';

export interface ExcerptRequest {
  chars: number;
  /** From the start, or if negative from the end. By default the excerpt is the end, or a search's first matches. */
  offset?: number;
  /** Plain text, in any letter case. */
  search?: string;
}

export interface Excerpt {
  text: string;
  /** Of the whole stream, in characters. */
  size: number;
  /** Where `text` starts, unless it is a search's. */
  from?: number;
  matches?: number;
  /** How many of them `text` has. */
  shown?: number;
}

const AROUND_MATCH = 200;

class Reader {
  #size = 0;
  /** The end of what has been read: the excerpt so far, or for a search what may yet be part of a match. */
  #held = '';
  /** Where the next match may start. */
  #next: number;
  #matches = 0;
  readonly #found: string[] = [];
  #foundLength = 0;
  readonly #request: ExcerptRequest;
  readonly #pattern: RegExp | undefined;

  constructor(request: ExcerptRequest) {
    this.#request = request;
    this.#next = Math.max(0, request.offset ?? 0);
    this.#pattern = request.search ? new RegExp(RegExp.escape(request.search), 'gi') : undefined;
  }

  add(text: string): void {
    const { chars, offset = -chars } = this.#request;
    const start = this.#size;
    this.#size += text.length;
    if (this.#pattern) {
      this.#held += text;
      this.#search(this.#pattern, AROUND_MATCH);
    } else if (offset < 0) this.#held = (this.#held + text).slice(offset);
    else this.#held += text.slice(Math.max(0, offset - start), Math.max(0, offset + chars - start));
  }

  end(): Excerpt {
    const { chars, offset = -chars } = this.#request;
    const size = this.#size;
    if (!this.#pattern)
      return {
        text: this.#held.slice(0, chars).toWellFormed(),
        size,
        from: offset < 0 ? size - this.#held.length : Math.min(offset, size),
      };
    this.#search(this.#pattern, 0);
    return {
      text: this.#found.join('\n').toWellFormed(),
      size,
      matches: this.#matches,
      shown: this.#found.length,
    };
  }

  /** A match within `margin` of the end waits for the rest of its line. */
  #search(pattern: RegExp, margin: number): void {
    const held = this.#held;
    const start = this.#size - held.length;
    pattern.lastIndex = Math.max(0, this.#next - start);
    for (let match; (match = pattern.exec(held)) && pattern.lastIndex + margin <= held.length;) {
      const before = held
        .slice(Math.max(0, match.index - AROUND_MATCH), match.index)
        .split('\n')
        .at(-1);
      const [after = ''] = held.slice(pattern.lastIndex, pattern.lastIndex + AROUND_MATCH).split('\n');
      const line = `[at ${start + match.index}] ${before}${match[0]}${after}`;
      this.#matches++;
      if ((this.#foundLength += line.length + 1) <= this.#request.chars) this.#found.push(line);
      pattern.lastIndex += after.length;
      this.#next = start + pattern.lastIndex;
    }
    this.#held = held.slice(-(2 * AROUND_MATCH + (this.#request.search?.length ?? 0)));
  }
}

/** Reads the log of the node at `path`, and of those inside it, a page at a time. */
export async function excerptsOf(
  history: Pick<History, 'logPage'>,
  runId: string,
  path: string,
  request: ExcerptRequest,
  signal: AbortSignal,
): Promise<Record<LogStream, Excerpt>> {
  const readers = { stdout: new Reader(request), stderr: new Reader(request) };
  for (let after = 0; ;) {
    signal.throwIfAborted();
    const rows = await history.logPage(runId, { path, after });
    if (rows.length === 0) return { stdout: readers.stdout.end(), stderr: readers.stderr.end() };
    for (const stream of ['stdout', 'stderr'] as const)
      readers[stream].add(rows.flatMap(({ type, data }) => (type === stream ? data : [])).join(''));
    after = rows.at(-1)?.seq ?? after;
  }
}
