import { containing } from '../../../platform/search.ts';
import { builder } from '../../builder.ts';
import { seeking } from '../../paging.ts';
import { addEntryFields, BY_NAME, inVault, KEY_ARGS, SAVE_ARGS } from './entries.ts';

const SecretType = builder.prismaObject('Secret', {
  description: 'A value that workflows use as `{{ secrets.<name> }}`. It can be replaced but never read.',
});
addEntryFields('Secret');

const SecretInput = builder.inputType('SecretInput', {
  description: 'A named secret and its value.',
  fields: (t) => ({
    vault: t.string({ description: '`default` when left out.' }),
    name: t.string({ required: true }),
    value: t.string({ required: true, description: 'Up to 64 KB, kept byte for byte.' }),
  }),
});

builder.queryField('secrets', (t) =>
  t.prismaConnection(
    {
      description: 'Named secrets, by name, without their values.',
      type: SecretType,
      cursor: 'name_vault',
      authScopes: { may: 'enter' },
      args: { vault: t.arg.string(), search: t.arg.string({ description: 'Part of a name.' }) },
      resolve: (query, _root, { vault, search }, { rows }) =>
        rows.secret.findMany(
          seeking({
            ...query,
            where: { ...inVault(vault), name: containing(search) },
            orderBy: BY_NAME,
          }),
        ),
    },
    { name: 'SecretConnection' },
    { name: 'SecretEdge' },
  ),
);

builder.queryField('secret', (t) =>
  t.prismaField({
    description: 'One secret.',
    type: SecretType,
    nullable: true,
    authScopes: { may: 'enter' },
    args: KEY_ARGS,
    resolve: (query, _root, { vault, name }, { rows }) =>
      rows.secret.findFirst({ ...query, where: { vault, name } }),
  }),
);

builder.mutationField('saveSecret', (t) =>
  t.field({
    description: 'Adds a secret, or replaces the value of the one with this vault and name.',
    type: SecretType,
    authScopes: { may: 'administer' },
    args: { input: t.arg({ type: SecretInput, required: true }), ...SAVE_ARGS },
    resolve: (_root, { input, ...options }, { services, actor }) =>
      services.vault.saveSecret(actor, input, options),
  }),
);
