import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import type { Store } from '../platform/database.ts';
import type { Variable } from '../platform/generated/prisma/client.ts';
import { type Json, parseJson } from '../platform/json.ts';
import { anyJson, parseOrRefuse } from '../platform/parse.ts';
import { ensureVault, findEntry, plainNameSchema, vaultNameSchema } from './names.ts';

const MAX_VALUE_BYTES = 64 * 1024;

export const variableSchema = z.object({
  vault: vaultNameSchema,
  name: plainNameSchema,
  value: anyJson.refine(
    (value) => Buffer.byteLength(JSON.stringify(value ?? null)) <= MAX_VALUE_BYTES,
    'A variable holds at most 64 KB.',
  ),
});

export type VariableInput = Omit<z.input<typeof variableSchema>, 'value'> & { value?: unknown };

export async function saveVariable(tx: Store, input: VariableInput): Promise<Variable> {
  const { vault, name, ...given } = parseOrRefuse(variableSchema, input);
  const value = JSON.stringify(given.value);
  await ensureVault(tx, vault);
  return tx.prisma.variable.upsert({
    where: { name_vault: { name, vault } },
    create: { id: uuid(), vault, name, value },
    update: { value },
  });
}

export async function readVariable(store: Store, reference: string): Promise<{ value: Json; etag: string }> {
  const { id } = await findEntry(store, 'variable', reference);
  const { value, etag } = await store.prisma.variable.findUniqueOrThrow({ where: { id } });
  return { value: parseJson(value), etag };
}
