import { containing } from '../../../platform/search.ts';
import { builder } from '../../builder.ts';
import { seeking } from '../../paging.ts';
import { addEntryFields, BY_NAME, inVault, KEY_ARGS, SAVE_ARGS } from './entries.ts';

const CredentialType = builder.prismaObject('Credential', {
  description: 'A user name with a password or private key. Its secrets can be replaced but never read.',
  fields: (t) => ({
    username: t.exposeString('username'),
    hasPassword: t.exposeBoolean('hasPassword'),
    hasSudoPassword: t.exposeBoolean('hasSudoPassword'),
    publicKey: t.exposeString('publicKey', {
      nullable: true,
      description: 'The line for `authorized_keys`, when it has a private key.',
    }),
  }),
});
addEntryFields('Credential');

const CredentialInput = builder.inputType('CredentialInput', {
  description: 'When the credential exists, a secret that is left out stays as it is, and null removes it.',
  fields: (t) => ({
    vault: t.string({ description: '`default` when left out.' }),
    name: t.string({ required: true }),
    username: t.string({ required: true }),
    password: t.string(),
    privateKey: t.string({ description: 'OpenSSH, PKCS#1 or PKCS#8, encrypted or not.' }),
    passphrase: t.string({ description: 'Opens `privateKey`.' }),
    sudoPassword: t.string({ description: 'For when sudo asks. Without it, `password` is used.' }),
  }),
});

builder.queryField('credentials', (t) =>
  t.prismaConnection(
    {
      description: 'Credentials, by name.',
      type: CredentialType,
      cursor: 'name_vault',
      authScopes: { may: 'enter' },
      args: { vault: t.arg.string(), search: t.arg.string({ description: 'Part of a name.' }) },
      resolve: (query, _root, { vault, search }, { rows }) =>
        rows.credential.findMany(
          seeking({
            ...query,
            where: { ...inVault(vault), name: containing(search) },
            orderBy: BY_NAME,
          }),
        ),
    },
    { name: 'CredentialConnection' },
    { name: 'CredentialEdge' },
  ),
);

builder.queryField('credential', (t) =>
  t.prismaField({
    description: 'One credential.',
    type: CredentialType,
    nullable: true,
    authScopes: { may: 'enter' },
    args: KEY_ARGS,
    resolve: (query, _root, { vault, name }, { rows }) =>
      rows.credential.findFirst({ ...query, where: { vault, name } }),
  }),
);

builder.mutationField('saveCredential', (t) =>
  t.field({
    description: 'Adds a credential, or changes the one with this vault and name.',
    type: CredentialType,
    authScopes: { may: 'administer' },
    args: { input: t.arg({ type: CredentialInput, required: true }), ...SAVE_ARGS },
    resolve: (_root, { input, ...options }, { services, actor }) =>
      services.vault.saveCredential(actor, input, options),
  }),
);
