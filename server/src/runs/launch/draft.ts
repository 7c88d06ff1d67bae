import type { Actors } from '../../access/actors.ts';
import { usableVaults } from '../../access/policy.ts';
import type { Actor } from '../../access/actor.ts';
import type { WorkflowDocument, WorkflowNode } from '../../library/document.ts';
import { serverFitter } from '../../library/input-values.ts';
import type { Plan } from '../../library/plan.ts';
import { secretReferenceIn } from '../../library/templates.ts';
import { AppError, notFound } from '../../platform/errors.ts';
import { asText, type JsonObject, parseJson } from '../../platform/json.ts';
import { ENV_NAME } from '../../ssh/program.ts';
import { MASK } from '../../vault/masker.ts';
import type { CoverageDeps } from '../ahead/coverage.ts';
import { hasEnded } from '../ledger/events.ts';
import { loadRecords } from '../ledger/records.ts';
import type { ScriptNode } from '../nodes/script.ts';
import { documentIn } from '../paths.ts';
import type { Plans } from '../plans.ts';
import type {
  RerunRequest,
  RunOrigin,
  RunRequest,
  RunSetting,
  RunTrigger,
  OneOffRequest,
  Supplied,
  WorkflowRequest,
} from '../run-request.ts';
import { starterOf } from '../run-request.ts';
import { draftAdHoc } from './ad-hoc.ts';
import { forgetErasedOutputs } from './erased-outputs.ts';
import { inputsOf, type ResolvedInputs, resolveInputs } from './inputs.ts';
import { type CarryoverWithAnswers, carryoverWithAnswers } from './kept-answers.ts';

export interface DraftDeps extends CoverageDeps {
  access: Pick<Actors, 'actorOf'>;
  plans: Plans;
}

/** What a request would run, with whatever is wrong with its inputs. Previews show one, and launches insert one. */
export interface Draft {
  origin: RunOrigin;
  plan: Plan;
  workflowId: string | null;
  scriptId: string | null;
  rerunOf?: string;
  inputs: ResolvedInputs;
  trigger: RunTrigger;
  setting: RunSetting;
  carryover?: CarryoverWithAnswers;
}

export interface DraftOptions {
  /** A preview is sent stand-ins for the passwords that were typed, so they are not compared. */
  isPreview: boolean;
  /** The starter, if they reach only what is granted. */
  grantee: Actor | null;
}

/** Asks nobody's rights: go through `authorisedDraft`. */
export function draftOf(deps: DraftDeps, request: RunRequest, options: DraftOptions): Promise<Draft> {
  if ('rerunOf' in request) return draftRerun(deps, request, options);
  if ('adHoc' in request) return draftAdHoc(deps, request, options);
  return 'script' in request ? draftScript(deps, request, options) : draftWorkflow(deps, request);
}

/** A one-off is its starter's own work, so it reaches only as far as they do. */
function planOneOff(
  { library }: DraftDeps,
  document: WorkflowDocument,
  { grantee }: DraftOptions,
): Promise<Plan> {
  const vaults = grantee ? usableVaults(grantee)?.slice() : document.vaults;
  return library.planUnsaved({ ...document, vaults }, grantee?.id ?? null);
}

async function draftWorkflow({ db, library }: DraftDeps, request: WorkflowRequest): Promise<Draft> {
  const plan = await library.plan(request.workflowId, request.version);
  const document = documentIn(plan);
  const {
    kind = request.source.toLowerCase(),
    input = null,
    prompt = input,
    payload = null,
    ...fromSender
  } = request.trigger ?? {};
  return {
    origin: request,
    plan,
    workflowId: document.id,
    scriptId: null,
    inputs: await resolveInputs(document, suppliedBy(request, document), {
      references: true,
      fitServer: serverFitter(db, document.vaults),
    }),
    trigger: { kind, input, prompt, payload, ...fromSender },
    setting: request.setting ?? {},
  };
}

/** A one-off script run is a one-node workflow. Its `env` travels as the trigger's payload, so it stays data. */
async function draftScript(deps: DraftDeps, request: OneOffRequest, options: DraftOptions): Promise<Draft> {
  const { db, vault } = deps;
  const { id, env = {} } = request.script;
  const prefix = `${request.script.vault}/`;
  const inVault = (name: string) => (name.startsWith(prefix) ? name : prefix + name);
  if (!(await db.prisma.script.findUnique({ where: { id }, select: { id: true } })))
    throw notFound('script', id);
  const templates = Object.entries(env).map(([name, value]) => {
    if (!ENV_NAME.test(name)) {
      throw new AppError(
        'invalid_input',
        `"${name}" cannot name an environment variable. Use letters, digits and _.`,
      );
    }
    return [
      name,
      secretReferenceIn(asText(value)) ? asText(value) : `{{ trigger.payload["${name}"] }}`,
    ] as const;
  });
  const node: ScriptNode & { id: string } = {
    id: 'script',
    kind: 'script',
    script: id,
    server: await vault.qualify('server', inVault(request.script.server)),
    credential: await vault.qualify('credential', inVault(request.script.credential)),
    env: Object.fromEntries(templates),
    sudo: false,
    expectDisconnect: false,
  };
  return {
    origin: request,
    plan: await planOneOff(deps, { id, name: id, nodes: [node], edges: [] }, options),
    workflowId: null,
    scriptId: id,
    inputs: { values: {}, typed: {}, problems: [] },
    trigger: { kind: request.source.toLowerCase(), input: null, prompt: null, payload: env },
    setting: {},
  };
}

