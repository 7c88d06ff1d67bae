import { expect, test } from 'vitest';
import { merge } from './merge.ts';
import { record, redo, startHistory, undo } from './undo-history.ts';

test.each([
  ['separate lines', 'A b c d', 'a b c D', 'A b c D'],
  ['neighbouring lines', 'a B c d', 'a b C d', 'a B C d'],
  ['the same change on both sides', 'a B c d', 'a B c D', 'a B c D'],
  ['an insertion and a removal', 'a x b c d', 'a b c', 'a x b c'],
  ['one line changed two ways', 'a X c d', 'a Y c d', null],
  ['two insertions at one place', 'a b x c d', 'a b y c d', null],
  ['a change inside a removal', 'a d', 'a b C d', null],
])('merging %s', (_name, mine, theirs, expected) => {
  const lines = (words) => words?.replaceAll(' ', '\n') ?? null;
  const form = (words) => ({ text: lines(words) });
  expect(merge(form('a b c d'), form(mine), form(theirs))).toEqual(expected && form(expected));
});

test('forms merge field by field, and lists of names member by member', () => {
  const base = { prompt: 'Old', tools: ['read_file', 'write_file'], inputs: { a: 1, b: 2 }, port: 22 };
  const mine = { ...base, prompt: 'New', tools: [...base.tools, 'sleep'], inputs: { a: 1 } };
  const theirs = { ...base, tools: ['read_file'], inputs: { a: 3, b: 2 } };
  expect(merge(base, mine, theirs)).toEqual({
    prompt: 'New',
    tools: ['read_file', 'sleep'],
    inputs: { a: 3 },
    port: 22,
  });
  expect(merge(base, { ...mine, port: 23 }, { ...theirs, port: 24 })).toBeNull();
});

test('typing in one field is one step until there is a pause', () => {
  let history = startHistory('');
  for (const [text, at] of [
    ['a', 0],
    ['ab', 200],
    ['abc', 5000],
  ])
    history = record(history, text, 'name', at);
  expect(undo(history).present).toBe('ab');
  expect(undo(undo(history)).present).toBe('');
  expect(redo(undo(history)).present).toBe('abc');
});

test('a change after an undo is a new step, and ends redo', () => {
  const history = record(undo(record(startHistory(''), 'a', 'name', 0)), 'b', 'name', 1);
  expect(history).toMatchObject({ past: [''], present: 'b', future: [] });
});
