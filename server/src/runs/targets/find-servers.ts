// The one place where a node's names and selectors become servers. Runs, previews and approvals all come through here,
// so they cannot disagree about where a node may go. Each passes the vault as the node's workflow may see it.
import { AppError } from '../../platform/errors.ts';
import { asText, type Json, type JsonObject } from '../../platform/json.ts';
import { matchesSelector, parseSelector } from '../../vault/selector.ts';
import type { ServerSummary, Target, TargetReader } from '../../vault/targets.ts';
import type { NodeTarget } from './fields.ts';

/** The servers of a target that has no templates left: a tag's by name, and a list's in its own order, each once. */
export async function findServers(vault: TargetReader, target: NodeTarget): Promise<ServerSummary[]> {
  const { server, tag, servers, withinTag } = target;
  if (tag !== undefined) return vault.serversTagged(tag, withinTag);
  const named = await Promise.all([servers ?? server ?? ''].flat().map((name) => vault.server(name)));
  return [...new Map(named.map((each) => [each.serverId, confined(each, withinTag)])).values()];
}

/** What it takes to connect to the `server` of a target that has no templates left. */
export async function findLogin(vault: TargetReader, target: NodeTarget): Promise<Target> {
  return confined(await vault.target(target.server ?? '', target.credential), target.withinTag);
}

function confined<Server extends ServerSummary>(server: Server, withinTag: string | undefined): Server {
  if (withinTag === undefined || matchesSelector(parseSelector(withinTag), server.tags)) return server;
  throw new AppError(
    'server_outside_tag',
    `${server.displayName} does not match "${withinTag}", to which this node is confined.`,
    { final: true },
  );
}

/** The target with what `render` gives for its templates. */
export function renderTarget(target: NodeTarget, render: (template: Json) => Json): NodeTarget {
  const { server, tag, servers, withinTag, credential } = target;
  if (tag !== undefined) return { tag: asText(render(tag)), withinTag, credential };
  if (servers === undefined) return { server: asText(render(server ?? null)), withinTag, credential };
  const names = render(servers);
  if (Array.isArray(names)) return { servers: names.map(asText), withinTag, credential };
  throw new AppError('invalid_servers', '`servers` must give a list of names. A script can set `parse`.', {
    final: true,
  });
}

/** What templates see as `server`. */
export function serverView({ name, host, tags, vars, facts }: ServerSummary): JsonObject {
  return { name, host, tags, vars, facts };
}
