import { stripVTControlCharacters } from 'node:util';

/** A program's output without its colours, and with only the last drawing of a line such as a progress bar. */
export function lastDrawing(text: string): string {
  return stripVTControlCharacters(text)
    .split('\n')
    .map((line) => line.split('\r').findLast((drawing) => drawing.trim() !== '') ?? '')
    .join('\n');
}
