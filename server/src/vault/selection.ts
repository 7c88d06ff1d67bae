// How a person or a tool points at some servers, outside a workflow.
import type { Actor } from '../access/actor.ts';
import { type Deed, someOf } from '../access/deeds.ts';
import { demand, usableVaults } from '../access/policy.ts';
import type { Store } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import type { Prisma } from '../platform/generated/prisma/client.ts';
import { storableText } from '../platform/json.ts';
import { inAnyOf } from '../platform/search.ts';
import { byName, type Entry, findEntries, qualifiedName } from './names.ts';
import { parseSelector, type Selector } from './selector.ts';

/** One of the two. */
export interface Selection {
  tag?: string | null;
  servers?: string[] | null;
}

export interface ServerFilter {
  vault?: string | null;
  /** A selector. */
  tag?: string | null;
  /** Part of a name or host, or a whole alias. */
  search?: string | null;
}

export function serversMatching({ vault, tag, search }: ServerFilter): Prisma.ServerWhereInput {
  const byText = inAnyOf(['name', 'host'], search);
  return {
    vault: vault ? storableText(vault) : undefined,
    AND: tag?.trim() ? whereOf(parseSelector(tag)) : undefined,
    OR: byText && [
      ...byText,
      {
        aliases: {
          has: storableText(search ?? '')
            .trim()
            .toLowerCase(),
        },
      },
    ],
  };
}

function whereOf(selector: Selector): Prisma.ServerWhereInput {
  if (selector.op === 'tag') return { tags: { has: selector.tag } };
  if (selector.op === 'not') return { NOT: whereOf(selector.of) };
  return { [selector.op === 'and' ? 'AND' : 'OR']: selector.of.map(whereOf) };
}

/** Each server once, in order of name, from the vaults that the actor may use. There is always at least one. */
export async function selectServers(
  store: Store,
  actor: Actor,
  { tag, servers }: Selection,
): Promise<Entry[]> {
  if ((tag == null) === (servers == null))
    throw new AppError('invalid_input', 'Give either `tag` or `servers`.');
  demand(actor, 'connect');
  const vaults = usableVaults(actor);
  const found = servers
    ? await findEntries(store, 'server', servers, vaults)
    : await store.prisma.server.findMany({
        select: { id: true, vault: true, name: true },
        where: { vault: vaults ? { in: [...vaults] } : undefined, AND: whereOf(parseSelector(tag ?? '')) },
      });
  if (found.length === 0)
    throw new AppError('no_servers', tag ? `No server matches "${tag}".` : 'Name at least one server.');
  return [...new Map(found.map((server) => [server.id, server])).values()].sort(
    (a, b) => byName(a.name, b.name) || byName(a.vault, b.vault),
  );
}

/** One sentence for the audit log, however many servers there are. */
export function deedOn(servers: Omit<Entry, 'id'>[], verb: string, detail?: Deed['detail']): Deed {
  const names = servers.map(qualifiedName);
  return names.length === 1
    ? { verb, kind: 'server', target: names[0], detail }
    : { verb, kind: `${names.length} servers`, target: someOf(names), detail };
}
