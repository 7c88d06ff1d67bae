// A run's log as whole lines. The download and the command line share this, so it imports nothing.

export interface LogPiece {
  /** An ISO time. */
  at: string;
  path: string;
  isStderr: boolean;
  text: string;
}

/** Past this many characters of unfinished lines, the one that grows is cut. */
const MAX_HELD_LENGTH = 16 * 1024 * 1024;

/** Nodes print in pieces that end anywhere, and side by side. Each piece is held until its line is whole. */
export class LogLines {
  readonly #unfinished = new Map<string, LogPiece>();
  readonly #paint: (prefix: string, isStderr: boolean) => string;
  #heldLength = 0;

  constructor(paint: (prefix: string, isStderr: boolean) => string = (prefix) => prefix) {
    this.#paint = paint;
  }

  /** Gives the lines that this piece completes, each with the time at which it began. */
  push(piece: LogPiece): string {
    const key = keyOf(piece.path, piece.isStderr);
    const [first = '', ...rest] = piece.text.split('\n');
    let lines = '';
    this.#hold(key, { ...piece, text: first });
    for (const text of rest) {
      lines += this.#release(key);
      this.#hold(key, { ...piece, text });
    }
    if (this.#unfinished.get(key)?.text === '') this.#unfinished.delete(key);
    return this.#heldLength > MAX_HELD_LENGTH ? lines + this.#release(key) : lines;
  }

  /** Gives the unfinished lines of a node whose attempt has ended, or with no path those of all. */
  end(path?: string): string {
    const keys = path === undefined ? [...this.#unfinished.keys()] : [keyOf(path, false), keyOf(path, true)];
    return keys.map((key) => this.#release(key)).join('');
  }

  #hold(key: string, piece: LogPiece): void {
    const held = this.#unfinished.get(key);
    if (held) held.text += piece.text;
    else this.#unfinished.set(key, piece);
    this.#heldLength += piece.text.length;
  }

  #release(key: string): string {
    const line = this.#unfinished.get(key);
    if (!line) return '';
    this.#unfinished.delete(key);
    this.#heldLength -= line.text.length;
    return `${this.#paint(`${line.at} ${line.path} ${line.isStderr ? '!' : '│'}`, line.isStderr)} ${line.text}\n`;
  }
}

function keyOf(path: string, isStderr: boolean): string {
  return `${isStderr} ${path}`;
}

/** Whether `path` is the node at `outer` or one inside it. Every node is within the empty path. */
export function isWithin(path: string, outer: string): boolean {
  return outer === '' || (path.startsWith(outer) && /^($|[/[])/.test(path.slice(outer.length)));
}
