import { v7 as uuid } from 'uuid';
import type { Store } from '../../platform/database.ts';
import type { CopilotDeps } from '../deps.ts';
import { ThreadChange } from '../thread-change.ts';
import { endActiveTurn } from './lifecycle.ts';

const error = {
  code: 'interrupted',
  message:
    'Watchbill was restored from a backup that caught this unfinished. Ask again if it is still needed.',
};
const NOTE = { kind: 'NOTE', text: error.message, data: { error } } as const;

/** Threads are private, so no admin is asked about them: each person decides for themselves. */
export async function endWorkFromBefore(deps: CopilotDeps, tx: Store, time: Date): Promise<void> {
  // A turn's id is a UUIDv7, which sorts by its time.
  const firstNewId = uuid({ msecs: +time + 1, seq: 0 });
  const busy = await tx.prisma.thread.findMany({
    where: { activeTurnId: { lt: firstNewId } },
    select: { id: true },
  });
  for (const { id } of busy) {
    const change = await ThreadChange.open(deps, tx, { id });
    while ((change.thread.activeTurnId ?? firstNewId) < firstNewId) await endActiveTurn(deps, change, NOTE);
  }
  await tx.prisma.offer.updateMany({
    where: { status: 'PENDING', id: { lt: firstNewId } },
    data: { status: 'WITHDRAWN' },
  });
  const due = await tx.prisma.proposal.updateManyAndReturn({
    where: { rerunDue: true },
    data: { rerunDue: false },
  });
  for (const { threadId } of due) await (await ThreadChange.open(deps, tx, { id: threadId })).show(NOTE);
}
