import { createHmac, timingSafeEqual } from 'node:crypto';
import type { Sql } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import { type Json, parseJson } from '../platform/json.ts';
import { lockAutomation } from './automation-rows.ts';
import { Changes } from './changes.ts';
import { type Deps, timeNow } from './deps.ts';
import { MAX_QUEUED, receive, type Verdict } from './intake.ts';
import { isSpent } from './progress.ts';
import { fingerprintOf } from './text.ts';

export interface WebhookCall {
  automationId: string;
  body: Buffer;
  contentType?: string;
  bearerToken?: string;
  /** `sha256=<hex>`, over the body. */
  signature?: string;
  idempotencyKey?: string;
}

export interface WebhookReply {
  /** `duplicate` for a repeated Idempotency-Key. */
  outcome: 'queued' | 'merged' | 'filtered' | 'duplicate';
  occurrence: { id: string; number: number; status: string } | null;
}

export function signatureOf(secret: string, body: Buffer | string): string {
  return `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
}

export async function receiveWebhook(deps: Deps, call: WebhookCall): Promise<WebhookReply> {
  await authenticate(deps, call);
  const payload = payloadOf(call);
  const verdict = await deps.db.sqlTransaction((tx) => accept(deps, tx, call, payload));
  // Refused only now, so that the suppression is on record.
  if (verdict.outcome === 'suppressed') {
    throw verdict.reason === 'QUEUE_FULL'
      ? new AppError('queue_full', `${MAX_QUEUED} occurrences are queued already. Send it again later.`)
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

/** An unknown id gets the same answer as a wrong secret, so that nobody can list the hooks. */
async function authenticate({ db, keyring }: Deps, call: WebhookCall): Promise<void> {
  const row = await db.prisma.automation.findUnique({
    where: { id: call.automationId.replaceAll('\0', ' ') },
    select: { sealedWebhookSecret: true },
  });
  const secret = row?.sealedWebhookSecret && keyring.open(row.sealedWebhookSecret);
  const signature = call.signature
    ?.trim()
    .toLowerCase()
    .replace(/^(sha256=)?/, 'sha256=');
  if (secret && (matches(call.bearerToken, secret) || matches(signature, signatureOf(secret, call.body))))
    return;
  throw new AppError(
    'unauthenticated',
    'Send the secret of this webhook as "Authorization: Bearer <secret>", or sign the body with it as ' +
      '"X-Watchbill-Signature: sha256=<HMAC in hex>".',
  );
}

function matches(given: string | undefined, expected: string): boolean {
  return timingSafeEqual(Buffer.from(fingerprintOf(given ?? '')), Buffer.from(fingerprintOf(expected)));
}

/** JSON whatever its label, because `curl -d` calls everything a form. Anything else arrives as text. */
function payloadOf({ body, contentType = '' }: WebhookCall): Json {
  const text = new TextDecoder().decode(body);
  if (text.trim() === '') return null;
  try {
    return parseJson(text);
  } catch (error) {
    if (/json/i.test(contentType))
      throw new AppError('invalid_json', `The body is not JSON: ${(error as Error).message}`);
    return /urlencoded/i.test(contentType) && text.includes('=')
      ? Object.fromEntries(new URLSearchParams(text))
      : text;
  }
}

async function accept(
  deps: Deps,
  tx: Sql,
  { automationId, idempotencyKey }: WebhookCall,
  payload: Json,
): Promise<Verdict | { outcome: 'duplicate'; occurrenceId: string }> {
  const automation = await lockAutomation(tx, automationId);
  const key = idempotencyKey && fingerprintOf(idempotencyKey);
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
  const arrival = { source: 'WEBHOOK', cause: 'Webhook', payload, lineage: [] as string[] } as const;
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
