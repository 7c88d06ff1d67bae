// Nobody may make anything run with more reach than they have. For someone who edits by right of a grant, that takes
// three checks, all on the table of what uses what:
//
// - Downwards: all that the thing uses is something that they could use or run themselves.
// - Upwards: so is all that uses the thing, and all that those use, since an edited script runs on its callers' servers.
// - Afterwards: the thing records them as its *grantee*, and each launch makes the downward check again.
import type { Feed } from '../platform/feed.ts';
import type { Sql, Store } from '../platform/database.ts';
import { AppError, notFound } from '../platform/errors.ts';
import { inUse, type Resource, usersOf, usedThrough } from '../platform/usage.ts';
import type { Actor } from './actor.ts';
import { demandIn, may, mayIn, mayUse, visibleVaults } from './policy.ts';
import { FILED_KINDS, type Filed, type FiledKind } from './visible-rows.ts';

/** What a workflow uses when it picks servers by tag and names no vaults to pick them from. */
export const EVERY_VAULT: Resource = { kind: 'vault', id: '*' };

const isFiled = (resource: Resource): resource is Filed => FILED_KINDS.includes(resource.kind as FiledKind);
const keyOf = ({ kind, id }: Resource) => `${kind} ${id}`;

/** The vault that a resource is in, or is. */
export function vaultOf({ kind, id }: Resource): string | undefined {
  return ['vault', 'server', 'credential', 'secret', 'variable'].includes(kind)
    ? id.split('/')[0]
    : undefined;
}

/** The vaults and tools among these, or that hold them, each once. */
export function outerReachOf(resources: Resource[]): Resource[] {
  const outer = resources.flatMap((resource): Resource[] => {
    const vault = vaultOf(resource);
    if (vault !== undefined) return [{ kind: 'vault', id: vault }];
    return resource.kind === 'tool' ? [resource] : [];
  });
  return [...new Map(outer.map((resource) => [keyOf(resource), resource])).values()];
}

/** What to record on a thing that they save. */
export function granteeIdOf(actor: Actor): string | null {
  return may(actor, 'operate') ? null : actor.id;
}

async function foldersOf(sql: Sql, resources: Resource[]): Promise<Map<string, string | null>> {
  const idsOf = (kind: FiledKind) => resources.filter((each) => each.kind === kind).map(({ id }) => id);
  const rows = await sql.query<Filed & { folder: string | null }>(
    FILED_KINDS.map(
      (kind, index) =>
        `SELECT '${kind}' AS kind, id, folder FROM ${kind} WHERE id = ANY($${index + 1}::text[])`,
    ).join(' UNION ALL '),
    FILED_KINDS.map(idsOf),
  );
  return new Map(rows.map((row) => [keyOf(row), row.folder]));
}

/** Those of the resources that they could not use or run themselves. */
export async function beyondReachOf(sql: Sql, actor: Actor, resources: Resource[]): Promise<Resource[]> {
  if (may(actor, 'operate')) return [];
  const folders = await foldersOf(sql, resources);
  // An MCP tool acts with a key that an admin gave it, and no grant covers that.
  const outsideTools = await sql.query<{ name: string }>(
    'SELECT name FROM mcp_tool WHERE name = ANY($1::text[])',
    [resources.filter(({ kind }) => kind === 'tool').map(({ id }) => id)],
  );
  return resources.filter((resource) => {
    const vault = vaultOf(resource);
    if (vault !== undefined) return !mayUse(actor, vault);
    if (resource.kind === 'tool') return outsideTools.some(({ name }) => name === resource.id);
    // To use an automation is to write in its workspace.
    const access = resource.kind === 'automation' ? 'EDIT' : 'RUN';
    return isFiled(resource) && !mayIn(actor, access, folders.get(keyOf(resource)));
  });
}

/** Those of the resources that they may know of. */
export async function seenBy<Each extends Resource>(
  sql: Sql,
  actor: Actor,
  resources: Each[],
): Promise<Each[]> {
  if (may(actor, 'observe')) return resources;
  const folders = await foldersOf(sql, resources);
  return resources.filter((resource) => {
    const vault = vaultOf(resource);
    if (vault !== undefined) return visibleVaults(actor)?.includes(vault);
    return !isFiled(resource) || mayIn(actor, 'VIEW', folders.get(keyOf(resource)));
  });
}

export async function usersSeenBy(store: Store, actor: Actor, used: Resource): Promise<Resource[]> {
  return seenBy(store, actor, await usersOf(store, used));
}

/** Throws `in_use`, naming only the users that they may see. */
export async function demandUnused(tx: Store, actor: Actor, used: Resource): Promise<void> {
  const users = await usersOf(tx, used);
  if (users.length === 0) return;
  const seen = await seenBy(tx, actor, users);
  if (seen.length > 0) throw inUse(used, seen);
  throw new AppError('in_use', `The ${used.kind} "${used.id}" is used by something that you may not see.`, {
    users: [],
  });
}

