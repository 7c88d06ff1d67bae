import type { Actor } from '../access/actor.ts';
import type { Receipt } from '../platform/commands.ts';
import type { Store } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import { recordUsage } from '../platform/usage.ts';
import { lockAutomation, readAutomation } from './automation-rows.ts';
import { workspaceIdOf } from './definition.ts';
import { type Deps, TOPICS } from './deps.ts';
import { isBusy } from './slots.ts';
import { deleteFile, deleteWorkspaces } from './workspaces.ts';
import { deedOnAutomation } from './controls.ts';
import { demandUnused } from '../access/reach.ts';
import { demandOn } from '../access/visible-rows.ts';
import { audit } from '../access/audit.ts';

const BATCH_SIZE = 2000;

/** History can be millions of rows, so it goes first, in batches. If that is cut short, asking again goes on. */
export function deleteAutomation(
  deps: Deps,
  actor: Actor,
  { commandId, id }: { commandId: string; id: string },
): Promise<Receipt<string>> {
  const { db, feed, commands } = deps;
  const command = { personId: actor.id, commandId, name: 'delete automation', payload: id };
  async function deleteHistory(): Promise<void> {
    // A repeat must not touch a later automation that has the same id.
    if (await commands.find(command)) return;
    while (await db.transaction((tx) => deleteSomeHistory(deps, tx, actor, id)));
  }
  return commands.prepareAndApply(command, deleteHistory, async (tx) => {
    while (await deleteSomeHistory(deps, tx, actor, id));
    await audit(tx, actor, deedOnAutomation(await readAutomation(tx, id), 'deleted'));
    await recordUsage(tx, { kind: 'automation', id }, []);
    await deleteWorkspaces(tx, [workspaceIdOf(id, { workspace: null })]);
    await tx.prisma.inboxMark.deleteMany({ where: { automationId: id } });
    await tx.prisma.automation.deleteMany({ where: { id } });
    feed.publish(tx, TOPICS.automations, id);
    feed.publish(tx, TOPICS.notices, 'deleted');
    return id;
  });
}

/** Says whether there was any. */
async function deleteSomeHistory({ runs }: Deps, tx: Store, actor: Actor, id: string): Promise<boolean> {
  await demandOn(tx, actor, 'EDIT', { kind: 'automation', id });
  const automation = await lockAutomation(tx, id);
  if (automation.state !== 'ARCHIVED')
    throw new AppError('automation_not_archived', `Archive "${id}" before deleting it.`);
  if (isBusy(automation))
    throw new AppError('automation_busy', `"${id}" is still running. Let it finish, or use Stop current.`);
  await demandUnused(tx, actor, { kind: 'automation', id });

  // Newest first, because a run cannot go before the re-runs that kept its outputs.
  const ended = await tx.query<{ id: string }>(
    'SELECT id FROM run WHERE automation_id = $1 AND finished_at IS NOT NULL ORDER BY id DESC LIMIT $2',
    [id, BATCH_SIZE],
  );
  await runs.delete(
    tx,
    ended.map((run) => run.id),
  );
  let deleted = ended.length;
  for (const table of ['occurrence', 'suppression', 'notice']) {
    const rows = await tx.query(
      `DELETE FROM ${table} WHERE id IN (SELECT id FROM ${table} WHERE automation_id = $1 LIMIT $2) RETURNING 1`,
      [id, BATCH_SIZE],
    );
    deleted += rows.length;
  }
  return deleted > 0;
}

export function deleteWorkspaceFile(
  { db, feed }: Deps,
  actor: Actor,
  automationId: string,
  path: string,
): Promise<void> {
  return db.transaction(async (tx) => {
    await demandOn(tx, actor, 'EDIT', { kind: 'automation', id: automationId });
    const automation = await readAutomation(tx, automationId);
    const id = workspaceIdOf(automationId, automation.definition);
    await deleteFile(tx, { id }, path);
    await audit(tx, actor, deedOnAutomation(automation, 'deleted a file of', path));
    feed.publish(tx, 'workspaces', id);
  });
}
