import { z } from 'zod';
import { type Kind, oneByOne } from '../kind.ts';
import { deleteGrant, grantInputSchema, saveGrant } from '../../access/grants.ts';
import { demand } from '../../access/policy.ts';
import { ensureVault, plainNameSchema, VAULT_TURN } from '../../vault/names.ts';
import { ensureFolder } from '../../access/folders.ts';
import { parseOrRefuse } from '../../platform/parse.ts';
import { idOfGrant } from '../layout.ts';

type Grant = z.output<typeof grantInputSchema>;

export const grant: Kind<Grant> = {
  name: 'grant',
  path: 'grants/*',
  schema: grantInputSchema,
  seenWith: 'administer',
  turn: VAULT_TURN,
  blank: { personId: null, group: null, folder: null, vault: null, access: null },
  idOf: idOfGrant,
  summaryOf: ({ access }) => access.toLowerCase(),
  complete: (given, stored) => ({ ...(stored ?? given), access: given.access }),

  async read({ store }) {
    const rows = await store.prisma.grant.findMany({ include: { person: true, folder: true } });
    return rows.map(({ id: birth, person, groupName: group, folder, vault, access }) => {
      const value = { personId: person?.email, group, folder: folder?.path, vault, access };
      return { id: idOfGrant(value), etag: `${birth} ${access}`, birth, value };
    });
  },

  // An empty folder or vault has no file of its own.
  save: oneByOne(async ({ feed, store, actor }, { value }) => {
    demand(actor, 'administer');
    await ensureFolder(feed, store, value.folder);
    if (value.vault) await ensureVault(store, parseOrRefuse(plainNameSchema, value.vault));
    await saveGrant(feed, store, actor, value);
  }),

  remove: ({ feed, store, actor }, { birth = '' }) => deleteGrant(feed, store, actor, birth),
};
