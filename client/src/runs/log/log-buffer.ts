import { splitRows, withoutStyles } from './lines.ts';

export interface LogEvent {
  seq: number;
  at: string;
  path: string;
  stream: 'STDOUT' | 'STDERR';
  text: string;
}

export interface LogRow {
  event: LogEvent;
  text: string;
}

/** The rows that one event completed or began. */
interface Block {
  event: LogEvent;
  rows: string[];
  /** The number of its first row. */
  start: number;
}

/** At 20 px a row, this stays under the tallest element that every browser can scroll. */
const MOST_ROWS = 400_000;
const MOST_CHARACTERS = 8_000_000;
/** Counted for each event, so that a flood of tiny ones fills the buffer too. */
const CHARACTERS_PER_BLOCK = 200;

const sizeOf = ({ event }: Block): number => event.text.length + CHARACTERS_PER_BLOCK;

/**
 * A bounded window on a log. Rows are numbered from `first` up to `end`, and keep their numbers as the window
 * slides, so that a viewer can hold its place.
 */
export class LogBuffer {
  first = 0;
  end = 0;
  #blocks: Block[] = [];
  #characters = 0;
  /** For each node's stream, its unfinished row, and the block that shows it for now. */
  readonly #unfinished = new Map<string, { rest: string; shownIn?: Block }>();
  readonly #splits = new WeakMap<LogEvent, { carried: string; rows: string[]; rest: string }>();
  readonly #search: string;

  /** With a search, only the rows that hold it are kept. */
  constructor(search = '') {
    this.#search = search.toLowerCase();
  }

  /** The share of the window in use. Above 1, `trim` has rows to drop. */
  get fullness(): number {
    return Math.max((this.end - this.first) / MOST_ROWS, this.#characters / MOST_CHARACTERS);
  }

  get firstSeq(): number | undefined {
    return this.#blocks[0]?.event.seq;
  }

  append(event: LogEvent): void {
    const source = `${event.stream} ${event.path}`;
    const before = this.#unfinished.get(source);
    if (before?.shownIn) this.#takeBackLastRow(before.shownIn);

    const { rows, rest } = this.#split(before?.rest ?? '', event);
    const showsRest = withoutStyles(rest) !== '' && this.#matches(rest);
    if (showsRest) rows.push(rest);
    const block = this.#search ? this.#blockOfMatches(event, rows) : { event, rows, start: this.end };

    if (rest) this.#unfinished.set(source, { rest, shownIn: showsRest ? block : undefined });
    else this.#unfinished.delete(source);
    if (this.#search && block.rows.length === 0) return;
    this.#blocks.push(block);
    this.#characters += sizeOf(block);
    this.end += block.rows.length;
  }

  /** Drops the oldest rows until the rest fit, and says whether there were any to drop. */
  trim(): boolean {
    let dropped = 0;
    for (const block of this.#blocks) {
      if (this.fullness <= 1 || dropped === this.#blocks.length - 1) break;
      this.first += block.rows.length;
      this.#characters -= sizeOf(block);
      dropped++;
    }
    this.#blocks.splice(0, dropped);
    return dropped > 0;
  }

  /** Adds earlier events. If that pushes the newest out, it returns the seq of the last one kept. */
  prepend(earlier: LogEvent[]): number | undefined {
    // All is appended again, because a row or a colour may run across the join.
    const later = this.#blocks.map(({ event }) => event);
    const joinAt = this.first;
    this.#blocks = [];
    this.#unfinished.clear();
    this.first = this.end = this.#characters = 0;

    for (const event of earlier) this.append(event);
    const shift = joinAt - this.end;
    let kept = 0;
    for (const event of later) {
      if (kept > 0 && this.fullness > 1) break;
      this.append(event);
      kept++;
    }
    for (const block of this.#blocks) block.start += shift;
    this.first += shift;
    this.end += shift;
    return kept < later.length ? later[kept - 1]?.seq : undefined;
  }

  rowAt(number: number): LogRow | undefined {
    let low = 0;
    let high = this.#blocks.length - 1;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.#blocks[middle]?.start ?? Infinity) <= number) low = middle;
      else high = middle - 1;
    }
    const block = this.#blocks[low];
    const text = block?.rows[number - block.start];
    return block && text !== undefined ? { event: block.event, text } : undefined;
  }

  numberOf({ event, text }: LogRow): number | undefined {
    const block = this.#blocks.find((candidate) => candidate.event.seq === event.seq);
    // A row that began in an earlier event is only partly here when the window starts at this one.
    return block && block.start + Math.max(0, block.rows.indexOf(text));
  }

  /** Remembered, so that a prepend splits again only the events whose first row it changes. */
  #split(carried: string, event: LogEvent): { rows: string[]; rest: string } {
    let split = this.#splits.get(event);
    if (split?.carried !== carried) {
      split = { carried, ...splitRows(carried + event.text) };
      this.#splits.set(event, split);
    }
    return { rows: split.rows.slice(), rest: split.rest };
  }

  #matches(row: string): boolean {
    return !this.#search || withoutStyles(row).toLowerCase().includes(this.#search);
  }

  /** The rows are copied, because as slices they would keep all of the event's text in memory. */
  #blockOfMatches(event: LogEvent, rows: string[]): Block {
    const text = structuredClone(rows.filter((row) => this.#matches(row)).join('\n'));
    return { event: { ...event, text }, rows: text ? text.split('\n') : [], start: this.end };
  }

  #takeBackLastRow(block: Block): void {
    const index = this.#blocks.lastIndexOf(block);
    if (index === -1) return;
    block.rows.pop();
    for (const later of this.#blocks.slice(index + 1)) later.start--;
    this.end--;
  }
}
