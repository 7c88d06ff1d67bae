// Turns what someone asked for into a definition that can be stored, or says what is wrong with it. It writes nothing.
import { randomBytes } from 'node:crypto';
import type { WorkflowDocument } from '../library/document.ts';
import { checkTriggerExpression } from '../library/templates.ts';
import type { Store } from '../platform/database.ts';
import { AppError, messageOf, notFound } from '../platform/errors.ts';
import { canonicalJson, parseJson } from '../platform/json.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Resource } from '../platform/usage.ts';
import { agentWorkflow } from './agent-workflow.ts';
import { readAutomation } from './automation-rows.ts';
import {
  type AutomationInput,
  automationInputSchema,
  DEFAULT_DEFINITION,
  type Definition,
  revised,
} from './definition.ts';
import { type Deps, timeNow } from './deps.ts';
import { inputProblems } from './input-fit.ts';
import type { Automation } from './progress.ts';
import { firstTick, tickAfter } from './schedule.ts';
import { shortened } from './text.ts';
import { intakeOf, isScheduled, type Trigger } from './trigger.ts';
import { usesOf } from './uses.ts';
import { SYSTEM_ACTOR, type Actor } from '../access/actor.ts';
import { demandOn } from '../access/visible-rows.ts';
import { templateOfSplit } from './screening.ts';
import { serverFitter } from '../library/input-values.ts';
import { currentVersions } from '../library/versions.ts';

export interface CheckedAutomation {
  id: string;
  /** Undefined leaves it where it is. */
  folder: string | null | undefined;
  definition: Definition;
  uses: Resource[];
  /** The workflow to make, when there was only a prompt. */
  newWorkflow?: WorkflowDocument;
}

export interface CheckOptions {
  /** Workflows that will be saved before the automation, in the same transaction. */
  unsaved?: WorkflowDocument[];
  /** That transaction, if it has begun. */
  store?: Store;
}

const refusal = (message: string) => new AppError('invalid_input', message);

export async function checkNew(
  deps: Deps,
  actor: Actor,
  asked: unknown,
  options: CheckOptions = {},
): Promise<CheckedAutomation> {
  const { store = deps.db, unsaved = [] } = options;
  const input = parseOrRefuse(automationInputSchema, asked);
  const { workflowId, prompt, agentId } = input;
  if (workflowId && agentId)
    throw refusal('Give a workflowId or an agentId, not both: a workflow names its agents.');
  const isHeartbeat = !workflowId && !prompt;
  if (isHeartbeat && !(input.trigger?.webhook && input.expectSuccessWithin))
    throw refusal(
      'Give a workflowId, or a prompt for an agent. Only a heartbeat monitor, which is a webhook with expectSuccessWithin, needs neither.',
    );

  await demandNamed(store, actor, input, unsaved);
  const existing = workflowId && (await documentOf(store, { workflowId, ...input }, unsaved));
  const title = input.title ?? (existing ? existing.name : titleFrom(input));
  const id = input.id ?? idFrom(title);
  if (await store.prisma.automation.count({ where: { id } })) throw alreadyExists('automation', id);
  const document =
    existing ||
    (prompt
      ? await promptWorkflow(
          deps,
          store,
          { id, name: title, folder: input.folder || undefined },
          prompt,
          agentId,
        )
      : undefined);

  const now = await timeNow(store, deps.clock);
  const definition = revised({ ...DEFAULT_DEFINITION, title, workflowId: document?.id ?? null }, input, now);
  await checkWorkspace(store, id, input.workspace);
  if (document) await checkInputs(store, definition, document);
  else checkHeartbeat(definition, input);
  checkTrigger(definition, firstTick(definition.trigger, now));
  if (definition.stopAt && Date.parse(definition.stopAt) <= +now)
    throw refusal('stopAt: That time has passed.');
  return {
    id,
    folder: input.folder === undefined ? document?.folder : input.folder,
    definition,
    uses: await usesOf(deps, store, actor, id, definition),
    newWorkflow: existing ? undefined : document,
  };
}

