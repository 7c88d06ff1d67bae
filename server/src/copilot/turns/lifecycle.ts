import { v7 as uuid } from 'uuid';
import { parseJson } from '../../platform/json.ts';
import type { CopilotDeps } from '../deps.ts';
import type { NewEntry, ThreadChange } from '../thread-change.ts';
import { messagesOf, storedMessages } from './messages.ts';

// A thread runs its turns one at a time, oldest first. Only the active turn has a job.

export async function queueTurn(
  deps: CopilotDeps,
  change: ThreadChange,
  { text, diagnosedRunId }: { text: string; diagnosedRunId?: string },
): Promise<void> {
  const { id: threadId, revision: position, activeTurnId } = change.thread;
  const messages = storedMessages([{ role: 'user', text }]);
  await change.tx.prisma.turn.create({ data: { id: uuid(), threadId, position, diagnosedRunId, messages } });
  if (activeTurnId === null) await activateNextTurn(deps, change);
}

/** Puts an exchange that needed no model into the transcript. */
export async function addFinishedTurn(change: ThreadChange, text: string, reply: string): Promise<void> {
  const { id: threadId, revision: position } = change.thread;
  const messages = storedMessages([
    { role: 'user', text },
    { role: 'assistant', text: reply },
  ]);
  await change.tx.prisma.turn.create({ data: { id: uuid(), threadId, position, ended: true, messages } });
}

/** From this commit on, whichever worker held the turn can write nothing more. */
export async function endActiveTurn(deps: CopilotDeps, change: ThreadChange, note?: NewEntry): Promise<void> {
  const { tx, thread } = change;
  if (thread.activeTurnId === null) return;
  const where = { id: thread.activeTurnId };
  // The person has read the part of a reply that was written, so the model should know of it too.
  const partial = await tx.prisma.threadEntry.findFirst({
    where: { threadId: thread.id, kind: 'COPILOT', open: true },
  });
  let messages: string | undefined;
  if (partial) {
    const turn = await tx.prisma.turn.findUniqueOrThrow({ where });
    messages = storedMessages([...messagesOf(turn), { role: 'assistant', text: partial.text }]);
  }
  await tx.prisma.turn.update({ where, data: { ended: true, messages } });
  await closeOpenEntries(change);
  if (note) await change.show(note);
  await activateNextTurn(deps, change);
}

export async function closeOpenEntries({ tx, thread }: ThreadChange): Promise<void> {
  const where = { threadId: thread.id, open: true };
  const closed = { open: false, revision: thread.revision };
  for (const { id, data } of await tx.prisma.threadEntry.findMany({ where: { ...where, kind: 'TOOL' } })) {
    const error = { code: 'cancelled', message: 'The turn ended before this call answered.' };
    await tx.prisma.threadEntry.update({
      where: { id },
      data: { ...closed, data: JSON.stringify({ ...parseJson<object>(data), error }) },
    });
  }
  await tx.prisma.threadEntry.updateMany({ where, data: closed });
}

async function activateNextTurn({ queue }: CopilotDeps, change: ThreadChange): Promise<void> {
  const next = await change.tx.prisma.turn.findFirst({
    where: { threadId: change.thread.id, ended: false },
    orderBy: { position: 'asc' },
    select: { id: true },
  });
  await change.set({ activeTurnId: next?.id ?? null, epoch: { increment: 1 } });
  if (next) await queue.add(change.tx, [{ data: { task: 'turn', id: next.id } }]);
}
