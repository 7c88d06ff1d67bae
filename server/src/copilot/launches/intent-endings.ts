// A secure form that ends unused always leaves a note in its thread, so that nobody waits for a run that is not coming.
import type { RunIntent } from '../../platform/generated/prisma/client.ts';
import type { CopilotDeps } from '../deps.ts';
import { ThreadChange } from '../thread-change.ts';

const NOTES = {
  cancelled: 'You cancelled the secure form. Nothing was run.',
  expired: 'The secure form expired after 5 minutes. Nothing was run. Ask again for a new one.',
  leftExecution: 'The secure form was withdrawn when the thread left Execution mode. Nothing was run.',
  replaced: 'A new secure form has replaced the earlier one, which ran nothing.',
};

type Ending = keyof typeof NOTES;

/** The note has the intent's id, so a form is never reported twice. */
function noteEnding(change: ThreadChange, { id, expiresAt }: RunIntent, ending: Ending): Promise<void> {
  const hadExpired = expiresAt <= change.thread.updatedAt;
  return change.show({ id, kind: 'NOTE', text: NOTES[hadExpired ? 'expired' : ending] });
}

/** Closes the thread's open form, or only the one with this id. Says whether there was one. */
export async function withdrawIntent(change: ThreadChange, ending: Ending, id?: string): Promise<boolean> {
  const closed = await change.tx.prisma.runIntent.updateManyAndReturn({
    where: { id, threadId: change.thread.id, closed: false },
    data: { closed: true },
  });
  for (const intent of closed) await noteEnding(change, intent, ending);
  return closed.length > 0;
}

/** The job that is due when a form's time is up. */
export async function onIntentExpired(deps: CopilotDeps, id: string): Promise<void> {
  const where = { id, closed: false };
  const unused = await deps.db.prisma.runIntent.findFirst({ where });
  if (!unused) return;
  await deps.db.transaction(async (tx) => {
    const change = await ThreadChange.open(deps, tx, { id: unused.threadId });
    // The queue's clock may be ahead of this one, and the form must be gone by the time the note says so.
    const data = { expiresAt: change.thread.updatedAt };
    const [intent] = await tx.prisma.runIntent.updateManyAndReturn({ where, data });
    if (intent) await noteEnding(change, intent, 'expired');
  });
}
