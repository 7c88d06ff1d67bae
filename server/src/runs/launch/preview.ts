import type { WorkflowDocument } from '../../library/document.ts';
import type { InputDeclaration } from '../../library/node-shape.ts';
import { isTemplate } from '../../library/templates.ts';
import { AppError, type Failure } from '../../platform/errors.ts';
import { asText, type Json, type JsonObject } from '../../platform/json.ts';
import { MASK } from '../../vault/masker.ts';
import type { ServerSummary } from '../../vault/vault.ts';
import { createWalk, type Step } from '../ahead/steps.ts';
import { NodeRecord } from '../ledger/node-record.ts';
import { DEFAULT_TIMEOUT, type NodeKind, type NodeServices } from '../node-kind.ts';
import type { ScriptNode } from '../nodes/script.ts';
import { documentIn } from '../paths.ts';
import type { RunRequest } from '../run-request.ts';
import { type Draft, type DraftDeps, draftOf, nodesToRun } from './draft.ts';
import { inputsOf } from './inputs.ts';
import type { EarlierAnswer } from './kept-answers.ts';

export interface PreviewField extends Pick<
  InputDeclaration,
  'type' | 'description' | 'pattern' | 'min' | 'max'
> {
  id: string;
  label: string;
  /** The only values that it takes, if it is so confined. */
  options: string[] | null;
  /** `*****` for a password that has a value; null when there is no value. */
  value: Json;
  missing: boolean;
  /** Why the value that it was given is refused. */
  problem?: string;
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
  earlierAnswers: EarlierAnswer[];
  /** Nodes that an automation would not retry once they have had an effect. */
  notRepeatable: string[];
  ready: boolean;
  /** A password with no value is `password_required`; another input, `input_required`. */
  blockers: Failure[];
}

export interface PreviewDeps extends DraftDeps, NodeServices {
  kinds: Map<string, NodeKind>;
}

const EMPTY = { planId: null, nodeCount: 0, inputs: {}, targets: [], fields: [], derived: [] };

/** Says what a request would do. It writes nothing and opens no connection. */
export async function previewOf(deps: PreviewDeps, request: RunRequest): Promise<RunPreview> {
  const draft = await draftOf(deps, request, { isPreview: true }).catch((error: unknown) => {
    if (error instanceof AppError && error.code === 'invalid_workflow') return error;
    throw error;
  });
  if (draft instanceof AppError) {
    const name = 'workflowId' in request ? request.workflowId : 'Workflow';
    const blockers = [{ code: draft.code, message: draft.message }];
    return {
      ...EMPTY,
      name,
      kept: [],
      toRun: [],
      earlierAnswers: [],
      notRepeatable: [],
      ready: false,
      blockers,
    };
  }

  const document = documentIn(draft.plan);
  const { plan, trigger, carryover } = draft;
  const root = carryover?.finished ?? new NodeRecord();
  const steps = await createWalk(deps.vault)({ plan, inputs: draft.inputs.values, trigger, root });
  // A node inside a map has a step for each item, and is listed once.
  const byNode = [...Map.groupBy(steps, ({ path }) => path).values()] as [Step, ...Step[]][];
  const nodes = byNode.map(([first]) => first);
  const problems = [...draft.inputs.problems, ...steps.flatMap(blockersOf)];
  const blockers = new Map(problems.map(({ code, message }) => [message, { code, message }]));
  const notRepeatable: string[] = [];
  for (const { node, path, repeatable } of nodes) {
    if (!repeatable && (await deps.kinds.get(node.kind)?.hasOutsideEffect?.(node, deps)))
      notRepeatable.push(path);
  }
  const fields = await fieldsOf(deps, draft, document);
  return {
    name: document.name,
    planId: draft.plan.id,
    nodeCount: document.nodes.length,
    targets: byNode.filter(([{ node }]) => node.kind === 'script').map(targetOf),
    inputs: Object.fromEntries(fields.map(({ id, type, value }) => [id, type === 'password' ? MASK : value])),
    fields,
    derived: nodes.flatMap(derivedIn),
    kept: carryover?.kept.filter(({ whole }) => whole).map(({ path }) => path) ?? [],
    toRun: nodesToRun(draft).map(({ id }) => id),
    earlierAnswers: carryover?.answers ?? [],
    notRepeatable,
    ready: blockers.size === 0,
    blockers: [...blockers.values()],
  };
}

function targetOf(steps: [Step, ...Step[]]): PreviewTarget {
  const [{ path, node }] = steps;
  const { server = '', credential, timeout = DEFAULT_TIMEOUT } = node as ScriptNode;
  const servers = steps.flatMap(touchedBy);
  const isEachItem = /^\{\{\s*item\s*\}\}$/.test(server) && steps.every(({ undecided }) => !undecided);
  const credentials = credential ? [credential] : servers.flatMap((each) => each.credential ?? []);
  return {
    path,
    servers: [...new Set(servers.map(({ displayName }) => displayName))],
    credentials: [...new Set(credentials.map((name) => name.replace(/^default\//, '')))],
    timeout,
    decidedAtRunTime: isTemplate(server) && !isEachItem,
  };
}

function touchedBy({ servers, undecided }: Step): ServerSummary[] {
  return undecided ? [] : servers;
}

function blockersOf(step: Step): Failure[] {
  const { credential } = step.node as ScriptNode;
  const blockers: Failure[] = step.problem ? [step.problem] : [];
  for (const { displayName, hostKeyPinned, credential: own } of touchedBy(step)) {
    const block = (code: string, lack: string) =>
      blockers.push({ code, message: `The server "${displayName}" has no ${lack}` });
    if (!hostKeyPinned) block('host_key_unverified', 'trusted host key. Test it in the vault.');
    if (!credential && !own) block('credential_required', 'credential. Give it or the node one.');
  }
  return blockers;
}

function fieldsOf(
  { library }: PreviewDeps,
  { inputs }: Draft,
  document: WorkflowDocument,
): Promise<PreviewField[]> {
  const reads = document.nodes.flatMap((node) =>
    library.readsOf(node).inputs.map((read) => ({ node, ...read })),
  );
  const fields = inputsOf(document).map(async (input): Promise<PreviewField> => {
    const { id, type, label = id, description, pattern, min, max } = input;
    const problem = inputs.problems.find(({ inputId }) => inputId === id);
    const uses = type === 'password' ? reads.filter(({ name }) => name === id) : [];
    return {
      id,
      type,
      label,
      description,
      pattern,
      min,
      max,
      options: await library.optionsOf(input),
      value: problem ? null : type === 'password' ? MASK : (inputs.values[id] ?? null),
      missing: problem !== undefined,
      problem: problem?.code === 'invalid_input' ? problem.message : undefined,
      destinations: uses.map(({ node, field }) => `${node.id}: ${field.join('.')}`),
    };
  });
  return Promise.all(fields);
}

function derivedIn({ node, path }: Step): RunPreview['derived'] {
  if (node.kind !== 'script') return [];
  const { env, stdin = '' } = node as ScriptNode;
  return [...Object.entries(env), ['stdin', stdin] as const]
    .map(([name, value]) => ({ path, name, template: asText(value) }))
    .filter(({ template }) => isTemplate(template) && /\bnodes\b/.test(template));
}
