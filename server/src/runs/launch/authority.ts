// Who may start what. A launch is checked once, whole, and its nodes then ask nobody: the right to run a workflow
// needs no right to the servers, secrets or subgraphs that its author gave it.
import type { NodeServices } from '../node-kind.ts';
import type { Actor } from '../../access/actor.ts';
import { demand, demandUse, may, usableVaults, visibleVaults } from '../../access/policy.ts';
import { objectionToUsing, usesOf } from '../../access/reach.ts';
import { demandOn, demandOnRun } from '../../access/visible-rows.ts';
import type { Granted } from '../../library/plan.ts';
import { secretReferenceIn } from '../../library/templates.ts';
import { AppError, notFound } from '../../platform/errors.ts';
import { asText, canonicalJson, type JsonObject } from '../../platform/json.ts';
import type { VaultNames } from '../../vault/targets.ts';
import { documentIn } from '../paths.ts';
import type { RunRequest } from '../run-request.ts';
import { type Draft, type DraftDeps, draftOf } from './draft.ts';
import { inputsOf } from './inputs.ts';

/** What an automation gives its runs. */
export interface Presets {
  workflowId: string | null;
  inputs: JsonObject;
  prompt: string | null;
  granteeId: string | null;
}

export interface AuthorityDeps extends DraftDeps {
  access: NodeServices['access'];
  presetsOf(automationId: string): Promise<Presets>;
}

/** A person, or the trigger of the request's automation. */
export type Starter = Actor | 'trigger';

/** A preview needs only the right to see, and shows what would block a launch. */
export async function authorisedDraft(
  deps: AuthorityDeps,
  starter: Starter,
  request: RunRequest,
  { isPreview = false } = {},
): Promise<Draft> {
  const grantee = starter === 'trigger' || may(starter, isPreview ? 'observe' : 'operate') ? null : starter;
  // First, because a draft's problems would tell of a workflow that they may not see.
  if (grantee) await demandStart(deps, grantee, request, isPreview ? 'VIEW' : 'RUN');
  const draft = await draftOf(deps, request, { isPreview, grantee });
  const { automationId } = draft.origin;
  const presets =
    automationId && (grantee || draft.setting.granteeId) ? await deps.presetsOf(automationId) : null;
  if (grantee && presets) await demandOverrides(deps, grantee, request, draft, presets);
  await resolveSecrets(deps, grantee, draft, presets);
  await checkGrantees(deps, grantee, draft);
  await keepSecretsFromGrantees(deps, draft);
  return draft;
}

async function demandStart(
  { db, presetsOf }: AuthorityDeps,
  actor: Actor,
  request: RunRequest,
  access: 'VIEW' | 'RUN',
): Promise<void> {
  if ('adHoc' in request) return demand(actor, 'connect');
  if ('script' in request) {
    const { id, vault } = request.script;
    await demandOn(db, actor, access, { kind: 'script', id });
    if (visibleVaults(actor)?.includes(vault) === false) throw notFound('vault', vault);
    return demandUse(actor, vault);
  }
  let { automationId } = request;
  let workflowId = 'workflowId' in request ? request.workflowId : undefined;
  if ('rerunOf' in request) {
    await demandOnRun(db, actor, access, request.rerunOf);
    // It runs the current version, which may have been moved out of their reach since.
    const old = await db.prisma.run.findUniqueOrThrow({
      where: { id: request.rerunOf },
      select: { workflowId: true, automationId: true },
    });
    workflowId = old.workflowId ?? undefined;
    const isStillItsWork = old.automationId && (await presetsOf(old.automationId)).workflowId === workflowId;
    if (old.automationId) await demandOn(db, actor, access, { kind: 'automation', id: old.automationId });
    automationId = isStillItsWork ? (old.automationId ?? undefined) : undefined;
  }
  if (automationId) await demandOn(db, actor, access, { kind: 'automation', id: automationId });
  else if (workflowId) await demandOn(db, actor, access, { kind: 'workflow', id: workflowId });
}

