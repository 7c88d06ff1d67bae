import pLimit, { type LimitFunction } from 'p-limit';
import { createBatcher } from '../../platform/batcher.ts';
import type { Sql } from '../../platform/database.ts';
import { AppError } from '../../platform/errors.ts';
import { storableText } from '../../platform/json.ts';
import { lockAutomation } from '../automation-rows.ts';
import { Changes } from '../changes.ts';
import { type Deps, timeNow } from '../deps.ts';
import type { Arrival } from '../screening.ts';
import { MAX_QUEUED, receive, type Verdict } from '../intake.ts';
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

interface Outcome {
  /** `duplicate` for a delivery that was sent before, and `ping` for a sender's check of the address. */
  outcome: Accepted['outcome'] | 'ping';
  occurrence: { id: string; number: number; status: string } | null;
  error?: string;
}

/** With `splitBy`, it is that of the weightiest element, and `arrivals` has each one's. */
export interface WebhookReply extends Outcome {
  arrivals?: Outcome[];
}

type Accepted = Verdict | { outcome: 'duplicate'; occurrenceId: string };

const BY_WEIGHT = ['duplicate', 'queued', 'merged', 'resolved', 'suppressed', 'filtered'] as const;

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
  const { verdicts, isSplit, inactive } = await deps.db.sqlTransaction((tx) =>
    accept(deps, tx, call, arrival),
  );
  // Refused only now, so that resolves have taken effect and suppressions are on record.
  if (inactive) throw inactive;
  if (verdicts.some(isQueueFull)) {
    throw new AppError(
      'queue_full',
      `The queue holds at most ${MAX_QUEUED} occurrences. Send it again later.`,
      {
        retryAfterSeconds: RETRY_FULL_QUEUE_SECONDS,
      },
    );
  }
  const occurrences = await deps.db.prisma.occurrence.findMany({
    where: { id: { in: verdicts.flatMap((verdict) => occurrenceIdOf(verdict) ?? []) } },
    select: { id: true, number: true, status: true },
  });
  const byId = new Map(occurrences.map((occurrence) => [occurrence.id, occurrence]));
  const arrivals = verdicts.map((verdict): Outcome => ({
    outcome: verdict.outcome,
    occurrence: byId.get(occurrenceIdOf(verdict) ?? '') ?? null,
    ...(verdict.outcome === 'suppressed' && { error: verdict.detail }),
  }));
  const [main = { outcome: 'filtered', occurrence: null }] = BY_WEIGHT.flatMap(
    (weight) => arrivals.find(({ outcome }) => outcome === weight) ?? [],
  );
  if (main.outcome === 'suppressed')
    throw new AppError('filter_error', `The trigger's filter failed on this body: ${main.error}`, {
      status: 422,
    });
  return isSplit ? { ...main, arrivals } : main;
}

function occurrenceIdOf(verdict: Accepted): string | undefined {
  return 'occurrenceId' in verdict ? verdict.occurrenceId : undefined;
}

function isQueueFull(verdict: Accepted): boolean {
  return verdict.outcome === 'suppressed' && verdict.reason === 'QUEUE_FULL';
}

async function accept(
  deps: Deps,
  tx: Sql,
  { automationId, headers }: WebhookCall,
  arrival: Arrival,
): Promise<{ verdicts: Accepted[]; isSplit?: boolean; inactive?: AppError }> {
  const automation = await lockAutomation(tx, automationId);
  const deliveryId = deliveryIdIn(headers);
  const key = deliveryId && fingerprintOf(deliveryId);
  const [first] = key
    ? await tx.query<{ occurrenceId: string }>(
        'SELECT occurrence_id AS "occurrenceId" FROM webhook_delivery WHERE automation_id = $1 AND key = $2',
        [automationId, key],
      )
    : [];
  if (first) return { verdicts: [{ outcome: 'duplicate', ...first }] };

  const changes = new Changes(deps, tx, await timeNow(tx, deps.clock));
  const { trigger } = automation.definition;
  if (trigger.kind !== 'WEBHOOK')
    throw new AppError('not_a_webhook', 'This automation has another trigger now.', { status: 409 });
  const verdicts = await receive(changes, automation, trigger, arrival);
  await changes.write();
  const isAllResolves = verdicts.length > 0 && verdicts.every(({ outcome }) => outcome === 'resolved');
  if (!isAllResolves && (automation.state !== 'ACTIVE' || isSpent(automation, changes.now))) {
    const state = automation.state === 'ACTIVE' ? 'completed' : automation.state.toLowerCase();
    const message = `The automation is ${state}, so nothing fires it.`;
    return { verdicts, inactive: new AppError(`automation_${state}`, message, { status: 409 }) };
  }
  const occurrenceId = verdicts.map(occurrenceIdOf).find(Boolean);
  if (key && occurrenceId && !verdicts.some(isQueueFull)) {
    await tx.query('INSERT INTO webhook_delivery (automation_id, key, occurrence_id) VALUES ($1, $2, $3)', [
      automationId,
      key,
      occurrenceId,
    ]);
  }
  return { verdicts, isSplit: Boolean(trigger.splitBy) };
}