async function draftRerun(deps: DraftDeps, request: RerunRequest, options: DraftOptions): Promise<Draft> {
  const { db, library, plans } = deps;
  const old = await db.prisma.run.findUnique({
    where: { id: request.rerunOf },
    omit: { output: true, response: true },
  });
  if (!old) throw notFound('run', request.rerunOf);
  if (request.fromFailure && !hasEnded(old.status)) {
    throw new AppError('run_not_finished', 'That run is still going. Wait for it to end, or cancel it.');
  }
  const oldPlan = await plans.load(old.planId);
  const plan = request.keepVersions
    ? oldPlan
    : await (old.workflowId ? library.plan(old.workflowId) : planOneOff(deps, documentIn(oldPlan), options));
  const document = documentIn(plan);
  const oldInputs = parseJson<JsonObject>(old.inputs);
  const inputs = await inputsForRerun(
    deps,
    documentIn(oldPlan),
    oldInputs,
    document,
    suppliedBy(request, document),
  );
  const trigger = parseJson<RunTrigger>(old.trigger);
  const setting = parseJson<RunSetting>(old.setting);

  let carryover: CarryoverWithAnswers | undefined;
  if (request.fromFailure) {
    for (const { code, inputId } of inputs.problems)
      if (code === 'password_required') inputs.values[inputId] = MASK;
    const { root } = await loadRecords(db, old.id);
    // A retry still has its passwords, and must not repeat a node that nobody has seen a preview of.
    if (!request.keepVersions) await forgetErasedOutputs(deps, oldPlan, root);
    const question = {
      before: { runId: old.id, plan: oldPlan, inputs: oldInputs, root },
      after: { plan, inputs: inputs.values },
      keepTolerated: request.keepVersions === true,
      readsOf: library.readsOf,
    };
    const starterId = starterOf(request, setting);
    carryover = await carryoverWithAnswers(deps, question, {
      trigger,
      typed: options.isPreview ? {} : inputs.typed,
      starterId,
      isForAnother: plans.needsOf(plan).startedBy && starterId !== starterOf(old, setting),
    });
    const stillRead = nodesToRun({ plan, carryover }).flatMap((node) => library.readsOf(node).inputs);
    const isNeeded = (inputId: string) => stillRead.some(({ name }) => name === inputId);
    inputs.problems = inputs.problems.filter(
      ({ code, inputId }) => code !== 'password_required' || isNeeded(inputId),
    );
  }
  return {
    origin: {
      ...request,
      // A retry goes on with the first attempt's work, which a later edit does not change.
      ownerId: request.keepVersions ? old.ownerId : request.ownerId,
      automationId: request.automationId ?? old.automationId ?? undefined,
    },
    plan,
    workflowId: old.workflowId,
    scriptId: old.scriptId,
    rerunOf: old.id,
    inputs,
    trigger,
    setting: {
      repeatsOccurrenceId: old.occurrenceId ?? undefined,
      ...setting,
    },
    carryover,
  };
}

/** The top-level nodes that keep no result. */
export function nodesToRun({ plan, carryover }: Pick<Draft, 'plan' | 'carryover'>): WorkflowNode[] {
  const isFinished = (id: string) =>
    hasEnded(carryover?.finished.children?.get(id)?.state.status ?? 'PENDING');
  return documentIn(plan).nodes.filter(({ id, kind }) => kind !== 'input' && !isFinished(id));
}

/** A password that was typed is asked for again, and not quietly replaced by its default. */
function inputsForRerun(
  { db }: DraftDeps,
  oldDocument: WorkflowDocument,
  oldValues: JsonObject,
  document: WorkflowDocument,
  overrides: JsonObject,
): Promise<ResolvedInputs> {
  const wasTyped = new Set(
    inputsOf(oldDocument).flatMap(({ id, type }) =>
      type === 'password' && oldValues[id] === MASK ? [id] : [],
    ),
  );
  const reused = inputsOf(document).flatMap(({ id }) =>
    oldValues[id] === undefined || wasTyped.has(id) ? [] : [[id, oldValues[id]] as const],
  );
  const nodes = document.nodes.map((node) =>
    wasTyped.has(node.id) ? { ...node, default: undefined } : node,
  );
  return resolveInputs(
    { ...document, nodes },
    { ...Object.fromEntries(reused), ...overrides },
    { references: true, fitServer: serverFitter(db, document.vaults) },
  );
}

/** Whatever the layers above have done, no password is taken from a model. */
function suppliedBy(
  { source, inputs = {}, secureInputs }: RunOrigin & Supplied,
  document: WorkflowDocument,
): JsonObject {
  const supplied = { ...inputs };
  if (source === 'COPILOT')
    for (const { id, type } of inputsOf(document)) if (type === 'password') delete supplied[id];
  return { ...supplied, ...secureInputs };
}