/** The right to run an automation is not the right to run its workflow with other values. They may fill in its blanks. */
async function demandOverrides(
  { db }: AuthorityDeps,
  actor: Actor,
  request: RunRequest,
  draft: Draft,
  presets: Presets,
): Promise<void> {
  const given = {
    ...('inputs' in request && request.inputs),
    ...('secureInputs' in request && request.secureInputs),
  };
  const overridden = inputsOf(documentIn(draft.plan)).find(({ id, default: fallback }) => {
    const preset = presets.inputs[id] ?? fallback;
    return id in given && preset !== undefined && canonicalJson(given[id]) !== canonicalJson(preset);
  });
  const isInstructed = !draft.rerunOf && draft.trigger.input !== presets.prompt;
  if (!overridden && !isInstructed) return;
  if (!(await objectionToUsing(db, actor, [{ kind: 'workflow', id: draft.workflowId ?? '' }]))) return;
  const what = overridden ? `the input "${overridden.id}"` : 'its instruction';
  throw new AppError('forbidden', `You may run this automation as it is, but not change ${what}.`);
}

/** A secret that the workflow or its automation names is theirs to give. Any other must be the starter's to use. */
async function resolveSecrets(
  { vault, access }: AuthorityDeps,
  grantee: Actor | null,
  { plan, inputs }: Draft,
  presets: Presets | null,
): Promise<void> {
  const document = documentIn(plan);
  for (const { id, type, default: fallback } of inputsOf(document)) {
    const wanted = type === 'password' && secretReferenceIn(asText(inputs.values[id]));
    if (!wanted) continue;
    const find = (name: string, within: VaultNames) => vault.qualify('secret', name, undefined, within);
    try {
      if (!grantee && !document.vaults && !presets?.granteeId) {
        await find(wanted, null);
        continue;
      }
      const author = presets?.granteeId ? await access.actorOf(presets.granteeId) : undefined;
      let found: string | undefined;
      for (const [written, within] of [
        [presets?.inputs[id], author === undefined ? null : author ? usableVaults(author) : []],
        [fallback, document.vaults],
      ] as const) {
        const name = secretReferenceIn(asText(written));
        const meant = name && (await find(name, within).catch(() => undefined));
        if (meant && (wanted === name || wanted === meant)) found ??= meant;
      }
      // In full, since the run would look for a short name in the workflow's vaults.
      found ??= await find(wanted, grantee && usableVaults(grantee));
      inputs.values[id] = `{{ secrets.${found} }}`;
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      inputs.problems.push({ inputId: id, code: error.code, message: error.message });
    }
  }
}

/** What was saved by right of a grant stops with that grant, or its author would keep the reach by running it. */
async function checkGrantees(
  { db, access }: AuthorityDeps,
  starter: Actor | null,
  { plan, origin, setting, workflowId }: Draft,
): Promise<void> {
  const granted: Granted[] = [...(plan.granted ?? [])];
  if (origin.automationId && setting.granteeId) {
    const automation = { kind: 'automation', id: origin.automationId } as const;
    granted.push({ ...automation, granteeId: setting.granteeId, uses: await usesOf(db, [automation]) });
  }
  for (const { kind, id, granteeId, uses } of granted) {
    const author = await access.actorOf(granteeId);
    const objection = await objectionToUsing(db, author ?? { id: granteeId, name: '', role: 'MEMBER' }, uses);
    if (!objection) continue;
    if (workflowId === null && starter) throw objection;
    const who = author?.name ?? 'someone who has left';
    throw new AppError(
      'reach_lost',
      `The ${kind} "${id}" was last saved by ${who}, who may no longer use all that it needs. Someone who may must save it again.`,
    );
  }
}

/** A new author's version must not be handed the secrets in what an earlier version gave out. */
async function keepSecretsFromGrantees({ db, plans }: AuthorityDeps, draft: Draft): Promise<void> {
  const { plan, setting, carryover, rerunOf } = draft;
  if (!plan.granted) return;

  async function holdsOthersSecrets(runId: string): Promise<boolean> {
    const [source] = await db.query<{ planId: string }>(
      `SELECT plan_id AS "planId" FROM run WHERE id = $1
       AND (EXISTS (SELECT FROM run_secret WHERE run_id = $1) OR EXISTS (SELECT FROM run_loan WHERE run_id = $1))`,
      [runId],
    );
    if (!source) return false;
    const earlier = new Set((await plans.load(source.planId)).granted?.map(({ granteeId }) => granteeId));
    return (plan.granted ?? []).some(({ granteeId }) => !earlier.has(granteeId));
  }

  if (setting.previousRunId && (await holdsOthersSecrets(setting.previousRunId)))
    draft.setting = { ...setting, previousRunId: undefined };
  if (carryover && rerunOf && (await holdsOthersSecrets(rerunOf))) {
    throw new AppError(
      'results_not_kept',
      "That run's results may hold secrets, and someone with less reach has edited the workflow since. Re-run it from the start.",
    );
  }
}
