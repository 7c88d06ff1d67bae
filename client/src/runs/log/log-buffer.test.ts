import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LONGEST_ROW, splitRows } from './lines.ts';
import { LogBuffer } from './log-buffer.ts';

const RED = '\u001b[31m';
const RESET = '\u001b[0m';

const eventsOf = (texts, path = 'a') =>
  texts.map((text, index) => ({ seq: index + 1, at: '', path, stream: 'STDOUT', text }));
const rowsOf = (buffer) =>
  Array.from({ length: buffer.end - buffer.first }, (_, index) => buffer.rowAt(buffer.first + index).text);

function filled(events, search) {
  const buffer = new LogBuffer(search);
  for (const event of events) buffer.append(event);
  return buffer;
}

const chunks = fc.array(fc.string({ unit: fc.constantFrom('a', 'b', '€', '\n'), minLength: 1 }), {
  minLength: 1,
});
const linesOf = (texts) => texts.join('').replace(/\n$/, '').split('\n');

test('rows are the same however the text was cut into events', async () => {
  await fc.assert(
    fc.property(chunks, (texts) => {
      expect(rowsOf(filled(eventsOf(texts)))).toEqual(linesOf(texts));
    }),
    { seed: 1 },
  );
});

test('a search finds each matching row once, also across events', async () => {
  await fc.assert(
    fc.property(chunks, (texts) => {
      expect(rowsOf(filled(eventsOf(texts), 'AB'))).toEqual(
        linesOf(texts).filter((line) => line.includes('ab')),
      );
    }),
    { seed: 2 },
  );
});

test('earlier events join on, and the last row keeps its number', async () => {
  await fc.assert(
    fc.property(chunks, fc.nat(), (texts, at) => {
      const events = eventsOf(['\n', ...texts]);
      const cut = 1 + (at % texts.length);
      const buffer = filled(events.slice(cut));
      const { end } = buffer;
      buffer.prepend(events.slice(0, cut));
      expect(rowsOf(buffer)).toEqual(linesOf(['\n', ...texts]));
      expect(Math.abs(buffer.end - end)).toBeLessThanOrEqual(1);
    }),
    { seed: 3 },
  );
});

test("one node's unfinished line is not mixed with another's", () => {
  const [start, finish] = eventsOf(['down', 'loaded\n']);
  expect(rowsOf(filled([start, ...eventsOf(['other\n'], 'b'), finish]))).toEqual(['other', 'downloaded']);
});

test('a colour lasts over lines until it is reset', () => {
  expect(splitRows(`${RED}one\ntwo${RESET}\nthree\n`).rows).toEqual([
    `${RED}one`,
    `${RED}two${RESET}`,
    'three',
  ]);
});

test('a progress bar shows its last drawing, and CRLF loses nothing', () => {
  const rows = rowsOf(filled(eventsOf(['10%\r', '50%\r100%\r', '\nkept\r\n'])));
  expect(rows.map((row) => row.trimEnd())).toEqual(['100%', 'kept']);
});

test('a 10 MB line becomes short rows in a bounded window', () => {
  const buffer = new LogBuffer();
  for (const event of eventsOf([...Array(160).fill(`x${'😀'.repeat(32_768)}`), '\nthe end\n'])) {
    buffer.append(event);
    buffer.trim();
  }
  const rows = rowsOf(buffer);
  expect(buffer.first).toBeGreaterThan(0);
  expect(rows.every((row) => row.length <= LONGEST_ROW && row.isWellFormed())).toBe(true);
  expect(rows.at(-1)).toBe('the end');
});

test('going back through a full window says where to resume', () => {
  const events = eventsOf(Array(8).fill('x\n'.repeat(100_000)));
  const buffer = filled(events.slice(4));
  expect(buffer.prepend(events.slice(2, 4))).toBe(7);
  expect(buffer.firstSeq).toBe(3);
});
