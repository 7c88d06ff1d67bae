import type { Database } from '../../platform/database.ts';
import type { Notice } from '../../platform/generated/prisma/client.ts';

const WAITING = / is (still )?waiting for you$/;
const VERBS = { RESUME: 'answered', SKIP: 'answered', REJECT: 'rejected' };

/** A notice's title as it is true now. */
export async function titleOf({ prisma }: Database, { title, waitId }: Notice): Promise<string> {
  if (waitId === null) return title;
  const wait = await prisma.wait.findUnique({
    where: { id: waitId },
    select: { closedAt: true, decision: true, approval: true, answeredBy: true },
  });
  if (wait?.closedAt === null) return title;
  const subject = title.replace(WAITING, '');
  if (!wait?.decision) return `${subject} is no longer waiting`;
  const person = await prisma.person.findUnique({
    where: { id: wait.answeredBy ?? '' },
    select: { name: true },
  });
  const verb = wait.approval && wait.decision === 'RESUME' ? 'approved' : VERBS[wait.decision];
  return `${subject} was ${verb}${person ? ` by ${person.name}` : ''}`;
}
