import DataLoader from 'dataloader';
import type { Agent, Dispatcher } from 'undici';
import type { AllowList } from './allow-list.ts';
import { guardedConnector } from './guarded-connector.ts';
import { RecentConnections } from './recent-connections.ts';

/** Callers have deadlines of their own. undici's five minutes would cut a slow local model short. */
const PATIENCE = { headersTimeout: 0, bodyTimeout: 60 * 60_000 };

/** The connections that were opened under one rule about addresses. */
export interface Route {
  undici: typeof import('undici');
  shared: Agent;
  recent: RecentConnections;
  /** Does what `fetch` does with a compressed response. */
  decompress: Dispatcher.DispatcherComposeInterceptor;
}

export interface Routes {
  /** Only a trusted route reaches private addresses that are not on the allow list. */
  get(isTrusted: boolean): Promise<Route>;
  close(): Promise<void>;
}

export function createRoutes(configuredHosts: string[], allowList: AllowList): Routes {
  let trusted: Promise<Route> | undefined;
  let guarded: { allowed: string; route: Promise<Route> } | undefined;
  // The requests that start together share one read, which still begins after each of them was asked for.
  const savedHosts = new DataLoader<true, string[]>(
    (keys) => allowList.read().then((hosts) => keys.map(() => hosts)),
    { cache: false },
  );

  return {
    async get(isTrusted) {
      if (isTrusted) return (trusted ??= createRoute());
      const hosts = [...configuredHosts, ...(await savedHosts.load(true))];
      // A connection that was opened under another list must not be used again.
      if (guarded?.allowed !== hosts.join()) guarded = { allowed: hosts.join(), route: createRoute(hosts) };
      return guarded.route;
    },
    async close() {
      for (const route of [await trusted, await guarded?.route])
        await Promise.all([route?.shared.destroy(), route?.recent.close()]);
    },
  };
}

async function createRoute(allowedHosts?: string[]): Promise<Route> {
  const undici = await import('undici');
  const connect = allowedHosts
    ? guardedConnector(undici.buildConnector, allowedHosts)
    : undici.buildConnector({});
  return {
    undici,
    shared: new undici.Agent({ ...PATIENCE, connect }),
    recent: new RecentConnections({
      connect,
      createClient: (origin, options) => new undici.Client(origin, { ...PATIENCE, ...options }),
    }),
    decompress: undici.interceptors.decompress({ skipErrorResponses: false }),
  };
}
