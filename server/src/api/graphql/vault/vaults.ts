import { builder } from '../../builder.ts';
import { seeking } from '../../paging.ts';

const VaultType = builder.prismaObject('Vault', {
  description: 'A named group of servers, credentials, secrets and variables. `default` always exists.',
  fields: (t) => ({
    name: t.exposeString('name'),
    serverCount: t.relationCount('servers'),
    credentialCount: t.relationCount('credentials'),
    secretCount: t.relationCount('secrets'),
    variableCount: t.relationCount('variables'),
  }),
});

builder.queryField('vaults', (t) =>
  t.prismaConnection(
    {
      description: 'The vaults, by name.',
      type: VaultType,
      cursor: 'name',
      authScopes: { may: 'enter' },
      resolve: (query, _root, _args, { rows }) =>
        rows.vault.findMany(seeking({ ...query, orderBy: { name: 'asc' } })),
    },
    { name: 'VaultConnection' },
    { name: 'VaultEdge' },
  ),
);

builder.mutationFields((t) => ({
  createVault: t.field({
    description: 'Makes an empty vault, unless it exists. Saving something into a new vault also makes it.',
    type: VaultType,
    authScopes: { may: 'administer' },
    args: { name: t.arg.string({ required: true }) },
    resolve: (_root, { name }, { services, actor }) => services.vault.createVault(actor, name),
  }),
  deleteVault: t.boolean({
    description: 'Deletes an empty vault.',
    authScopes: { may: 'administer' },
    args: { name: t.arg.string({ required: true }) },
    resolve: (_root, { name }, { services, actor }) =>
      services.vault.deleteVault(actor, name).then(() => true),
  }),
}));
