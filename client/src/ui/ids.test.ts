import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { idField } from '../../../server/src/agents/fields.ts';
import { libraryIdSchema } from '../../../server/src/library/document.ts';
import { idFromName } from './ids.ts';

test('a name in Latin letters gives a plain id', () => {
  expect(['Café check!', 'rotate_logs.v2'].map((name) => idFromName(name, 'script'))).toEqual([
    'cafe-check',
    'rotate_logs.v2',
  ]);
});

test('any other name gives a valid id of its own', async () => {
  const names = [
    'Проверка диска',
    'Проверка сети',
    '磁盘检查',
    'Диск 1',
    'Сеть 1',
    '🔥',
    'New',
    'x'.repeat(200),
  ];
  expect(new Set(names.map((name) => idFromName(name, 'workflow'))).size).toBe(names.length);
  const anyName = fc.oneof(
    fc.constantFrom(...names),
    fc.string({ unit: 'grapheme' }).filter((name) => name.trim() !== ''),
  );
  await fc.assert(
    fc.property(anyName, (name) => {
      const id = idFromName(name, 'workflow');
      expect(idField.parse(libraryIdSchema.parse(id))).toBe(id);
    }),
    { seed: 14 },
  );
});
