// How an occurrence begins and ends, whatever fired it.
import { v7 as uuid } from 'uuid';
import type { Failure } from '../platform/errors.ts';
import type { Occurrence } from '../platform/generated/prisma/client.ts';
import { type JsonObject, parseJson } from '../platform/json.ts';
import type { PreparedRun } from '../runs/launch/launcher.ts';
import type { WorkflowRequest } from '../runs/run-request.ts';
import type { Standing } from '../runs/words.ts';
import { cadenceOf } from './trigger.ts';
import type { Changes } from './changes.ts';
import { workflowOf, workspaceIdOf } from './definition.ts';
import { withEnding } from './health/endings.ts';
import type { NoticeRequest } from './notices/requests.ts';
import { requestedNotices } from './notices/rules.ts';
import type { Firing, ServerResults } from './occurrence-rows.ts';
import type { Automation } from './progress.ts';
import type { DueTicks } from './schedule.ts';
import { newSlot, type Slot } from './slots.ts';

/** A run that is ready to insert, or the reason why there is none. */
export type RunOrFailure = PreparedRun | Failure;

export interface Ending {
  status: 'SUCCEEDED' | 'FAILED' | 'CANCELLED';
  error?: Failure;
  failedPath?: string | null;
  /** The servers on which its last run failed, and those on which all went well. */
  servers?: ServerResults;
  tolerated?: Pick<Standing, 'toleratedFailures' | 'toleratedOutOf'>;
  /** What its output asks people to be told. */
  requests?: NoticeRequest[];
  /** The notify tool ran during the occurrence. */
  hasSpoken?: boolean;
}

/** The question of an occurrence's turn: one line naming the trigger, then the instruction. */
export function promptOf({ cause, instruction }: Pick<Occurrence, 'cause' | 'instruction'>): string {
  return instruction ? `[${cause}]\n${instruction}` : `[${cause}]`;
}

export function firingOfTicks({ definition }: Automation, { dueAt, missed }: DueTicks): Firing {
  const late = missed === 0 ? '' : `, after ${missed} missed ${missed === 1 ? 'tick' : 'ticks'}`;
  const cause = `Schedule: ${cadenceOf(definition.trigger)}, due ${dueAt.toISOString()}${late}`;
  return { id: uuid(), source: 'SCHEDULE', cause, dueAt, missedTicks: missed };
}

/** What Run now adds to a firing. */
interface ByHand {
  inputs?: JsonObject;
  instruction?: string | null;
  startedBy?: string;
}

export function firstAttemptOf(
  { id, ownerId, granteeId, definition, previousRunId }: Automation,
  firing: Firing,
  { inputs, instruction = definition.prompt, startedBy }: ByHand = {},
): WorkflowRequest {
  return {
    ownerId,
    source: firing.source,
    automationId: id,
    occurrenceId: firing.id,
    workflowId: workflowOf(id, definition),
    version: definition.workflowVersion ?? undefined,
    inputs: { ...definition.inputs, ...inputs },
    trigger: {
      input: instruction,
      prompt: promptOf({ cause: firing.cause, instruction }),
      event: firing.event ?? undefined,
      headers: firing.headers ? parseJson<Record<string, string>>(firing.headers) : undefined,
      payload: parseJson(firing.payload ?? 'null'),
    },
    setting: {
      startedBy,
      granteeId: granteeId ?? undefined,
      toolApproval: definition.toolApproval,
      growing: definition.context === 'GROWING',
      skills: definition.skills,
      workspaceId: workspaceIdOf(id, definition),
      previousRunId: previousRunId ?? undefined,
      lineage: parseJson<string[]>(firing.lineage ?? '[]'),
    },
  };
}

/** Gives a firing its number. It is queued until `begin` is called for it. */
export function enqueue(changes: Changes, automation: Automation, firing: Firing): Automation {
  const { id: automationId, revision, definition, lastNumber, queued } = automation;
  const number = lastNumber + 1;
  changes.add({
    ...firing,
    automationId,
    number,
    revision,
    instruction: definition.prompt,
    status: 'QUEUED',
    createdAt: changes.now,
  });
  return { ...automation, lastNumber: number, queued: queued + 1 };
}

/** Takes an occurrence off the queue. With no run to start, it fails at once. */
export function begin(
  changes: Changes,
  automation: Automation,
  { id: occurrenceId, key = null }: Firing,
  launch: RunOrFailure,
): Automation {
  const run = 'draft' in launch ? launch : undefined;
  changes.update({
    id: occurrenceId,
    status: 'RUNNING',
    revision: automation.revision,
    instruction: run ? run.draft.trigger.input : automation.definition.prompt,
    attempts: run ? 1 : 0,
    runId: run?.id,
    startedAt: changes.now,
  });
  const slot = newSlot({ occurrenceId, runId: run?.id ?? null, key });
  const begun = { ...automation, queued: automation.queued - 1, slots: [...automation.slots, slot] };
  if (!('draft' in launch)) return end(changes, begun, slot, { status: 'FAILED', error: launch });
  changes.runs.push(launch);
  return begun;
}

/** Frees a slot. That ends its occurrence for good, or a person's re-run, which counts only towards its health. */
export function end(changes: Changes, before: Automation, slot: Slot, ending: Ending): Automation {
  const automation = withEnding(changes, before, slot, ending);
  const { previousRunId } = automation;
  const { occurrenceId, runId } = slot;
  const { now } = changes;
  const slots = automation.slots.filter((held) => held.runId !== runId);
  const freed = { ...automation, slots, lastFinishedAt: now };
  if (occurrenceId === null) return freed;
  changes.update({ id: occurrenceId, status: ending.status, error: ending.error, finishedAt: now });
  changes.notices.push(...requestedNotices(automation, slot, ending));
  // Only a success replaces it, so one that cannot be read would fail every occurrence from now on.
  const isPreviousUsable = ending.error?.code !== 'previous_erased';
  return {
    ...freed,

    lastOccurrenceId: occurrenceId,
    previousRunId: ending.status === 'SUCCEEDED' ? runId : isPreviousUsable ? previousRunId : null,
  };
}
