// Makes a kind of node out of what it does on one server. With `server`, the node does that itself. With `tag` or
// `servers`, it hands itself on to one child for each server, so that each has its own status, log, timeout and retries.
import type { z } from 'zod';
import type { NodeBody } from '../../library/document.ts';
import type { NodeShape } from '../../library/node-shape.ts';
import type { Json } from '../../platform/json.ts';
import type { Target } from '../../vault/targets.ts';
import type { Gathered, NodeContext, NodeKind } from '../node-kind.ts';
import { PACE_FIELDS, paceOf, type PaceSettings, paceSettingsOf, surveyPace } from '../pace.ts';
import { CHOOSING_FIELDS, isOnSeveral, type NodeTarget, surveyTarget } from './fields.ts';
import { findLogin, renderTarget, serverView } from './find-servers.ts';
import { isTemplate, referencesIn } from '../../library/templates.ts';

const USUAL_CONCURRENCY = 5;

type TargetedNode = NodeBody & NodeTarget & PaceSettings;

export interface ReachedServer {
  target: Target;
  /** The server as it is now, for work that has queued since `target` was read. */
  reread(): Promise<Target>;
}

/** Its schema has `targetFields`. Its survey covers only its own fields, whose templates can read `server`. */
interface ServerKind<Node extends TargetedNode>
  extends NodeShape<Node>, Pick<NodeKind<Node>, 'hasOutsideEffect' | 'sharedPartOf'> {
  /** Other single servers that it connects to, by the field that holds each one's `server` and `withinTag`. */
  alsoReaches?(node: Node): Record<string, NodeTarget>;
  executeOn(node: Node, server: ReachedServer, context: NodeContext): Promise<Json>;
}

export function onServers<Schema extends NodeShape<TargetedNode>['schema']>(
  kind: ServerKind<z.output<Schema>> & { schema: Schema },
): NodeKind<z.output<Schema>> & { schema: Schema } {
  const { alsoReaches, executeOn, ...declared } = kind;
  return {
    hasOutsideEffect: () => true,
    ...declared,
    takesOwnLock: true,
    survey(node, survey) {
      if (CHOOSING_FIELDS.filter((field) => node[field] !== undefined).length !== 1)
        survey.problem(['server'], 'Give one of `server`, `tag` and `servers`.');
      for (const field of PACE_FIELDS) {
        if (node[field] !== undefined && !isOnSeveral(node))
          survey.problem([field], `\`${field}\` applies only with \`tag\` or \`servers\`.`);
      }
      surveyTarget(node, survey);
      surveyPace(node, survey);
      const onServer = survey.withServer();
      kind.survey(node, onServer);
      onServer.template(['lock'], node.lock);
      for (const [field, other] of Object.entries(alsoReaches?.(node) ?? {}))
        surveyTarget(other, onServer, [field]);
    },
    targets: (node) => [
      { target: node },
      ...Object.entries(alsoReaches?.(node) ?? {}).map(([field, target]) => ({ field, target })),
    ],
    children: (node) =>
      isOnSeveral(node) ? { body: onOneServer(node), servers: node, pace: node } : undefined,
    passesOptionsOn: isOnSeveral,
    async execute(node, context) {
      if (isOnSeveral(node)) return onEachServer(node, context);
      const server = await connectTo(node, context, { isTarget: true });
      context.showServer(serverView(server.target));
      if (node.lock === undefined) return executeOn(node, server, context);
      await context.takeLock();
      return executeOn(node, { ...server, target: await server.reread() }, context);
    },
  };
}

/** Renders a target that names one server, and finds that server. */
export async function connectTo(
  written: NodeTarget,
  context: NodeContext,
  role?: { isTarget: boolean },
): Promise<ReachedServer> {
  const rendered = renderTarget(written, (template) => context.render(template));
  const reread = () => findLogin(context.vault, rendered);
  const target = await reread();
  context.reach(target, role);
  return { target, reread };
}

async function onEachServer(node: TargetedNode, context: NodeContext): Promise<Gathered> {
  if (!locksEachServer(node)) await context.takeLock();
  const servers = await context.serversOf(node);
  const body = onOneServer(node);
  const children = servers.map(({ displayName, qualifiedName, view }) => ({
    key: displayName,
    node: { ...body, server: qualifiedName },
    server: view,
  }));
  return context.fanOut({
    ...paceOf(context.render(paceSettingsOf(node)) as PaceSettings, children.length, USUAL_CONCURRENCY),
    count: children.length,
    childAt: (index) => children[index] as (typeof children)[number],
    isKeyed: true,
  });
}

/** What says when the node runs, and what its failure means, stays with the whole. */
function onOneServer(node: TargetedNode): NodeBody {
  const {
    tag,
    servers,
    batches,
    concurrency,
    maxFailures,
    always,
    undoes,
    onError,
    name,
    position,
    lock,
    ...each
  } = node;
  return locksEachServer(node) ? { ...each, lock } : each;
}

/** A lock whose name does not depend on the server is held by the whole node. */
function locksEachServer({ lock = '' }: TargetedNode): boolean {
  return isTemplate(lock) && referencesIn('template', lock).some(({ path }) => path[0] === 'server');
}
