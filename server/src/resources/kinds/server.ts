import { z } from 'zod';
import { blame, entriesAmong, type Kind, type Saving } from '../kind.ts';
import { qualifiedName, VAULT_TURN, type Entry } from '../../vault/names.ts';
import { DEFAULT_PORT, serverSchema } from '../../vault/servers.ts';
import { parseJson, type JsonObject } from '../../platform/json.ts';
import { parseHostKey } from '../../vault/host-key.ts';
import { messageOf } from '../../platform/errors.ts';

const schema = serverSchema.strict().superRefine(({ hostKey }, context) => {
  try {
    if (hostKey) parseHostKey(hostKey);
  } catch (error) {
    context.addIssue({ code: 'custom', path: ['hostKey'], message: messageOf(error) });
  }
});
type Server = z.output<typeof schema>;

const fingerprintOf = (hostKey: Server['hostKey']) => hostKey && parseHostKey(hostKey).fingerprint;

export const server: Kind<Server> = {
  name: 'server',
  path: 'vaults/{vault}/servers/{name}',
  schema,
  turn: VAULT_TURN,
  blank: {
    name: null,
    host: null,
    port: DEFAULT_PORT,
    credential: null,
    jumpHost: null,
    hostKey: undefined,
    tags: [],
    aliases: [],
    vars: {},
  },
  idOf: qualifiedName,
  summaryOf: ({ host, tags, hostKey }) =>
    [host, tags?.join(', '), !hostKey && 'not trusted yet'].filter(Boolean).join('  '),
  needsOf: ({ credential, vault }) => (credential ? [{ kind: 'credential', name: credential, vault }] : []),

  complete(given, stored) {
    const nameOf = (field: 'credential' | 'jumpHost') =>
      stored?.[field]?.endsWith(`/${given[field]}`)
        ? stored[field]
        : given[field]?.replace(new RegExp(`^${given.vault}/`), '') || null;
    const { host, port, hostKey } = given;
    const jumpHost = nameOf('jumpHost');
    // Nobody has checked the key of the machine at a new address.
    const isSameMachine =
      stored?.host === host && stored.port === (port ?? DEFAULT_PORT) && stored.jumpHost === jumpHost;
    const isSameKey = hostKey === undefined ? isSameMachine : fingerprintOf(hostKey) === stored?.hostKey;
    return {
      ...given,
      jumpHost,
      credential: nameOf('credential'),
      tags: [...new Set(given.tags)],
      aliases: [...new Set(given.aliases)],
      hostKey: isSameKey ? stored?.hostKey : (hostKey ?? null),
    };
  },

  async read({ store, actor }, ids) {
    const [servers, others] = [
      await store.prisma.server.findMany({
        where: entriesAmong(actor, ids),
        omit: { facts: true, imported: true },
      }),
      await store.query<Entry>(
        'SELECT id, vault, name FROM credential UNION ALL SELECT id, vault, name FROM server WHERE id IN (SELECT jump_host_id FROM server)',
      ),
    ];
    const byId = new Map(others.map((entry) => [entry.id, entry]));
    return servers.map(
      ({
        id: birth,
        etag,
        vault,
        name,
        host,
        port,
        tags,
        aliases,
        vars,
        hostKey,
        credentialId,
        jumpHostId,
      }) => {
        const nameOf = (id: string | null) => {
          const entry = byId.get(id ?? '');
          return entry ? (entry.vault === vault ? entry.name : qualifiedName(entry)) : null;
        };
        const value = {
          vault,
          name,
          host,
          port,
          tags,
          aliases,
          hostKey,
          vars: parseJson<JsonObject>(vars),
          credential: nameOf(credentialId),
          jumpHost: nameOf(jumpHostId),
        };
        return { id: qualifiedName(value), etag, birth, value };
      },
    );
  },

  /** Together, since they may name each other as jump hosts. */
  async save({ vault, store, actor }, changes) {
    // Giving the pinned key again would forget its type.
    const inputs = changes.map(({ value, before }) => ({
      ...value,
      hostKey: before && value.hostKey === before.value.hostKey ? undefined : value.hostKey,
    }));
    await vault.saveServers(actor, inputs, store).catch((error: unknown) => {
      const isNamed = ({ value }: Saving<Server>) =>
        [value.name, value.credential, value.jumpHost, ...(value.aliases ?? [])].some((name) =>
          messageOf(error).includes(`"${name}"`),
        );
      blame(changes.find(isNamed) ?? (changes[0] as Saving), error);
    });
  },

  remove: ({ vault, store, actor }, { id }) => vault.delete(actor, 'server', id, store),
};
