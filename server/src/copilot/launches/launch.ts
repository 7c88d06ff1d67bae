import { v7 as uuid } from 'uuid';
import { AppError } from '../../platform/errors.ts';
import { canonicalJson, type JsonObject } from '../../platform/json.ts';
import type {
  AdHocRequest,
  RerunRequest,
  RunRequest,
  OneOffRequest,
  WorkflowRequest,
} from '../../runs/run-request.ts';
import { launchDeed, type PreparedRun } from '../../runs/launch/launcher.ts';
import type { RunPreview } from '../../runs/launch/preview.ts';
import type { CopilotDeps } from '../deps.ts';
import { requireQuota, spendQuota } from '../quotas.ts';
import type { ThreadChange } from '../thread-change.ts';
import { withdrawIntent } from './intent-endings.ts';
import { refreshFixes, requireOpenFailure } from './open-failure.ts';
import { audit } from '../../access/audit.ts';
import type { Actor } from '../../access/actor.ts';

const INTENT_LIFETIME_MS = 5 * 60_000;

export type RunTarget =
  | Pick<WorkflowRequest, 'workflowId' | 'inputs'>
  | Pick<OneOffRequest, 'script'>
  | Pick<AdHocRequest, 'adHoc'>
  | Pick<RerunRequest, 'rerunOf' | 'inputs' | 'fromFailure'>;

/** A request to start a run from a thread. Intents store one, so it never holds a password. */
export interface Launch {
  ownerId: string;
  threadId: string;
  target: RunTarget;
  /** Asked for by "Apply and re-run". */
  triesFix: boolean;
  /** The copilot goes on with its output, however it ends. */
  hearsResult?: boolean;
}

interface CheckedLaunch {
  actor: Actor;
  launch: Launch;
  preview: RunPreview;
  rerunKey: string | null;
  /** Null when a password is missing. */
  run: PreparedRun | null;
}

export type LaunchOutcome =
  | { status: 'started' | 'already_started'; runId: string }
  | { status: 'needs_password'; intentId: string };

/** What the secure form can put right. Any other blocker refuses the launch. */
const ASKABLE = new Set(['password_required', 'input_required']);

/** With the source COPILOT, the engine drops any password that is still in `inputs`. */
export function requestOf({ ownerId, threadId, target }: Omit<Launch, 'triesFix'>): RunRequest {
  return { ...target, ownerId, threadId, source: 'COPILOT' };
}

/** Writes nothing. `secureInputs` are what the secure form posted. */
export async function checkLaunch(
  { db, runs, keyring }: CopilotDeps,
  actor: Actor,
  launch: Launch,
  secureInputs?: JsonObject,
): Promise<CheckedLaunch> {
  const { ownerId, target } = launch;
  if (launch.triesFix && 'rerunOf' in target) await requireOpenFailure(db, target.rerunOf);
  const request = { ...requestOf(launch), secureInputs };
  const preview = await runs.preview(actor, request);
  const canAsk = !secureInputs && preview.blockers.some(({ code }) => code === 'password_required');
  const blockers = preview.blockers.filter(({ code }) => !(canAsk && ASKABLE.has(code)));
  if (blockers[0]) throw new AppError(blockers[0].code, blockers.map(({ message }) => message).join('\n'));

  // The preview's inputs are the effective ones, with every password as the same mask.
  const sameness = 'rerunOf' in target && [
    target.rerunOf,
    preview.planId,
    preview.inputs,
    !!target.fromFailure,
  ];
  return {
    actor,
    launch,
    preview,
    rerunKey: sameness ? keyring.digest(canonicalJson([ownerId, sameness])) : null,
    run: canAsk ? null : await runs.prepare(actor, request),
  };
}

/** The one way in which a thread starts a run: with its quota, its card and its record in the same transaction. */
export async function commitLaunch(
  deps: CopilotDeps,
  change: ThreadChange,
  checked: CheckedLaunch,
): Promise<LaunchOutcome> {
  const { launch, rerunKey, run } = checked;
  const { tx, thread } = change;
  if (thread.mode !== 'EXECUTION') {
    throw new AppError('tool_not_allowed', 'Only a thread in Execution mode can start a run.');
  }
  const record = run && {
    runId: run.id,
    threadId: thread.id,
    rerunKey,
    triesFix: launch.triesFix,
    hearsResult: launch.hearsResult,
  };
  // The unique key settles a race between two threads: the second insert waits for the first, then does nothing.
  if (record) await tx.prisma.threadLaunch.createMany({ data: record, skipDuplicates: true });
  const first = rerunKey === null ? null : await tx.prisma.threadLaunch.findUnique({ where: { rerunKey } });
  if (first && first.runId !== run?.id) {
    await change.show({ kind: 'RUN', subjectId: first.runId });
    return { status: 'already_started', runId: first.runId };
  }
  if (!run) return { status: 'needs_password', intentId: await openIntent(deps, change, checked) };

  await spendQuota(deps, tx, launch.ownerId, 'launches');
  await deps.runs.insertRerun(tx, run);
  const deed = launchDeed(run);
  await audit(tx, checked.actor, {
    ...deed,
    detail: [deed.detail, `through the copilot in thread ${thread.id}`].flat(),
  });
  await change.show({ kind: 'RUN', subjectId: run.id });
  await refreshFixes(change);
  return { status: 'started', runId: run.id };
}

async function openIntent(deps: CopilotDeps, change: ThreadChange, checked: CheckedLaunch): Promise<string> {
  const { tx, thread } = change;
  // Nobody should type a password for a run that the quota is going to refuse.
  await requireQuota(tx, thread.updatedAt, thread.ownerId, 'launches');
  await withdrawIntent(change, 'replaced');
  const { id } = await tx.prisma.runIntent.create({
    data: {
      id: uuid(),
      threadId: thread.id,
      launch: JSON.stringify(checked.launch),
      form: JSON.stringify(checked.preview),
      expiresAt: new Date(deps.clock.now().getTime() + INTENT_LIFETIME_MS),
    },
  });
  const startAfter = INTENT_LIFETIME_MS / 1000;
  await deps.queue.add(tx, [{ data: { task: 'intentExpired', id }, startAfter }]);
  return id;
}
