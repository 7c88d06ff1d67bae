import { expect, test } from 'vitest';
import { createInputsForm } from './inputs-form.ts';

const field = (id, type, value = null) => ({
  id,
  type,
  label: id,
  value,
  missing: value === null,
  destinations: [],
});

test('a typed password never reaches a preview, and a reference to a secret does', () => {
  const [typed, kept] = [field('typed', 'password'), field('kept', 'password')];
  const form = createInputsForm(() => [typed, kept]);
  form.edit(typed, 'hunter2');
  form.edit(kept, '{{ secrets.token }}');
  expect(form.values()).toEqual({ typed: 'hunter2', kept: '{{ secrets.token }}' });
  expect(form.previewValues()).toEqual({ typed: 'typed', kept: '{{ secrets.token }}' });
});

test('a default is shown but not sent, so the workflow keeps deciding it', () => {
  const threshold = field('threshold', 'number', 90);
  const form = createInputsForm(() => [threshold]);
  expect([form.textOf(threshold), form.values(), form.isValid()]).toEqual(['90', {}, true]);
});

test.each([
  ['number', ' 1.5 ', 1.5],
  ['boolean', 'false', false],
  ['json', '["/", 1]', ['/', 1]],
  ['text', ' 007 ', ' 007 '],
  ['number', '1,5', undefined],
  ['number', '', undefined],
  ['json', '[/]', undefined],
])('a %s typed as "%s" is read as %j', (type, text, value) => {
  const input = field('input', type);
  const form = createInputsForm(() => [input]);
  form.edit(input, text);
  expect(form.values().input).toEqual(value);
  expect(form.isValid()).toBe(value !== undefined);
});
