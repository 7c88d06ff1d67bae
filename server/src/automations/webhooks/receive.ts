import pLimit, { type LimitFunction } from 'p-limit';
import { createBatcher } from '../../platform/batcher.ts';
import type { Sql } from '../../platform/database.ts';
import { AppError } from '../../platform/errors.ts';
import { storableText } from '../../platform/json.ts';
import { lockAutomation } from '../automation-rows.ts';
import { Changes } from '../changes.ts';
import { type Deps, timeNow } from '../deps.ts';
import { type Arrival, MAX_QUEUED, receive, type Verdict } from '../intake.ts';
import { isSpent } from '../progress.ts';
import { fingerprintOf } from '../text.ts';
import { payloadOf } from './payload.ts';
import {
  deliveryIdIn,
  eventNameIn,
  harmlessHeadersIn,
  type Headers,
  isPing,
  provesSecret,
} from './senders.ts';

export interface WebhookCall {
  automationId: string;
  headers: Headers;
  body: Buffer;
}

export interface WebhookReply {
  /** `duplicate` for a delivery that was sent before, and `ping` for a sender's check of the address. */
  outcome: 'queued' | 'merged' | 'filtered' | 'duplicate' | 'ping';
  occurrence: { id: string; number: number; status: string } | null;
}

/** Undefined for a wrong secret, and for an unknown id too, so that nobody can list the hooks. */
export type VerifyWebhook = (call: WebhookCall) => Promise<{ receive(): Promise<WebhookReply> } | undefined>;

const RETRY_FULL_QUEUE_SECONDS = 30;

/** Any stranger can call, so all the calls that arrive together share one query, and none is parsed until it is proven. */
export function createWebhookVerifier(deps: Deps): VerifyWebhook {
  const sealedSecretOf = createBatcher(async (ids: string[]) => {
    const rows = await deps.db.query<{ id: string; sealed: string | null }>(
      'SELECT id, sealed_webhook_secret AS sealed FROM automation WHERE id = ANY($1::text[])',
      [[...new Set(ids)]],
    );
    const sealedById = new Map(rows.map(({ id, sealed }) => [id, sealed]));
    return ids.map((id) => sealedById.get(id));
  });

  // Calls to one hook wait for its row's lock in any case. Here they wait without holding a database connection each.
  const queues = new Map<string, LimitFunction>();
  async function inTurn(call: WebhookCall, secret: string): Promise<WebhookReply> {
    const queue = queues.get(call.automationId) ?? pLimit(1);
    queues.set(call.automationId, queue);
    return queue(() =>
      receiveCall(deps, call, secret).finally(
        () => queue.pendingCount === 0 && queues.delete(call.automationId),
      ),
    );
  }

  return async (call) => {
    const sealed = await sealedSecretOf(storableText(call.automationId));
    const secret = sealed && deps.keyring.open(sealed);
    return secret && provesSecret(call.headers, call.body, secret)
      ? { receive: () => inTurn(call, secret) }
      : undefined;
  };
}

async function receiveCall(deps: Deps, call: WebhookCall, secret: string): Promise<WebhookReply> {
  const { headers } = call;
  if (isPing(headers)) return { outcome: 'ping', occurrence: null };
  const event = eventNameIn(headers);
  const arrival: Arrival = {
    source: 'WEBHOOK',
    cause: event ? `Webhook: ${event}` : 'Webhook',
    event,
    headers: harmlessHeadersIn(headers, secret),
    payload: await payloadOf(headers, call.body),
    lineage: [],
  };
  const verdict = await deps.db.sqlTransaction((tx) => accept(deps, tx, call, arrival));
  // Refused only now, so that the suppression is on record.
  if (verdict.outcome === 'suppressed') {
    throw verdict.reason === 'QUEUE_FULL'
      ? new AppError('queue_full', `${MAX_QUEUED} occurrences are queued already. Send it again later.`, {
          retryAfterSeconds: RETRY_FULL_QUEUE_SECONDS,
        })
      : new AppError('filter_error', `The trigger's filter failed on this body: ${verdict.detail}`, {
          status: 422,
        });
  }
  if (verdict.outcome === 'filtered') return { outcome: 'filtered', occurrence: null };
  const occurrence = await deps.db.prisma.occurrence.findUnique({
    where: { id: verdict.occurrenceId },
    select: { id: true, number: true, status: true },
  });
  return { outcome: verdict.outcome, occurrence };
}

async function accept(
  deps: Deps,
  tx: Sql,
  { automationId, headers }: WebhookCall,
  arrival: Arrival,
): Promise<Verdict | { outcome: 'duplicate'; occurrenceId: string }> {
  const automation = await lockAutomation(tx, automationId);
  const deliveryId = deliveryIdIn(headers);
  const key = deliveryId && fingerprintOf(deliveryId);
  const [first] = key
    ? await tx.query<{ occurrenceId: string }>(
        'SELECT occurrence_id AS "occurrenceId" FROM webhook_delivery WHERE automation_id = $1 AND key = $2',
        [automationId, key],
      )
    : [];
  if (first) return { outcome: 'duplicate', ...first };

  const changes = new Changes(deps, tx, await timeNow(tx, deps.clock));
  const { trigger } = automation.definition;
  if (trigger.kind !== 'WEBHOOK')
    throw new AppError('not_a_webhook', 'This automation has another trigger now.', { status: 409 });
  if (automation.state !== 'ACTIVE' || isSpent(automation, changes.now)) {
    const state = automation.state === 'ACTIVE' ? 'completed' : automation.state.toLowerCase();
    throw new AppError(`automation_${state}`, `The automation is ${state}, so nothing fires it.`, {
      status: 409,
    });
  }
  const verdict = await receive(changes, automation, trigger, arrival);
  await changes.write();
  if (key && 'occurrenceId' in verdict) {
    await tx.query('INSERT INTO webhook_delivery (automation_id, key, occurrence_id) VALUES ($1, $2, $3)', [
      automationId,
      key,
      verdict.occurrenceId,
    ]);
  }
  return verdict;
}