export async function checkRevision(
  deps: Deps,
  actor: Actor,
  current: Automation,
  asked: unknown,
  db: Store = deps.db,
): Promise<CheckedAutomation> {
  const { clock } = deps;
  const input = parseOrRefuse(automationInputSchema, asked);
  if (input.id && input.id !== current.id) throw refusal("id: An automation's id cannot change.");
  const now = await timeNow(db, clock);
  const definition = revised(current.definition, input, now);
  await demandNamed(db, actor, input, []);
  await checkWorkspace(db, current.id, input.workspace);
  const { workflowId } = definition;
  if (workflowId === null) checkHeartbeat(definition, input);
  else await checkFit(db, { ...definition, workflowId }, input);
  // A time that has passed may stay, so that the rest can be edited.
  if (canonicalJson(definition.trigger) !== canonicalJson(current.definition.trigger))
    checkTrigger(definition, tickAfter(definition.trigger, now));
  return {
    id: current.id,
    folder: input.folder,
    definition,
    uses: await usesOf(
      deps,
      db,
      changesWork(current.definition, definition) ? actor : SYSTEM_ACTOR,
      current.id,
      definition,
    ),
  };
}

/** A new title leaves what it does, and so whom it runs as, as it was. */
export function changesWork(before: Definition, after: Definition): boolean {
  return canonicalJson({ ...before, title: '' }) !== canonicalJson({ ...after, title: '' });
}

/** Before anything is read of what the input names, so that no later refusal tells of something hidden. */
async function demandNamed(
  store: Store,
  actor: Actor,
  { workflowId, agentId, workspace }: AutomationInput,
  unsaved: WorkflowDocument[],
): Promise<void> {
  const named = {
    workflow: unsaved.some(({ id }) => id === workflowId) ? null : workflowId,
    agent: agentId,
    automation: workspace,
  };
  for (const kind of ['workflow', 'agent', 'automation'] as const)
    if (named[kind]) await demandOn(store, actor, 'VIEW', { kind, id: named[kind] });
}

async function checkFit(
  store: Store,
  definition: Definition & { workflowId: string },
  input: AutomationInput,
): Promise<void> {
  // A script may send again all that it created the automation with.
  if (input.agentId && !asksAgent(await documentOf(store, definition, []), input.agentId))
    throw refusal(`agentId: Change the agent in the workflow "${definition.workflowId}".`);
  // A workflow that has broken since must not stand in the way of a new title or folder.
  if (['workflowId', 'workflowVersion', 'inputs', 'trigger'].some((field) => field in input))
    await checkInputs(store, definition, await documentOf(store, definition, []));
}

/** It refuses what would be ignored, since whoever gave it expects an effect. */
function checkHeartbeat(definition: Definition, { agentId }: AutomationInput): void {
  const { trigger, expectSuccessWithin, prompt, inputs, workflowVersion } = definition;
  if (trigger.kind !== 'WEBHOOK' || !expectSuccessWithin)
    throw refusal(
      'A heartbeat monitor needs its webhook and expectSuccessWithin. Give it a workflowId to do without them.',
    );
  const { dedupeKey, splitBy, resolveWhen } = trigger;
  if (dedupeKey || splitBy || resolveWhen)
    throw refusal('trigger.webhook: A heartbeat monitor has no keys. Make one monitor for each job.');
  if (prompt || agentId || workflowVersion || Object.keys(inputs).length > 0)
    throw refusal(
      'A heartbeat monitor runs nothing, so it takes no prompt, agent, inputs or version. Give it a workflowId.',
    );
}

export function alreadyExists(kind: string, id: string): AppError {
  return new AppError('already_exists', `The ${kind} "${id}" exists already. Choose another id.`);
}

function titleFrom({ prompt, id }: AutomationInput): string {
  return prompt ? shortened(prompt.split(/\r?\n/)[0] ?? '', 80) : (id ?? 'Heartbeat');
}

