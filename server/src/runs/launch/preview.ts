import type { InputType, NodeBody, WorkflowDocument } from '../../library/document.ts';
import { isTemplate } from '../../library/templates.ts';
import { AppError, type Failure } from '../../platform/errors.ts';
import { asText, type Json, type JsonObject } from '../../platform/json.ts';
import { MASK } from '../../vault/masker.ts';
import type { ServerSummary } from '../../vault/vault.ts';
import { saysRepeatable } from '../interpreter/task.ts';
import { DEFAULT_TIMEOUT, type NodeKind, type NodeServices } from '../node-kind.ts';
import type { MapNode } from '../nodes/map.ts';
import type { ScriptNode } from '../nodes/script.ts';
import { bodyOf, childPath, documentIn, subgraphOf } from '../paths.ts';
import type { RunRequest } from '../run-request.ts';
import { type Draft, type DraftDeps, draftOf } from './draft.ts';
import { inputsOf } from './inputs.ts';

export interface PreviewField {
  id: string;
  type: InputType;
  label: string;
  /** `*****` for a password that has a value; null when there is no value. */
  value: Json;
  missing: boolean;
  /** Where a password goes, such as `release: env.TOKEN`. */
  destinations: string[];
}

export interface PreviewTarget {
  path: string;
  servers: string[];
  credentials: string[];
  timeout: string;
  decidedAtRunTime: boolean;
}

export interface RunPreview {
  name: string;
  planId: string | null;
  nodeCount: number;
  targets: PreviewTarget[];
  inputs: JsonObject;
  fields: PreviewField[];
  /** What scripts take from earlier nodes. */
  derived: { path: string; name: string; template: string }[];
  /** For a re-run from failure, the paths that keep their results. */
  kept: string[];
  /** The top-level nodes that keep no result. */
  toRun: string[];
  /** Nodes that an automation would not retry once they have had an effect. */
  notRepeatable: string[];
  ready: boolean;
  /** A password with no value is `password_required`; another input, `input_required`. */
  blockers: Failure[];
}

export interface PreviewDeps extends DraftDeps, NodeServices {
  kinds: Map<string, NodeKind>;
}

interface Visit {
  path: string;
  node: NodeBody;
  repeatable: boolean;
  /** Set inside a map over a tag, where `{{ item }}` names each of its servers. */
  itemTag?: string;
}

/** Subgraphs that each use the next many times multiply, so a preview stops listing here. */
const MAX_VISITS = 10_000;
const EMPTY = { planId: null, nodeCount: 0, inputs: {}, targets: [], fields: [], derived: [] };

/** Says what a request would do. It writes nothing and opens no connection. */
export async function previewOf(deps: PreviewDeps, request: RunRequest): Promise<RunPreview> {
  const draft = await draftOf(deps, request).catch((error: unknown) => {
    if (error instanceof AppError && error.code === 'invalid_workflow') return error;
    throw error;
  });
  if (draft instanceof AppError) {
    const name = 'workflowId' in request ? request.workflowId : 'Workflow';
    const blockers = [{ code: draft.code, message: draft.message }];
    return { ...EMPTY, name, kept: [], toRun: [], notRepeatable: [], ready: false, blockers };
  }

  const document = documentIn(draft.plan);
  const toRun = document.nodes.filter(
    ({ id, kind }) => kind !== 'input' && !draft.carryover?.settled.has(id),
  );
  const visits = visitGraph(draft, { ...document, nodes: toRun }, '', false)
    .take(MAX_VISITS)
    .toArray();
  const blockers = new Map(draft.inputs.problems.map(({ code, message }) => [message, { code, message }]));
  const block = ({ code, message }: Failure) => void blockers.set(message, { code, message });
  const targets: PreviewTarget[] = [];
  const notRepeatable: string[] = [];
  for (const visit of visits) {
    const { node, path, repeatable } = visit;
    if (node.kind === 'script') targets.push(await targetOf(deps, visit, block));
    if (!repeatable && (await deps.kinds.get(node.kind)?.hasOutsideEffect?.(node, deps)))
      notRepeatable.push(path);
  }
  const fields = fieldsOf(deps, draft, document);
  return {
    name: document.name,
    planId: draft.plan.id,
    nodeCount: document.nodes.length,
    targets,
    inputs: Object.fromEntries(fields.map(({ id, type, value }) => [id, type === 'password' ? MASK : value])),
    fields,
    derived: visits.flatMap(derivedIn),
    kept: draft.carryover?.kept.filter(({ whole }) => whole).map(({ path }) => path) ?? [],
    toRun: toRun.map(({ id }) => id),
    notRepeatable,
    ready: blockers.size === 0,
    blockers: [...blockers.values()],
  };
}

