// An offer is a card for one action, which only its person's click performs. A thread has at most one that is open.
import { v7 as uuid } from 'uuid';
import type { Offer } from '../../platform/generated/prisma/client.ts';
import { type Action, type Card, checkAction } from './actions.ts';
import { ThreadChange } from '../thread-change.ts';
import type { Actor } from '../../access/actor.ts';
import type { CopilotToolContext } from '../tools/copilot-tool.ts';
import type { Receipt } from '../../platform/commands.ts';
import { requireMode } from '../modes.ts';
import { AppError, notFound } from '../../platform/errors.ts';
import { canonicalJson, parseJson, storableText } from '../../platform/json.ts';
import type { Store } from '../../platform/database.ts';
import { requireQuota } from '../quotas.ts';
import type { CopilotDeps } from '../deps.ts';

export const OFFER_LIFETIME_MS = 15 * 60_000;

export interface Offers {
  pendingOffer(threadId: string): Promise<Offer | null>;
  /** The result is the thread's id. A refusal leaves the offer as it was. */
  acceptOffer(actor: Actor, commandId: string, offerId: string): Promise<Receipt<string>>;
  /** Returns the thread's id. */
  declineOffer(actor: Actor, offerId: string): Promise<string>;
}

export function cardOf(offer: Offer): Card {
  return parseJson<Card>(offer.card);
}

export function statusOf({ status, expiresAt }: Offer, now: Date): Offer['status'] | 'EXPIRED' {
  return status === 'PENDING' && expiresAt <= now ? 'EXPIRED' : status;
}

/** Shows the person a card, in place of any that is open. */
export async function makeOffer(context: CopilotToolContext, action: Action, reason?: string): Promise<Card> {
  const { turn, clock, db } = context;
  const { card } = await checkAction(context, turn.actor, turn.thread.id, action);
  if (!('cancel' in action)) await requireQuota(db, clock.now(), turn.actor.id, 'launches');
  await turn.change(async (change) => {
    requireExecution(change);
    await closeOffers(change, 'WITHDRAWN');
    const { id } = await change.tx.prisma.offer.create({
      data: {
        id: uuid(),
        threadId: change.thread.id,
        action: JSON.stringify(action),
        card: JSON.stringify({ ...card, reason }),
        expiresAt: new Date(+clock.now() + OFFER_LIFETIME_MS),
      },
    });
    await change.show({ id, kind: 'OFFER', subjectId: id });
  });
  return card;
}

/** Closes the thread's open offer, or only the one with this id. Says whether there was one. */
export async function closeOffers(
  change: ThreadChange,
  status: Offer['status'],
  id?: string,
): Promise<boolean> {
  const { tx, thread } = change;
  const closed = await tx.prisma.offer.updateManyAndReturn({
    where: { id, threadId: thread.id, status: 'PENDING', expiresAt: { gt: thread.updatedAt } },
    data: { status },
  });
  for (const offer of closed) await change.refreshCards(offer.id);
  return closed.length > 0;
}

function requireExecution({ thread }: ThreadChange): void {
  if (thread.mode !== 'EXECUTION')
    throw new AppError('tool_not_allowed', 'Only a thread in Execution mode has offers.');
}

export function createOffers(deps: CopilotDeps): Offers {
  const { db, clock, commands } = deps;

  async function ownOffer(store: Store, actor: Actor, id: string) {
    const offer = await store.prisma.offer.findFirst({
      where: { id: storableText(id), thread: { ownerId: actor.id } },
      include: { thread: true },
    });
    if (!offer) throw notFound('offer', id);
    return offer;
  }

  function closedError(offer: Offer): AppError {
    const status = statusOf(offer, clock.now());
    return status === 'EXPIRED'
      ? new AppError('offer_expired', 'This offer has expired. Ask the copilot for a new one.')
      : new AppError(
          'offer_closed',
          `This offer was already ${status === 'PENDING' ? 'closed' : status.toLowerCase()}.`,
        );
  }

  return {
    pendingOffer: (threadId) =>
      db.prisma.offer.findFirst({ where: { threadId, status: 'PENDING', expiresAt: { gt: clock.now() } } }),

    acceptOffer: (actor, commandId, offerId) =>
      commands.prepareAndApply(
        { personId: actor.id, commandId, name: 'acceptOffer', payload: offerId },
        async () => {
          const offer = await ownOffer(db, actor, offerId);
          if (statusOf(offer, clock.now()) !== 'PENDING') throw closedError(offer);
          // An MCP client brings its own model, so its person needs no key here.
          if (offer.thread.mcpTokenName === null) await requireMode(deps, actor, 'EXECUTION');
          const checked = await checkAction(deps, actor, offer.threadId, parseJson<Action>(offer.action));
          if (canonicalJson(checked.card) !== canonicalJson({ ...cardOf(offer), reason: undefined }))
            throw new AppError(
              'offer_stale',
              'What this would do has changed since it was offered, so nothing was done. Ask the copilot again.',
            );
          return { ...checked, threadId: offer.threadId };
        },
        async (tx, { perform, threadId }) => {
          const change = await ThreadChange.open(deps, tx, { id: threadId });
          if (!(await closeOffers(change, 'ACCEPTED', offerId)))
            throw closedError(await ownOffer(tx, actor, offerId));
          requireExecution(change);
          await perform(change);
          return threadId;
        },
      ),

    declineOffer: (actor, offerId) =>
      db.transaction(async (tx) => {
        const { threadId } = await ownOffer(tx, actor, offerId);
        await closeOffers(await ThreadChange.open(deps, tx, { id: threadId }), 'DECLINED', offerId);
        return threadId;
      }),
  };
}
