import { parseJson } from '../../../platform/json.ts';
import { containing } from '../../../platform/search.ts';
import { builder } from '../../builder.ts';
import { seeking } from '../../paging.ts';
import { addEntryFields, BY_NAME, inVault, KEY_ARGS, SAVE_ARGS } from './entries.ts';

const VariableType = builder.prismaObject('Variable', {
  description:
    'A plain value that workflows read as `{{ vars.<name> }}`. It is neither encrypted nor masked.',
  fields: (t) => ({
    value: t.field({ type: 'JSON', nullable: true, resolve: ({ value }) => parseJson(value) }),
  }),
});
addEntryFields('Variable');

const VariableInput = builder.inputType('VariableInput', {
  description: 'A variable and its value.',
  fields: (t) => ({
    vault: t.string({ description: '`default` when left out.' }),
    name: t.string({ required: true }),
    value: t.field({
      type: 'JSON',
      required: true,
      description: 'Text or any other JSON value, up to 64 KB.',
    }),
  }),
});

builder.queryField('variables', (t) =>
  t.prismaConnection(
    {
      description: "The vaults' variables, by name.",
      type: VariableType,
      cursor: 'name_vault',
      authScopes: { may: 'enter' },
      args: { vault: t.arg.string(), search: t.arg.string({ description: 'Part of a name.' }) },
      resolve: (query, _root, { vault, search }, { rows }) =>
        rows.variable.findMany(
          seeking({ ...query, where: { ...inVault(vault), name: containing(search) }, orderBy: BY_NAME }),
        ),
    },
    { name: 'VariableConnection' },
    { name: 'VariableEdge' },
  ),
);

builder.queryField('variable', (t) =>
  t.prismaField({
    description: 'One variable.',
    type: VariableType,
    nullable: true,
    authScopes: { may: 'enter' },
    args: KEY_ARGS,
    resolve: (query, _root, { vault, name }, { rows }) =>
      rows.variable.findFirst({ ...query, where: { vault, name } }),
  }),
);

builder.mutationField('saveVariable', (t) =>
  t.field({
    description:
      'Adds a variable, or replaces the value of the one with this vault and name. Runs that exist keep the old value.',
    type: VariableType,
    authScopes: { may: 'administer' },
    args: { input: t.arg({ type: VariableInput, required: true }), ...SAVE_ARGS },
    resolve: (_root, { input, ...options }, { services, actor }) =>
      services.vault.saveVariable(actor, input, options),
  }),
);
