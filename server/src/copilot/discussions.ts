import { v7 as uuid } from 'uuid';
import type { Actor } from '../access/actor.ts';
import type { Message } from '../agents/transcript.ts';
import { parseDefinition, workspaceIdOf } from '../automations/definition.ts';
import { readFile, type Workspace } from '../automations/workspaces.ts';
import type { Receipt } from '../platform/commands.ts';
import { AppError, notFound } from '../platform/errors.ts';
import type { Thread } from '../platform/generated/prisma/client.ts';
import type { CopilotDeps } from './deps.ts';
import { ThreadChange } from './thread-change.ts';
import { mayIn } from '../access/policy.ts';
import type { Database } from '../platform/database.ts';
import { demandOn } from '../access/visible-rows.ts';

type Discussion = Pick<Thread, 'id' | 'automationId' | 'throughNumber'>;

/**
 * Opens the person's one discussion of an occurrence. A finished occurrence never changes, so the thread points at
 * the history and copies none of it.
 */
export function discuss(
  deps: CopilotDeps,
  actor: Actor,
  commandId: string,
  occurrenceId: string,
): Promise<Receipt<string>> {
  const command = { personId: actor.id, commandId, name: 'discussOccurrence', payload: { occurrenceId } };
  return deps.commands.apply(command, async (tx) => {
    const occurrence = await tx.prisma.occurrence.findUnique({
      where: { id: occurrenceId },
      include: { automation: { select: { title: true, folder: true } } },
    });
    if (!occurrence || !mayIn(actor, 'VIEW', occurrence.automation.folder))
      throw notFound('occurrence', occurrenceId);
    if (!occurrence.finishedAt) {
      throw new AppError(
        'occurrence_not_finished',
        'That occurrence is still going. Discuss it once it has ended.',
      );
    }
    const subject = {
      ownerId: actor.id,
      automationId: occurrence.automationId,
      throughNumber: occurrence.number,
    };
    await tx.query('SELECT 1 FROM pg_advisory_xact_lock(hashtext($1))', [
      `discuss ${actor.id} ${occurrenceId}`,
    ]);
    const begun = await tx.prisma.thread.findFirst({
      // Ids sort by time. A thread from before the occurrence was about a deleted automation with the same id.
      where: { ...subject, id: { gt: occurrenceId } },
      orderBy: { updatedAt: 'desc' },
    });
    if (begun) return begun.id;
    const { thread } = await ThreadChange.create(deps, tx, {
      ...subject,
      id: uuid(),
      mode: 'RESEARCH',
      title: `${occurrence.automation.title} #${occurrence.number}`,
    });
    return thread.id;
  });
}

/** The newest turns of the automation that could fit a request, oldest first. None for an ordinary thread. */
export async function discussedTurns({ automations }: CopilotDeps, thread: Discussion): Promise<Message[][]> {
  if (thread.automationId === null) return [];
  const turns = await automations.turnsWithinBudget(thread.automationId, thread.throughNumber ?? 0);
  return turns.map(({ prompt, answer }) => [
    { role: 'user', text: prompt },
    { role: 'assistant', text: answer },
  ]);
}

export function threadWorkspaceId(threadId: string): string {
  return `thread:${threadId}`;
}

/** A file that the copilot wrote in one of the person's own threads. */
export async function readThreadFile(
  { db }: CopilotDeps,
  actor: Actor,
  id: string,
  path: string,
): Promise<Buffer> {
  if (!(await db.prisma.thread.findFirst({ where: { id, ownerId: actor.id } }))) throw notFound('thread', id);
  return readFile(db, { id: threadWorkspaceId(id) }, path);
}

export async function workspaceOf({ db }: CopilotDeps, thread: Discussion): Promise<Workspace> {
  const automation = await db.prisma.automation.findUnique({ where: { id: thread.automationId ?? '' } });
  return {
    id: threadWorkspaceId(thread.id),
    readOnly: automation ? workspaceIdOf(automation.id, parseDefinition(automation.definition)) : undefined,
  };
}

/** A discussion reads its automation's history afresh for each turn, so it needs the right to see it. */
export async function demandSubject(
  db: Database,
  actor: Actor,
  { automationId: id }: Pick<Thread, 'automationId'>,
): Promise<void> {
  if (id !== null) await demandOn(db, actor, 'VIEW', { kind: 'automation', id });
}
