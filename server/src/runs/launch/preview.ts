import type { Actor } from '../../access/actor.ts';
import { authorisedDraft, type AuthorityDeps } from './authority.ts';
import type { WorkflowDocument } from '../../library/document.ts';
import type { InputDeclaration } from '../../library/node-shape.ts';
import { AppError, type Failure } from '../../platform/errors.ts';
import { asText, type Json, type JsonObject } from '../../platform/json.ts';
import { valueAt } from '../../platform/parse.ts';
import { MASK } from '../../vault/masker.ts';
import type { ServerSummary } from '../../vault/vault.ts';
import { createWalk, type Reach, type Step } from '../ahead/steps.ts';
import { NodeRecord } from '../ledger/node-record.ts';
import { DEFAULT_TIMEOUT, type NodeKind, type NodeServices } from '../node-kind.ts';
import { documentIn } from '../paths.ts';
import { targetsOf } from '../plan-tree.ts';
import type { RunRequest } from '../run-request.ts';
import { isTemplated, targetFields } from '../targets/fields.ts';
import { type Draft, nodesToRun } from './draft.ts';
import { inputsOf } from './inputs.ts';
import type { EarlierAnswer } from './kept-answers.ts';
import { secretFlowsIn } from '../../library/secret-flows.ts';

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
  /** The field that names them, unless they are the servers that the node runs on. */
  field?: string;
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
  /** What goes from earlier nodes to servers. */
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

export interface PreviewDeps extends AuthorityDeps, NodeServices {
  kinds: Map<string, NodeKind>;
}

const EACH_ITEM = /^\{\{\s*(item|server\.name)\s*\}\}$/;
const EMPTY = { planId: null, nodeCount: 0, inputs: {}, targets: [], fields: [], derived: [] };

/** Says what a request would do. It writes nothing and opens no connection. */
export async function previewOf(deps: PreviewDeps, actor: Actor, request: RunRequest): Promise<RunPreview> {
  const draft = await authorisedDraft(deps, actor, request, { isPreview: true }).catch((error: unknown) => {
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
    targets: byNode.flatMap(previewTargetsOf),
    inputs: Object.fromEntries(fields.map(({ id, type, value }) => [id, type === 'password' ? MASK : value])),
    fields,
    derived: nodes.flatMap((step) => derivedIn(deps, step)),
    kept: carryover?.kept.filter(({ whole }) => whole).map(({ path }) => path) ?? [],
    toRun: nodesToRun(draft).map(({ id }) => id),
    earlierAnswers: carryover?.answers ?? [],
    notRepeatable,
    ready: blockers.size === 0,
    blockers: [...blockers.values()],
  };
}

/** `steps` are those of one node. */
function previewTargetsOf(steps: [Step, ...Step[]]): PreviewTarget[] {
  const [{ path, node }] = steps;
  return targetsOf(node).map(({ target, field }) => {
    const reaches = steps.flatMap((step) => step.reaches.filter((reach) => reach.field === field));
    const servers = reaches.flatMap(touchedBy);
    const isEachItem = EACH_ITEM.test(target.server ?? '') && reaches.every(({ undecided }) => !undecided);
    const credentials = target.credential
      ? [target.credential]
      : servers.flatMap((each) => each.credential ?? []);
    return {
      path,
      field,
      servers: [...new Set(servers.map(({ displayName }) => displayName))],
      credentials: [...new Set(credentials.map((name) => name.replace(/^default\//, '')))],
      timeout: node.timeout ?? DEFAULT_TIMEOUT,
      decidedAtRunTime: isTemplated(target) && !isEachItem,
    };
  });
}

function touchedBy({ servers, undecided }: Reach): ServerSummary[] {
  return undecided ? [] : servers;
}

function blockersOf({ problem, reaches }: Step): Failure[] {
  const blockers: Failure[] = problem ? [problem] : [];
  for (const reach of reaches) {
    for (const { displayName, hostKeyPinned, credential } of touchedBy(reach)) {
      const block = (code: string, lack: string) =>
        blockers.push({ code, message: `The server "${displayName}" has no ${lack}` });
      if (!hostKeyPinned) block('host_key_unverified', 'trusted host key. Test it in the vault.');
      if (!reach.target.credential && !credential)
        block('credential_required', 'credential. Give it or the node one.');
    }
  }
  return blockers;
}

function fieldsOf(
  { library }: PreviewDeps,
  { inputs }: Draft,
  document: WorkflowDocument,
): Promise<PreviewField[]> {
  const flows = secretFlowsIn(library, document.nodes);
  const fields = inputsOf(document).map(async (input): Promise<PreviewField> => {
    const { id, type, label = id, description, pattern, min, max } = input;
    const problem = inputs.problems.find(({ inputId }) => inputId === id);

    return {
      id,
      type,
      label,
      description,
      pattern,
      min,
      max,
      options: await library.optionsOf(input, document.vaults),
      value: problem ? null : type === 'password' ? MASK : (inputs.values[id] ?? null),
      missing: problem !== undefined,
      problem: problem?.code === 'invalid_input' ? problem.message : undefined,
      destinations: flows.filter(({ reference }) => reference === `inputs.${id}`).map(({ field }) => field),
    };
  });
  return Promise.all(fields);
}

function derivedIn({ library }: PreviewDeps, { node, path }: Step): RunPreview['derived'] {
  if (targetsOf(node).length === 0) return [];
  // A field such as `stdin`, or an entry of one such as `env`.
  const places = library
    .readsOf(node)
    .nodes.flatMap(({ field }) => (String(field[0]) in targetFields ? [] : [field.slice(0, 2)]));
  return [...new Map(places.map((place) => [place.join(), place])).values()].map((place) => ({
    path,
    name: String(place.at(-1)),
    template: asText(valueAt(node, place) as Json),
  }));
}
