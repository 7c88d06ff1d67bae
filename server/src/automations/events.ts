import type { Sql } from '../platform/database.ts';
import type { Json } from '../platform/json.ts';
import type { RunSetting } from '../runs/run-request.ts';
import { lockListeners } from './automation-rows.ts';
import { Changes } from './changes.ts';
import { type Deps, timeNow } from './deps.ts';
import { receive } from './intake.ts';
import { intakeOf, listenerOf, listeningKey } from './trigger.ts';
import { demand, foldersWith, mayOnRun } from '../access/policy.ts';
import type { Automation } from './progress.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import { eventTypeSchema } from './triggers/event.ts';
import { granteeIdOf } from '../access/reach.ts';
import { readActor } from '../access/actors.ts';
import type { Actor } from '../access/actor.ts';
import type { Receipt } from '../platform/commands.ts';
import { audit } from '../access/audit.ts';

export const RUN_EVENT_TYPES: Record<string, string> = { SUCCEEDED: 'run.succeeded', FAILED: 'run.failed' };

interface Event {
  type: string;
  payload: Json;
  /** The automations that it descends from, oldest first. */
  lineage: string[];
  /** Those who chose what it says, and reach only what is granted. It fires only what each of them may run. */
  granteeIds: string[];
  /** The run that it comes from. An automation that a grantee saved hears only of runs that they may see. */
  run?: { filedUnder: string | null };
}

export function emitEvent(
  deps: Deps,
  actor: Actor,
  { commandId, type: given, payload }: { commandId: string; type: string; payload: Json },
): Promise<Receipt<void>> {
  demand(actor, 'act');
  const command = { personId: actor.id, commandId, name: 'emit event', payload: [given, payload] };
  return deps.commands.apply(command, async (tx) => {
    const type = parseOrRefuse(eventTypeSchema, given);
    await emit(deps, tx, { type, payload, lineage: [], granteeIds: granteeIdOf(actor) ? [actor.id] : [] });
    await audit(tx, actor, { verb: 'emitted', kind: 'event', target: type });
  });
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
  { types, skillId, granteeIds, run, ...event }: Omit<Event, 'type'> & { types: string[]; skillId?: string },
): Promise<void> {
  const keys = types.map((to) => listeningKey({ source: 'EVENT', to }));
  if (skillId) keys.push(listeningKey({ source: 'SKILL', to: skillId }));
  const listeners = await inReach(tx, await lockListeners(tx, keys), { granteeIds, run });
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

async function inReach(
  tx: Sql,
  listeners: Automation[],
  { granteeIds, run }: Pick<Event, 'granteeIds' | 'run'>,
): Promise<Automation[]> {
  const beyond = new Set<string>();
  for (const granteeId of new Set(granteeIds)) {
    const folders = foldersWith(await readActor(tx, granteeId), 'RUN');
    if (!folders) continue;
    const others = await tx.query<{ id: string }>(
      'SELECT id FROM automation WHERE id = ANY($1::text[]) AND NOT coalesce(folder = ANY($2::text[]), false)',
      [listeners.map(({ id }) => id), folders],
    );
    for (const { id } of others) beyond.add(id);
  }
  for (const { id, granteeId } of listeners)
    if (run && granteeId && !mayOnRun(await readActor(tx, granteeId), 'VIEW', run)) beyond.add(id);
  return listeners.filter(({ id }) => !beyond.has(id));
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
  filedUnder: string | null;
}

export async function emitRunEvent(deps: Deps, tx: Sql, runId: string): Promise<void> {
  const [run] = await tx.query<FinishedRun>(
    `SELECT id AS "runId", status::text, name, workflow_id AS "workflowId", script_id AS "scriptId",
       automation_id AS "automationId", failed_path AS "failedPath", error_code AS code, error_message AS message, setting,
       filed_under AS "filedUnder"
     FROM run WHERE id = $1`,
    [runId],
  );
  const type = run && RUN_EVENT_TYPES[run.status];
  if (!type) return;
  const { status, setting, filedUnder, code, message, ...facts } = run;
  const { lineage } = JSON.parse(setting) as RunSetting;
  await emit(deps, tx, {
    type,
    payload: { ...facts, error: code ? { code, message } : null },
    lineage: lineageOf({ lineage, automationId: run.automationId }),
    // Whoever listens for every failure wants those of grantees too.
    granteeIds: [],
    run: { filedUnder },
  });
}
