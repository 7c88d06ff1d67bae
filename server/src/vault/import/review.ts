// Checks on a whole import, each of which gives warnings.
import type { Store } from '../../platform/database.ts';
import { nameSchema, qualifiedName } from '../names.ts';
import type { ImportedServer } from './import-servers.ts';
import type { ListedServer } from './listing.ts';

const MOST_WARNINGS = 10;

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

function shortened(lines: string[], rest?: string): string[] {
  if (lines.length <= MOST_WARNINGS) return lines;
  const more = lines.length - MOST_WARNINGS;
  return [...lines.slice(0, MOST_WARNINGS), rest ? `${more} more ${rest}.` : `and ${more} more`];
}
