import type { GoneServer, ImportedServer, ServerImport } from '../../../vault/import/import-servers.ts';
import { builder } from '../../builder.ts';
import { FORCE } from './entries.ts';
import type { FieldChange } from '../../../vault/import/compare.ts';

const ImportActionEnum = builder.enumType('ImportAction', {
  description:
    'A server is added, changed because it was ticked, kept as the vault already has it, or skipped for the reason in its note.',
  values: ['ADD', 'CHANGE', 'KEEP', 'SKIP'] as const,
});

const ImportFormatEnum = builder.enumType('ImportFormat', {
  description: 'An OpenSSH `config`, or the JSON that `ansible-inventory --list` prints.',
  values: ['OPENSSH', 'ANSIBLE'] as const,
});

const FieldChangeType = builder.objectRef<FieldChange>('ImportedChange').implement({
  description: "One way in which the file's server differs from the vault's.",
  fields: (t) => ({
    field: t.exposeString('field', { description: 'Such as `host`, `tags` or `vars.zone`.' }),
    before: t.exposeString('before', { nullable: true }),
    after: t.exposeString('after', { nullable: true }),
  }),
});

const GoneServerType = builder.objectRef<GoneServer>('GoneServer').implement({
  description: 'A server that an earlier import brought, and that the file no longer has.',
  fields: (t) => ({
    name: t.exposeString('name'),
    host: t.exposeString('host'),
    removed: t.exposeBoolean('isRemoved'),
  }),
});

const ImportedServerType = builder.objectRef<ImportedServer>('ImportedServer').implement({
  description: 'A server in an imported file, and what becomes of it.',
  fields: (t) => ({
    name: t.exposeString('name'),
    host: t.exposeString('host'),
    port: t.exposeInt('port', { nullable: true }),
    user: t.exposeString('user', { nullable: true, description: 'The account that the file names.' }),
    tags: t.exposeStringList('tags'),
    aliases: t.exposeStringList('aliases'),
    vars: t.expose('vars', { type: 'JSON' }),
    changes: t.expose('changes', { type: [FieldChangeType] }),
    losesTrust: t.exposeBoolean('losesTrust', {
      description: 'The changes move it to another address, and so unpin its host key.',
    }),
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
    gone: t.expose('gone', { type: [GoneServerType] }),
    etag: t.exposeString('etag', {
      description: 'Pass it as `expectedEtag`, so that only what was previewed is applied.',
    }),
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
    change: t.stringList({ description: 'The existing servers whose changes are to be applied.' }),
    remove: t.stringList({ description: 'The gone servers that are to be deleted.' }),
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
      'Adds the servers that the vault lacks, with no host key pinned. It changes or deletes only those named in `change` and `remove`.',
    type: ServerImportType,
    authScopes: { may: 'administer' },
    args: {
      input: t.arg({ type: ServerImportInput, required: true }),
      force: t.arg.boolean(FORCE),
      expectedEtag: t.arg.string({ description: "The preview's `etag`." }),
    },
    resolve: (_root, { input, ...options }, { services, actor }) =>
      services.vault.importServers(actor, input, options),
  }),
);
