import { z } from 'zod';
import { entriesAmong, oneByOne, yamlOf, type Kind } from '../kind.ts';
import { qualifiedName, VAULT_TURN } from '../../vault/names.ts';
import { parseJson } from '../../platform/json.ts';
import { variableSchema } from '../../vault/variables.ts';

export const variable: Kind<z.output<typeof variableSchema>> = {
  name: 'variable',
  path: 'vaults/{vault}/variables/{name}',
  schema: variableSchema.strict(),
  turn: VAULT_TURN,
  blank: {},
  idOf: qualifiedName,
  summaryOf: ({ value }) => JSON.stringify(value),
  // Null is a value like any other here.
  textOf: ({ name, value }) => yamlOf({ name, value }),

  async read({ store, actor }, ids) {
    const rows = await store.prisma.variable.findMany({ where: entriesAmong(actor, ids) });
    return rows.map(({ id: birth, etag, vault, name, value }) => ({
      id: qualifiedName({ vault, name }),
      etag,
      birth,
      value: { vault, name, value: parseJson(value) },
    }));
  },

  save: oneByOne(({ vault, store, actor }, { value }) => vault.saveVariable(actor, value, { tx: store })),
  remove: ({ vault, store, actor }, { id }) => vault.delete(actor, 'variable', id, store),
};
