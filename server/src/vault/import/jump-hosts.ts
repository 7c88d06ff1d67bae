import type { Address, Hop, ListedServer, Listing } from './listing.ts';

export interface RoutedServer extends Omit<ListedServer, 'hops'> {
  /** The name of another server in the same list. */
  jumpHost: string | null;
}

/**
 * A file gives each server a list of hops, and the vault gives it one jump host. This turns each hop into a server:
 * one that the file lists when that is the same address, user and route, and otherwise a new one.
 * Jump hosts come before the servers behind them.
 */
export function resolveJumpHosts(listing: Listing): RoutedServer[] {
  const listed = new Map(listing.servers.flatMap((server) => namesOf(server).map((name) => [name, server])));
  const byHost = new Map(listing.servers.toReversed().map((server) => [server.host, server]));
  const routed = new Map<string, RoutedServer>();
  const byRoute = new Map<string, RoutedServer>();
  const inProgress = new Set<string>();
  const routeKey = ({ host, port = '22', user }: Address, jumpHost: string | null) =>
    [host, port, user, jumpHost].join();

  function add({ hops: _hops, ...server }: ListedServer, jumpHost: RoutedServer | null): RoutedServer {
    const added = { ...server, jumpHost: jumpHost?.name ?? null };
    const key = routeKey(added, added.jumpHost);
    routed.set(added.name, added);
    if (!byRoute.has(key) && !added.problem) byRoute.set(key, added);
    return added;
  }

  function lastHopOf(server: ListedServer): RoutedServer | null {
    // A rule for every host also catches the jump host itself, which is of course reached directly.
    const self = server.hops.findIndex(
      ({ host, port = '22' }) =>
        namesOf(server).includes(host) || (host === server.host && port === (server.port ?? '22')),
    );
    const hops = self < 0 ? server.hops : server.hops.slice(0, self);
    if (inProgress.has(server.name)) {
      server.problem = 'Its jump hosts form a loop.';
      return null;
    }
    inProgress.add(server.name);
    const last = hops.reduce<RoutedServer | null>((via, hop) => serverFor(hop, via), null);
    inProgress.delete(server.name);
    return last;
  }

  function route(server: ListedServer): RoutedServer {
    const known = routed.get(server.name);
    if (known) return known;
    const jumpHost = lastHopOf(server);
    return add(server, jumpHost);
  }

  function serverFor(hop: Hop, via: RoutedServer | null): RoutedServer {
    const base = listed.get(hop.host) ?? listing.describe(hop.host);
    const twin = listed.get(hop.host) ?? byHost.get(base.host);
    if (twin && (twin === base || !inProgress.has(twin.name))) route(twin);
    if (base.problem) return route(base);

    const wanted = {
      ...base,
      host: hop.hostName?.toLowerCase() ?? base.host,
      user: hop.user ?? base.user,
      port: hop.port ?? base.port,
    };
    const jumpHost = via ?? (hop.hasOwnRoute ? null : lastHopOf(base));
    const found = byRoute.get(routeKey(wanted, jumpHost?.name ?? null));
    if (found) return found;
    const stem = hop.host.replace(/[^\w.-]+/g, '-').replace(/^-|-$/g, '');
    let name = stem;
    for (let copy = 2; listed.has(name) || routed.has(name); copy++) name = `${stem}-${copy}`;
    return add({ ...wanted, name, aliases: [], tags: [], vars: {} }, jumpHost);
  }

  for (const server of listing.servers) route(server);
  return [...routed.values()];
}

function namesOf({ name, aliases = [] }: ListedServer): string[] {
  return [name, ...aliases];
}
