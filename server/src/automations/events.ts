import type { Sql } from '../platform/database.ts';
import type { Json } from '../platform/json.ts';
import type { RunSetting } from '../runs/run-request.ts';
import { lockListeners } from './automation-rows.ts';
import { Changes } from './changes.ts';
import { type Deps, timeNow } from './deps.ts';
import { receive } from './intake.ts';
import { intakeOf, listenerOf, listeningKey } from './trigger.ts';

export const RUN_EVENT_TYPES: Record<string, string> = { SUCCEEDED: 'run.succeeded', FAILED: 'run.failed' };

interface Event {
  type: string;
  payload: Json;
  /** The automations that it descends from, oldest first. */
  lineage: string[];
}

export function lineageOf(run: { lineage?: string[]; automationId: string | null } | null): string[] {
  return [...(run?.lineage ?? []), ...(run?.automationId ? [run.automationId] : [])];
}

export function emit(deps: Deps, tx: Sql, { type, ...event }: Event): Promise<void> {
  return deliver(deps, tx, { types: [type], ...event });
}

/** Emits each of the skill's event types. An automation that listens to the skill itself fires once for them all. */
export function emitFromSkill(
  deps: Deps,
  tx: Sql,
  skill: { id: string; emits: string[] },
  event: Omit<Event, 'type'>,
): Promise<void> {
  return deliver(deps, tx, { types: skill.emits, skillId: skill.id, ...event });
}

async function deliver(
  deps: Deps,
  tx: Sql,
  { types, skillId, ...event }: Omit<Event, 'type'> & { types: string[]; skillId?: string },
): Promise<void> {
  const keys = types.map((to) => listeningKey({ source: 'EVENT', to }));
  if (skillId) keys.push(listeningKey({ source: 'SKILL', to: skillId }));
  const listeners = await lockListeners(tx, keys);
  if (listeners.length === 0) return;
  const changes = new Changes(deps, tx, await timeNow(tx, deps.clock));
  for (const automation of listeners) {
    const { trigger } = automation.definition;
    const [intake, listener] = [intakeOf(trigger), listenerOf(trigger)];
    if (!intake || !listener) continue;
    const { source, to } = listener;
    const origin =
      source === 'EVENT' ? { cause: `Event: ${to}`, event: to } : { cause: `Skill: ${to}`, event: null };
    await receive(changes, automation, intake, { source, ...origin, ...event });
  }
  await changes.write();
}

interface FinishedRun {
  runId: string;
  status: string;
  name: string;
  workflowId: string | null;
  scriptId: string | null;
  automationId: string | null;
  failedPath: string | null;
  code: string | null;
  message: string | null;
  setting: string;
}

export async function emitRunEvent(deps: Deps, tx: Sql, runId: string): Promise<void> {
  const [run] = await tx.query<FinishedRun>(
    `SELECT id AS "runId", status::text, name, workflow_id AS "workflowId", script_id AS "scriptId",
       automation_id AS "automationId", failed_path AS "failedPath", error_code AS code, error_message AS message,
       setting
     FROM run WHERE id = $1`,
    [runId],
  );
  const type = run && RUN_EVENT_TYPES[run.status];
  if (!type) return;
  const { status, setting, code, message, ...facts } = run;
  const { lineage } = JSON.parse(setting) as RunSetting;
  await emit(deps, tx, {
    type,
    payload: { ...facts, error: code ? { code, message } : null },
    lineage: lineageOf({ lineage, automationId: run.automationId }),
  });
}