function* visitGraph(
  draft: Draft,
  document: WorkflowDocument,
  path: string,
  repeatable: boolean,
): Generator<Visit> {
  for (const node of document.nodes)
    yield* visitNode(draft, { path: childPath(path, node.id), node, repeatable });
}

function* visitNode(draft: Draft, { path, node, itemTag, ...around }: Visit): Generator<Visit> {
  const repeatable = around.repeatable || saysRepeatable(node);
  yield { path, node, repeatable, itemTag };
  const graph = subgraphOf(node, draft.plan);
  if (graph) yield* visitGraph(draft, graph, path, repeatable);
  const body = node.kind === 'map' && bodyOf(node);
  if (body)
    yield* visitNode(draft, { path: `${path}[*]`, node: body, repeatable, itemTag: (node as MapNode).tag });
}

async function targetOf(
  { vault }: PreviewDeps,
  visit: Visit,
  block: (blocker: Failure) => void,
): Promise<PreviewTarget> {
  const { server = '', credential, timeout = DEFAULT_TIMEOUT, ...node } = visit.node as ScriptNode;
  const tag = node.tag ?? (/^\{\{\s*item\s*\}\}$/.test(server) ? visit.itemTag : undefined);
  const decidedAtRunTime = tag === undefined && isTemplate(server);
  let servers: ServerSummary[] = [];
  try {
    if (!decidedAtRunTime)
      servers = tag === undefined ? [await vault.server(server)] : await vault.serversTagged(tag);
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    block(error);
  }
  for (const { displayName, hostKeyPinned, credential: own } of servers) {
    const subject = `The server "${displayName}"`;
    if (!hostKeyPinned) {
      block({
        code: 'host_key_unverified',
        message: `${subject} has no trusted host key. Test it in the vault.`,
      });
    }
    if (!credential && !own) {
      block({
        code: 'credential_required',
        message: `${subject} has no credential. Give it or the node one.`,
      });
    }
  }
  const credentials = credential ? [credential] : servers.flatMap((each) => each.credential ?? []);
  return {
    path: visit.path,
    servers: servers.map(({ displayName }) => displayName),
    credentials: [...new Set(credentials.map((name) => name.replace(/^default\//, '')))],
    timeout,
    decidedAtRunTime,
  };
}

function fieldsOf({ library }: PreviewDeps, { inputs }: Draft, document: WorkflowDocument): PreviewField[] {
  const reads = document.nodes.flatMap((node) =>
    library.readsOf(node).inputs.map((read) => ({ node, ...read })),
  );
  return inputsOf(document).map(({ id, type, label = id }) => {
    const missing = inputs.problems.some(({ inputId }) => inputId === id);
    const uses = type === 'password' ? reads.filter(({ name }) => name === id) : [];
    return {
      id,
      type,
      label,
      value: missing ? null : type === 'password' ? MASK : (inputs.values[id] ?? null),
      missing,
      destinations: uses.map(({ node, field }) => `${node.id}: ${field.join('.')}`),
    };
  });
}

function derivedIn({ node, path }: Visit): RunPreview['derived'] {
  if (node.kind !== 'script') return [];
  const { env, stdin = '' } = node as ScriptNode;
  return [...Object.entries(env), ['stdin', stdin] as const]
    .map(([name, value]) => ({ path, name, template: asText(value) }))
    .filter(({ template }) => isTemplate(template) && /\bnodes\b/.test(template));
}
