// Checks on a whole import, each of which gives warnings.
import { isIP } from 'node:net';
import type { Store } from '../../platform/database.ts';
import type { Server } from '../../platform/generated/prisma/client.ts';
import { nameSchema, qualifiedName } from '../names.ts';
import { aliasSchema } from '../servers.ts';
import type { ImportedServer } from './import-servers.ts';
import type { RoutedServer } from './jump-hosts.ts';
import { type ListedServer, shortened } from './listing.ts';

/** Gives tags that the vault would refuse a name that it takes, unless that would join two groups into one. */
export function tidyTags(servers: ListedServer[]): string[] {
  const isValid = (tag: string) => nameSchema.safeParse(tag).success;
  const tags = new Set(servers.flatMap((server) => server.tags));
  const renamed = new Map<string, string[]>();
  const warnings = [...tags]
    .filter((tag) => !isValid(tag))
    .map((tag) => {
      const tidy = tag.replace(/^[.-]|[^\w.-]/gu, '_');
      const fits = isValid(tidy) && /[A-Za-z\d]/.test(tidy) && !tags.has(tidy);
      renamed.set(tag, fits ? [tidy] : []);
      tags.add(tidy);
      return `"${tag}" cannot be a tag, so it ${fits ? `becomes "${tidy}"` : 'was left out'}.`;
    });
  for (const server of servers) server.tags = server.tags.flatMap((tag) => renamed.get(tag) ?? tag);
  return shortened(warnings, 'tags were changed or left out');
}

/**
 * Gives each server its host name as an alias, since that is what an alert calls it, and leaves out every alias that
 * would mean two servers. `matches` has the vault's own server for each listed one that it has.
 */
export function tidyAliases(
  listed: RoutedServer[],
  stored: Server[],
  matches: Map<RoutedServer, Server>,
): string[] {
  const claims = [
    ...stored.flatMap((server) => [server.name, ...server.aliases].map((word) => ({ word, by: server }))),
    ...listed.flatMap((server) =>
      [server.name, server.host, ...(server.aliases ?? [])].map((word) => ({
        word,
        by: matches.get(server) ?? server,
      })),
    ),
  ];
  const claimsOn = Map.groupBy(claims, ({ word }) => word.toLowerCase());
  const isOwn = (alias: string) => claimsOn.get(alias)?.every(({ by }, _index, all) => by === all[0]?.by);
  const warnings: string[] = [];
  for (const server of listed) {
    const held = matches.get(server)?.aliases;
    const fits = (alias: string) =>
      aliasSchema.safeParse(alias).success && (held?.includes(alias) || isOwn(alias));
    const written = (server.aliases ?? []).map((alias) => alias.toLowerCase());
    for (const alias of written)
      if (!fits(alias)) warnings.push(`"${alias}" cannot be an alias of ${server.name}, so it was left out.`);
    const all = isIP(server.host) ? written : [...written, server.host.toLowerCase()];
    server.aliases = [...new Set(all)].filter((alias) => alias !== server.name.toLowerCase() && fits(alias));
  }
  return shortened(warnings, 'aliases were left out');
}

/** Tags reach across vaults, so a new server is compared with those of every vault. */
export async function warnOfSharedAddresses(
  store: Store,
  vault: string,
  added: ImportedServer[],
): Promise<string[]> {
  const stored = await store.query<Pick<ImportedServer, 'name' | 'host' | 'port' | 'jumpHost'>>(
    `SELECT vault || '/' || name AS name, host, port,
       (SELECT vault || '/' || name FROM server jump WHERE jump.id = server.jump_host_id) AS "jumpHost"
     FROM server WHERE lower(host) = ANY($1) ORDER BY 1`,
    [added.map(({ host }) => host.toLowerCase())],
  );
  const fresh = added.map((server) => ({
    ...server,
    jumpHost: server.jumpHost && qualifiedName({ vault, name: server.jumpHost }),
  }));
  const byAddress = Map.groupBy([...fresh, ...stored], ({ host, port, jumpHost }) =>
    [host.toLowerCase(), port, jumpHost].join(),
  );
  const warnings = [...byAddress.values()].flatMap(([first, ...others]) => {
    if (!first || !('action' in first) || others.length === 0) return [];
    const names = shortened([first, ...others].map(({ name }) => name)).join(', ');
    return `These are all ${first.host} port ${first.port}, so a tag that they share runs there more than once: ${names}`;
  });
  return shortened(warnings, 'addresses are shared');
}