/** The downward check. What they may not see is said not to exist. */
export async function objectionToUsing(
  sql: Sql,
  actor: Actor,
  used: Resource[],
): Promise<AppError | undefined> {
  const [beyond] = await beyondReachOf(sql, actor, used);
  if (!beyond) return undefined;
  const { kind, id } = beyond;
  if ((await seenBy(sql, actor, [beyond])).length === 0) return notFound(kind, id);
  return new AppError('forbidden', `You may not use the ${kind} "${id}", so nothing that you save may.`);
}

export async function demandReach(sql: Sql, actor: Actor, used: Resource[]): Promise<void> {
  const objection = await objectionToUsing(sql, actor, used);
  if (objection) throw objection;
}

export async function usesOf(sql: Sql, users: Resource[]): Promise<Resource[]> {
  return sql.query(
    `SELECT DISTINCT used_kind AS kind, used_id AS id FROM usage
     WHERE (user_kind, user_id) IN (SELECT * FROM unnest($1::text[], $2::text[]))`,
    [users.map(({ kind }) => kind), users.map(({ id }) => id)],
  );
}

/** An automation gives its skills to every agent that it runs, at any depth, so a skill reaches as far as they all do. */
export async function steeredBySkillsOf(sql: Sql, users: Resource[]): Promise<Resource[]> {
  const used: Resource[] = [];
  for (const user of users) used.push(...(await usedThrough(sql, user)));
  return outerReachOf(used);
}

/**
 * Whether they may save a thing, new or not, into a folder. Leave the folder out to keep it where it is. Hold the
 * library's lock, and make the downward check too.
 */
export async function demandEdit(sql: Sql, actor: Actor, thing: Filed, into?: string | null): Promise<void> {
  if (may(actor, 'operate')) return;
  const folder = (await foldersOf(sql, [thing])).get(keyOf(thing));
  if (folder === undefined) return demandIn(actor, 'EDIT', into);
  if (!mayIn(actor, 'VIEW', folder)) {
    demandIn(actor, 'EDIT', into);
    throw new AppError('already_exists', 'That id is taken. Choose another.');
  }
  demandIn(actor, 'EDIT', folder);
  if (into !== undefined) demandIn(actor, 'EDIT', into);
  const users = await sql.query<Resource>(
    `WITH RECURSIVE above (kind, id) AS (
       SELECT user_kind, user_id FROM usage WHERE used_kind = $1 AND used_id = $2
       UNION SELECT user_kind, user_id FROM usage JOIN above ON (used_kind, used_id) = (kind, id)
     )
     SELECT * FROM above`,
    [thing.kind, thing.id],
  );
  const folders = await foldersOf(sql, users);
  const mayRunAll = users.every((user) => mayIn(actor, 'RUN', folders.get(keyOf(user))));
  const used = await usesOf(sql, users);
  if (thing.kind === 'skill') used.push(...(await steeredBySkillsOf(sql, users)));
  if (mayRunAll && (await beyondReachOf(sql, actor, used)).length === 0) return;
  throw new AppError(
    'forbidden',
    `The ${thing.kind} "${thing.id}" is used by something that reaches further than you do, so your change would too. ` +
      'Ask an operator to make it, or save a copy under another id.',
  );
}

/** A move hands things to whoever has a grant on their new folder, so it takes the same reach as saving them. */
export async function demandMove(sql: Sql, actor: Actor, things: Filed[]): Promise<void> {
  if (may(actor, 'operate')) return;
  if ((await beyondReachOf(sql, actor, await usesOf(sql, things))).length === 0) return;
  throw new AppError(
    'forbidden',
    'This would move something that reaches further than you do. Ask an operator.',
  );
}

/**
 * An automation runs as whoever last changed what it does, and that includes the workflows, agents and skills that it
 * follows. Otherwise their prompts would be answered with someone else's personal model key.
 */
export async function takeOverAutomations(feed: Feed, sql: Sql, actor: Actor, changed: Filed): Promise<void> {
  const taken = await sql.query<{ id: string }>(
    `${SELECT_FOLLOWERS}
     UPDATE automation SET owner_id = $3, changes = changes + 1
     WHERE id IN (
       SELECT id FROM automation WHERE id IN (SELECT id FROM followers WHERE kind = 'automation') AND owner_id <> $3
       ORDER BY id FOR NO KEY UPDATE
     )
     RETURNING id`,
    [changed.kind, changed.id, actor.id],
  );
  feed.publish(sql, 'automations', ...taken.map(({ id }) => id));
}

/** An automation that pins a version does not follow its workflow. What that version uses is recorded as its own. */
export const SELECT_FOLLOWERS = `WITH RECURSIVE followers (kind, id) AS (
  SELECT $1::text, $2::text
  UNION
  SELECT user_kind, user_id FROM usage JOIN followers ON (used_kind, used_id) = (kind, id)
  WHERE kind <> 'automation' AND NOT EXISTS (
    SELECT FROM automation WHERE user_kind = 'automation' AND automation.id = user_id AND kind = 'workflow'
      AND workflow_id = followers.id AND definition ~ '"workflowVersion":\\d'
  )
)`;
