import { storableText } from '../../../platform/json.ts';
import { DEFAULT_VAULT, type EntryKind, qualifiedName } from '../../../vault/names.ts';
import { builder } from '../../builder.ts';
import { ETAG, EXPECTED_ETAG } from '../etag.ts';
import { usersSeenBy } from '../../../access/reach.ts';

interface VaultEntry {
  id: string;
  etag: string;
  vault: string;
  name: string;
  updatedAt: Date;
}

export const NAME_HELP = '`name` when that is unique, or `vault/name`.';
export const BY_NAME = [{ name: 'asc' as const }, { vault: 'asc' as const }];

export const FORCE = {
  description:
    'Go ahead despite `would_break`: live automations write a name that this gives to a second vault.',
};

export const SAVE_ARGS = builder.args((t) => ({
  expectedEtag: t.string(EXPECTED_ETAG),
  mustBeNew: t.boolean({ description: 'Refuse with `name_taken` if it exists.' }),
  force: t.boolean(FORCE),
}));

export const KEY_ARGS = builder.args((t) => ({
  vault: t.string({ required: true, defaultValue: DEFAULT_VAULT }),
  name: t.string({ required: true }),
}));

/** Gives a kind of vault entry the fields that all kinds have, and its delete mutation. */
export function addEntryFields(model: 'Server' | 'Credential' | 'Secret' | 'Variable'): void {
  const kind = model.toLowerCase() as EntryKind;
  builder.prismaObjectFields(model, (t) => ({
    id: t.id({ resolve: (entry: VaultEntry) => entry.id }),
    etag: t.string({ ...ETAG, resolve: (entry: VaultEntry) => entry.etag }),
    vault: t.string({ resolve: (entry: VaultEntry) => entry.vault }),
    name: t.string({ resolve: (entry: VaultEntry) => entry.name }),
    qualifiedName: t.string({ description: '`vault/name`.', resolve: qualifiedName }),
    displayName: t.string({
      description: `How to write it in a workflow: ${NAME_HELP}`,
      resolve: (entry: VaultEntry, _args, { services }) => services.vault.displayName(kind, entry),
    }),
    updatedAt: t.field({ type: 'DateTime', resolve: (entry: VaultEntry) => entry.updatedAt }),
    usedBy: t.stringList({
      description: 'What depends on it, such as `workflow disk-check`.',
      resolve: async (entry: VaultEntry, _args, { services, actor }) =>
        (await usersSeenBy(services.db, actor, { kind, id: qualifiedName(entry) })).map(
          (user) => `${user.kind} ${user.id}`,
        ),
    }),
  }));

  builder.mutationField(`delete${model}`, (t) =>
    t.boolean({
      description: `Deletes a ${kind}. One that is in use is refused with \`in_use\` and a list of its users.`,
      authScopes: { may: 'administer' },
      args: { name: t.arg.string({ required: true, description: NAME_HELP }) },
      resolve: (_root, { name }, { services, actor }) =>
        services.vault.delete(actor, kind, name).then(() => true),
    }),
  );
}

export function inVault(vault: string | null | undefined): { vault?: string } {
  return vault ? { vault: storableText(vault) } : {};
}

export const SELECTOR_HELP = 'A tag, or a selector such as `web & !canary`.';

export const SELECTION_ARGS = builder.args((t) => ({
  tag: t.string({ description: `${SELECTOR_HELP} Give this or \`servers\`.` }),
  servers: t.stringList(),
}));
