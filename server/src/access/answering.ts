// Who may answer a wait? This is the part of the policy that a workflow's author has a say in.
//
// A wait that names approvers is theirs alone, whatever anyone's role, and being named lets them see it. Any other is
// for whoever may run in its run's folder. Groups are read at the time of asking, so leaving one holds at once.
import type { Sql } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import type { Prisma, Wait } from '../platform/generated/prisma/client.ts';
import { storableText } from '../platform/json.ts';
import { type Actor, OWNER_ACTOR } from './actor.ts';
import type { Actors } from './actors.ts';
import { groupsOf, mayOnRun, refusal, runFilesWith } from './policy.ts';

export type WaitRules = Pick<Wait, 'approverIds' | 'approverGroups' | 'notStarter' | 'barredId' | 'required'>;

/** A wait, as far as the policy looks at it. */
export type Answerable = WaitRules & { run: { filedUnder: string | null } };

export const NO_RULES: WaitRules = {
  approverIds: [],
  approverGroups: [],
  notStarter: false,
  barredId: null,
  required: 1,
};

const namesApprovers = (wait: WaitRules) => wait.approverIds.length + wait.approverGroups.length > 0;

export function hasRules(wait: WaitRules): boolean {
  return namesApprovers(wait) || wait.notStarter || wait.required > 1;
}

/** Why their answer would not count. */
export function objectionToAnswer(actor: Actor, wait: Answerable): AppError | undefined {
  if (actor.id === wait.barredId)
    return new AppError('forbidden', 'You started this run, so someone else must answer.');
  if (!namesApprovers(wait))
    return mayOnRun(actor, 'RUN', wait.run) ? undefined : refusal("the right to run in this run's folder");
  const isNamed =
    wait.approverIds.includes(actor.id) ||
    groupsOf(actor).some((group) => wait.approverGroups.includes(group));
  return isNamed ? undefined : new AppError('forbidden', 'Only its approvers can answer this.');
}

export function namedIn(actor: Actor): Prisma.WaitWhereInput {
  return { OR: [{ approverIds: { has: actor.id } }, { approverGroups: { hasSome: [...groupsOf(actor)] } }] };
}

/** The open waits that they can answer and have not: `objectionToAnswer`, as SQL. */
export function askedOf(actor: Actor): Prisma.WaitWhereInput {
  const files = runFilesWith(actor, 'RUN');
  const forAnyone = { approverIds: { isEmpty: true }, approverGroups: { isEmpty: true } };
  return {
    closedAt: null,
    answers: { none: { personId: actor.id } },
    AND: [
      { OR: [{ barredId: null }, { barredId: { not: actor.id } }] },
      { OR: [namedIn(actor), files ? { ...forAnyone, run: { filedUnder: { in: files } } } : forAnyone] },
    ],
  };
}

/** `askedOf` in plain SQL, for a row `asked` with a `person`, their `groups` and their `runnable` files. */
export const IS_ASKED = `wait.closed_at IS NULL AND wait.barred_id IS DISTINCT FROM asked.person
  AND NOT EXISTS (SELECT FROM wait_answer WHERE wait_id = wait.id AND person_id = asked.person)
  AND CASE
    WHEN wait.approver_ids <> '{}' OR wait.approver_groups <> '{}'
      THEN asked.person = ANY(wait.approver_ids) OR wait.approver_groups && asked.groups
    ELSE asked.runnable IS NULL OR EXISTS (SELECT FROM run WHERE id = wait.run_id AND filed_under = ANY(asked.runnable))
  END`;

/** Those of these people whose answer would count now. */
export async function whoMayAnswer(
  { actorOf }: Pick<Actors, 'actorOf'>,
  wait: Answerable,
  personIds: string[],
): Promise<string[]> {
  const actors = await Promise.all(personIds.map(actorOf));
  return actors.flatMap((actor) => (actor && !objectionToAnswer(actor, wait) ? actor.id : []));
}

/** Sorts names, in any letter case, into groups, people on the team, and neither. */
export async function findApprovers(
  sql: Sql,
  names: string[],
): Promise<Pick<WaitRules, 'approverIds' | 'approverGroups'> & { unknown: string[] }> {
  const found = await sql.query<{ name: string; group: string | null; personId: string | null }>(
    `SELECT given AS name, (SELECT name FROM person_group WHERE lower(name) = lower(given)) AS group,
       (SELECT id FROM person WHERE email = lower(given) AND revoked_at IS NULL) AS "personId"
     FROM unnest($1::text[]) AS given`,
    [names.map((name) => storableText(name.normalize()))],
  );
  return {
    approverIds: [...new Set(found.flatMap(({ personId }) => personId ?? []))],
    approverGroups: [...new Set(found.flatMap(({ group }) => group ?? []))],
    unknown: found.flatMap(({ name, group, personId }) => ((group ?? personId) ? [] : name)),
  };
}

const CANDIDATES_AT_ONCE = 50;

/** How many people could answer, counting no further than is required. The server's owner counts only with a token. */
export async function countWhoMayAnswer(
  { db, access, config }: { db: Sql; access: Pick<Actors, 'actorOf'>; config: { adminToken?: string } },
  wait: Answerable,
): Promise<number> {
  const candidates = await (namesApprovers(wait)
    ? db.query<{ id: string }>(
        'SELECT unnest($1::text[]) AS id UNION SELECT person_id FROM membership WHERE group_name = ANY($2::text[])',
        [wait.approverIds, wait.approverGroups],
      )
    : db.query<{ id: string }>(
        'SELECT id FROM person WHERE revoked_at IS NULL AND id <> $1 ORDER BY role DESC',
        [config.adminToken ? '' : OWNER_ACTOR.id],
      ));
  let count = 0;
  while (count < wait.required && candidates.length > 0) {
    const ids = candidates.splice(0, CANDIDATES_AT_ONCE).map(({ id }) => id);
    count += (await whoMayAnswer(access, wait, ids)).length;
  }
  return count;
}
