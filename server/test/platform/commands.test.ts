import { afterAll, expect, test } from 'vitest';
import { startTestApp } from '../support/test-app.ts';

const app = await startTestApp();
afterAll(app.close);

const command = (commandId, payload = {}) => ({ personId: app.admin.id, commandId, name: 'count', payload });

test('twenty simultaneous uses of one commandId have one effect and one result', async () => {
  let effects = 0;
  const receipts = await Promise.all(
    Array.from({ length: 20 }, () => app.commands.apply(command('a'), async () => ++effects)),
  );
  expect(receipts.map((receipt) => receipt.result)).toEqual(Array(20).fill(1));
  expect(receipts.filter((receipt) => !receipt.duplicate)).toHaveLength(1);
});

test('a different payload is a conflict, but a different key order is not', async () => {
  await app.commands.apply(command('b', { x: 1, y: 2 }), async () => 'first');
  expect(await app.commands.apply(command('b', { y: 2, x: 1 }), async () => 'second')).toEqual({
    duplicate: true,
    result: 'first',
  });
  await expect(app.commands.apply(command('b', { x: 2 }), async () => 'third')).rejects.toMatchObject({
    code: 'identity_conflict',
  });
});

test('a failed effect leaves no receipt', async () => {
  await expect(app.commands.apply(command('c'), () => Promise.reject(new Error('no')))).rejects.toThrow('no');
  expect(await app.commands.apply(command('c'), async () => 'yes')).toEqual({
    duplicate: false,
    result: 'yes',
  });
});
