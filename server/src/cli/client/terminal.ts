import { once } from 'node:events';
import { styleText } from 'node:util';

type Style = Parameters<typeof styleText>[0];

/** Control characters could move the cursor, retitle the window or fill the clipboard. Colour codes are harmless. */
// oxlint-disable-next-line no-control-regex
const CONTROL = /(\x1B\[[\d;]*m)|\x1B\[[\d;?]*[@-~]|[^\P{Cc}\n\t]/gu;

const NARROWEST_COLUMN = 4;

const STATUS_MARKS: Record<string, [string, Style]> = {
  SUCCEEDED: ['✓', 'green'],
  PARTIAL: ['!', 'yellow'],
  FAILED: ['✗', 'red'],
  CANCELLED: ['■', 'yellow'],
  WAITING: ['?', 'yellow'],
  RUNNING: ['▸', 'cyan'],
};

/** One of the two output streams. Results go to `out`; progress, prompts and errors go to `err`. */
class Output {
  readonly #stream: NodeJS.WriteStream;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
  }

  /** Colours only a terminal, and honours NO_COLOR. */
  paint(style: Style, text: string): string {
    return styleText(style, text, { stream: this.#stream });
  }

  status(status: string, text = status.toLowerCase()): string {
    const [mark, style] = STATUS_MARKS[status] ?? ['·', 'dim'];
    return this.paint(style, `${mark} ${text}`);
  }

  /** A pipe gets the text byte for byte. A terminal gets no control codes but colour. */
  write(text: string): void {
    this.#stream.write(this.#stream.isTTY ? text.replaceAll(CONTROL, '$1') : text);
  }

  line(text = ''): void {
    this.write(`${text}\n`);
  }

  /** Resolves once a slow reader has caught up. */
  async drained(): Promise<void> {
    if (this.#stream.writableNeedDrain) await once(this.#stream, 'drain');
  }

  json(value: unknown): void {
    this.#stream.write(`${JSON.stringify(value, null, this.#stream.isTTY ? 2 : 0)}\n`);
  }

  table(headings: string[], rows: string[][]): void {
    const lines = [headings.map((heading) => this.paint('dim', heading.toUpperCase())), ...rows].map(
      (cells) => cells.map((cell) => cell.replaceAll(/\s+/g, ' ')),
    );
    const widthOf = (cell = '') => cell.replaceAll(CONTROL, '').length;
    const widths = headings.map((_heading, column) =>
      lines.reduce((widest, cells) => Math.max(widest, widthOf(cells[column])), 0),
    );
    // The first column is what people copy, so it is never cut. Neither is anything that goes to a pipe.
    const room = this.#stream.isTTY ? (this.#stream.columns || Infinity) - 2 * (widths.length - 1) : Infinity;
    for (let over = widths.reduce((sum, width) => sum + width) - room; over > 0; over--) {
      const widest = Math.max(...widths.slice(1));
      if (widest > NARROWEST_COLUMN) widths[widths.lastIndexOf(widest)] = widest - 1;
    }
    const pad = (cell: string, column: number) => {
      const width = widths[column] ?? 0;
      return widthOf(cell) > width
        ? `${cell
            .replaceAll(CONTROL, '')
            .slice(0, width - 1)
            .toWellFormed()}…`
        : cell + ' '.repeat(width - widthOf(cell));
    };
    this.line(lines.map((cells) => cells.map(pad).join('  ').trimEnd()).join('\n'));
  }

  diff(patch: string): void {
    const styles: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' };
    this.write(patch.replaceAll(/^[+@-].*/gm, (line) => this.paint(styles[line.charAt(0)] ?? 'none', line)));
  }
}

export type { Output };
export const out: Output = new Output(process.stdout);
export const err: Output = new Output(process.stderr);

export const isInteractive: boolean = process.stdin.isTTY && process.stderr.isTTY;

/** In this machine's zone, as 2027-03-01 09:00:00. */
export function timeText(time: string | null): string {
  return time ? new Date(time).toLocaleString('sv-SE') : '-';
}

/** A trigger in words. The server gives the time of a Once trigger in UTC, and here it is in this machine's zone. */
export function cadenceText({
  cadence,
  trigger,
}: {
  cadence: string;
  trigger: { at: string | null };
}): string {
  return trigger.at ? `Once at ${timeText(trigger.at)}` : cadence;
}

export function durationText(from: string | null, to: string | null): string {
  if (!from || !to) return '-';
  const milliseconds = Date.parse(to) - Date.parse(from);
  const seconds = Math.round(milliseconds / 1000);
  if (milliseconds < 1000) return `${milliseconds}ms`;
  if (seconds < 60) return `${(milliseconds / 1000).toFixed(1)}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}