function idFrom(title: string): string {
  const words = title
    .normalize('NFKD')
    .toLowerCase()
    .replaceAll(/\p{M}/gu, '')
    .match(/[a-z\d]+/g) ?? ['automation'];
  return `${words.slice(0, 4).join('-').slice(0, 60)}-${randomBytes(4).toString('hex')}`;
}

async function documentOf(
  store: Store,
  { workflowId, workflowVersion }: { workflowId: string; workflowVersion?: number | null },
  unsaved: WorkflowDocument[],
): Promise<WorkflowDocument> {
  const pending = workflowVersion ? undefined : unsaved.find(({ id }) => id === workflowId);
  if (pending) return pending;
  const current = await currentVersions(store).workflow(workflowId);
  if (!current) throw notFound('workflow', workflowId);
  const found = workflowVersion
    ? await store.prisma.workflowVersion.findFirst({ where: { workflowId, version: workflowVersion } })
    : current;
  if (!found) throw notFound(`version ${workflowVersion} of the workflow`, workflowId);
  return parseJson<WorkflowDocument>(found.graph);
}

async function promptWorkflow(
  { agents }: Deps,
  store: Store,
  head: Pick<WorkflowDocument, 'id' | 'name' | 'folder'>,
  prompt: string,
  agent = 'default',
): Promise<WorkflowDocument> {
  await agents.get(store, agent);
  if (await store.prisma.workflow.count({ where: { id: head.id } })) throw alreadyExists('workflow', head.id);
  return agentWorkflow(head, prompt, [{ id: 'agent', agent, after: [] }]);
}

function asksAgent({ nodes }: WorkflowDocument, agentId: string): boolean {
  return nodes.some((node) => 'agent' in node && node.agent === agentId);
}

/** An automation that borrows a workspace has none to lend: its borrower would see an empty one. */
async function checkWorkspace(store: Store, id: string, lender: string | null | undefined): Promise<void> {
  if (!lender || lender === id) return;
  const owner = (await readAutomation(store, lender)).definition.workspace ?? lender;
  if (owner !== lender)
    throw refusal(`workspace: "${lender}" uses the workspace of "${owner}". Name that one.`);
}

async function checkInputs(store: Store, definition: Definition, document: WorkflowDocument): Promise<void> {
  const problems = await inputProblems(serverFitter(store, document.vaults), definition, document);
  if (problems[0]) throw new AppError(problems[0].code, problems.map(({ message }) => message).join('\n'));
}

function checkTrigger({ trigger }: Definition, nextTick: Date | null): void {
  if (isScheduled(trigger) && !nextTick)
    throw refusal(`trigger.${trigger.kind.toLowerCase()}: That time has passed.`);
  const problem = triggerProblem(trigger);
  if (problem) throw refusal(`${problem.path.join('.')}: ${problem.message}`);
}

/** What is wrong with its expressions, if anything. */
export function triggerProblem(trigger: Trigger): { path: string[]; message: string } | undefined {
  const at = (field: string, message: string) => ({
    path: ['trigger', trigger.kind.toLowerCase(), field],
    message,
  });
  const { splitBy, resolveWhen, when, dedupeKey, maxParallel = 1 } = intakeOf(trigger) ?? {};
  if (!dedupeKey && (resolveWhen || maxParallel > 1))
    return at(
      'dedupeKey',
      `${resolveWhen ? 'resolveWhen' : 'maxParallel'} goes by keys, so give one, such as "{{ trigger.payload.fingerprint }}".`,
    );
  const expressions = [
    ['splitBy', 'template', splitBy && templateOfSplit(splitBy)],
    ['resolveWhen', 'condition', resolveWhen],
    ['when', 'condition', when],
    ['dedupeKey', 'template', dedupeKey],
  ] as const;
  for (const [field, type, source] of expressions) {
    try {
      if (source) checkTriggerExpression(type, source);
    } catch (error) {
      return at(field, messageOf(error));
    }
  }
  return undefined;
}
