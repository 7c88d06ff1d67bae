// Turns a stream's text into rows of bounded length, each of which can be drawn without the rows before it.

export const LONGEST_ROW = 1000;

const ESCAPE = '\u001b';
const LONGEST_ESCAPE = 24;
const MOST_STYLES_CARRIED = 6;
const STYLE = new RegExp(`${ESCAPE}\\[[0-9;]*m`, 'g');
const RESET = new RegExp(`^${ESCAPE}\\[0*[m;]`);

/** The colours and weights still in force at the end of a row, as the codes that set them. */
function styleAfter(row: string): string {
  const codes = row.includes(ESCAPE) && row.match(STYLE);
  if (!codes) return '';
  const sinceReset = codes.slice(
    Math.max(
      0,
      codes.findLastIndex((code) => RESET.test(code)),
    ),
  );
  const style = sinceReset.slice(-MOST_STYLES_CARRIED).join('');
  return /[1-9]/.test(style) && style.length < LONGEST_ROW / 4 ? style : '';
}

/** A progress bar redraws its line after a carriage return, and only the last drawing is kept. */
function lastDrawing(line: string): string {
  let end = line.length;
  while (line[end - 1] === '\r') end--;
  const start = end === 0 ? 0 : line.lastIndexOf('\r', end - 1) + 1;
  return (start === 0 ? '' : styleAfter(line.slice(0, start))) + line.slice(start, end + 1);
}

/** Never inside an escape code or a surrogate pair. */
function cutPoint(line: string): number {
  const escapeAt = line.slice(0, LONGEST_ROW).lastIndexOf(ESCAPE);
  if (escapeAt > LONGEST_ROW - LONGEST_ESCAPE) return escapeAt;
  return (line.codePointAt(LONGEST_ROW - 1) ?? 0) > 0xffff ? LONGEST_ROW - 1 : LONGEST_ROW;
}

/** `rest` is the unfinished last row. Pass it back in front of the stream's next text. */
export function splitRows(text: string): { rows: string[]; rest: string } {
  const rows: string[] = [];
  let style = '';
  for (const piece of text.split('\n')) {
    let line = style + piece;
    if (piece.includes('\r')) line = lastDrawing(line);
    while (line.length > LONGEST_ROW) {
      const row = line.slice(0, cutPoint(line));
      rows.push(row);
      line = styleAfter(row) + line.slice(row.length);
    }
    rows.push(line);
    style = styleAfter(line);
  }
  const rest = rows.pop() ?? '';
  return { rows, rest };
}

export function withoutStyles(row: string): string {
  return row.includes(ESCAPE) ? row.replaceAll(STYLE, '') : row;
}
