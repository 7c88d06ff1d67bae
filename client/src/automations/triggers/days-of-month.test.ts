import { expect, test } from 'vitest';
import { readDaysOfMonth, writeDaysOfMonth } from './days-of-month.ts';

test.each([
  ['1-5', [1, 2, 3, 4, 5]],
  [' 1 – 3; 2,28th-29TH ', [1, 2, 3, 28, 29]],
  ['01 15 Last', [1, 15, -1]],
])('%j is read whole, and written so that it reads the same', (text, days) => {
  expect(readDaysOfMonth(text)).toEqual({ days });
  expect(readDaysOfMonth(writeDaysOfMonth(days))).toEqual({ days });
});

test.each(['1.5', '1/15', '5-1', '0', '32', '1-32', '1x', '1e1', '1-', '1-2-3', '25-last', 'monday'])(
  '%j is refused by name',
  (entry) => {
    expect(readDaysOfMonth(`2, ${entry}`)).toEqual({
      days: [],
      problem: expect.stringContaining(`"${entry}"`),
    });
  },
);
