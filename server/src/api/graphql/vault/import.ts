import type { ImportedServer, ServerImport } from '../../../vault/import/import-servers.ts';
import { builder } from '../../builder.ts';
import { FORCE } from './entries.ts';

const ImportActionEnum = builder.enumType('ImportAction', {
  description: 'A server is added, kept as the vault already has it, or skipped for the reason in its note.',
  values: ['ADD', 'KEEP', 'SKIP'] as const,
});

const ImportFormatEnum = builder.enumType('ImportFormat', {
  description: 'An OpenSSH `config`, or the JSON that `ansible-inventory --list` prints.',
  values: ['OPENSSH', 'ANSIBLE'] as const,
});

const ImportedServerType = builder.objectRef<ImportedServer>('ImportedServer').implement({
  description: 'A server in an imported file, and what becomes of it.',
  fields: (t) => ({
    name: t.exposeString('name'),
    host: t.exposeString('host'),
    port: t.exposeInt('port', { nullable: true }),
    user: t.exposeString('user', { nullable: true, description: 'The account that the file names.' }),
    tags: t.exposeStringList('tags'),
    jumpHost: t.exposeString('jumpHost', { nullable: true }),
    credential: t.exposeString('credential', { nullable: true, description: '`vault/name`.' }),
    action: t.expose('action', { type: ImportActionEnum }),
    note: t.exposeString('note', { nullable: true }),
  }),
});

const ServerImportType = builder.objectRef<ServerImport>('ServerImport').implement({
  description: 'What an import does, or would do.',
  fields: (t) => ({
    format: t.expose('format', { type: ImportFormatEnum }),
    servers: t.expose('servers', { type: [ImportedServerType] }),
    warnings: t.exposeStringList('warnings', {
      description: 'Parts of the file that were not applied, and servers at one address.',
    }),
  }),
});

const ServerImportInput = builder.inputType('ServerImportInput', {
  description: 'A list of up to 10,000 servers. No password or key is taken from it.',
  fields: (t) => ({
    text: t.string({
      required: true,
      description: 'An OpenSSH `config`, or the JSON of `ansible-inventory --list`.',
    }),
    vault: t.string({ description: '`default` when left out.' }),
    credential: t.string({
      description: 'For servers whose user matches no single credential of the vault.',
    }),
  }),
});

builder.queryField('previewServerImport', (t) =>
  t.field({
    description: 'What `importServers` would do. It changes nothing and opens no connection.',
    type: ServerImportType,
    authScopes: { may: 'administer' },
    args: { input: t.arg({ type: ServerImportInput, required: true }) },
    resolve: (_root, { input }, { services }) => services.vault.previewImport(input),
  }),
);

builder.mutationField('importServers', (t) =>
  t.field({
    description:
      'Adds the servers that the vault lacks, with no host key pinned. It changes no existing server.',
    type: ServerImportType,
    authScopes: { may: 'administer' },
    args: { input: t.arg({ type: ServerImportInput, required: true }), force: t.arg.boolean(FORCE) },
    resolve: (_root, { input, force }, { services }) => services.vault.importServers(input, force),
  }),
);
