import { AppError } from '../../platform/errors.ts';
import { asText, isJsonObject, type Json, type JsonObject } from '../../platform/json.ts';
import { Masker } from '../../vault/masker.ts';
import { causesOf, reasonOf } from '../outgoing/causes.ts';
import { retryAfterMs } from '../outgoing/retry-after.ts';

const MAX_REASON_CHARS = 1000;
const QUOTA_CODES = /^(insufficient_quota|billing_hard_limit_reached|billing_not_active)$/;
const OVERFLOW_CODES = /^(context_length_exceeded|exceed_context_size_error|string_above_max_length)$/;
const OVERFLOW_WORDS =
  /maximum context|context (length|size|window)|prompt is too long|exceeds the maximum number of tokens|^\d+ Request too large/i;
const MODERATION_CODES = /^(content_filter|content_policy_violation|invalid_prompt)$/;
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504, 529];

/** A failed request, whichever way its provider words it. */
interface Complaint {
  /** NaN when there was no answer. */
  status: number;
  codes: string[];
  reason: string;
  /** OpenRouter's `metadata`. */
  metadata: JsonObject;
  /** Google's `details`, as text. */
  details: string;
  retryAfterMs: number | undefined;
}

export function contextExceeded(keyName: string, cause: string): AppError {
  const advice = `Send it less, or give the model key "${keyName}" a larger context.`;
  return new AppError('model_context_exceeded', `${cause} ${advice}`, { final: true });
}

/**
 * Says what went wrong with a request and what to do. `details.final` marks what no retry can mend, and
 * `details.passing` what may well be over in a moment.
 */
export function explainModelError(
  error: unknown,
  { keyName, baseUrl, apiKey }: { keyName: string; baseUrl: string; apiKey: string | null },
): AppError {
  const refusal = causesOf(error).find((cause) => cause instanceof AppError);
  if (refusal) return refusal;

  const { status, codes, reason, metadata, details, retryAfterMs } = complaintIn(error);
  // Providers like to quote the key that they refuse.
  const masker = new Masker();
  if (apiKey) masker.add(apiKey);
  const said = masker.text([reason, ...notesIn(metadata)].join(' ')).slice(0, MAX_REASON_CHARS);
  const key = `the model key "${keyName}"`;
  const hasCode = (pattern: RegExp) => codes.some((code) => pattern.test(code));
  const final = (code: string, message: string) =>
    new AppError(code, `${message} It said: ${said}`, { final: true });

  if (
    hasCode(MODERATION_CODES) ||
    (status === 403 && (metadata.reasons || /moderat|flagged|blocked/i.test(reason)))
  )
    return final('model_refused', "The provider's moderation turned the request down.");
  if (
    status === 401 ||
    status === 403 ||
    hasCode(/^invalid_api_key$/) ||
    (status === 400 && /\bAPI key\b/i.test(reason))
  )
    return final('model_auth_failed', `The provider refused ${key}. Check it in Settings → Model keys.`);
  if (status === 413 || hasCode(OVERFLOW_CODES) || OVERFLOW_WORDS.test(said))
    return contextExceeded(keyName, `The request is too long for the model. The provider said: ${said}\n`);
  // Gemini calls its limit for a minute a quota too, and tells them apart only in the quota's id.
  if (status === 402 || hasCode(QUOTA_CODES) || (status === 429 && /PerDay/.test(details)))
    return final('model_quota_exceeded', `The provider's quota for ${key} is used up.`);

  const retry = { passing: PASSING_STATUSES.includes(status) || isBrokenConnection(error), retryAfterMs };
  return status === 429
    ? new AppError('model_rate_limited', `The provider is limiting ${key}. It said: ${said}`, retry)
    : new AppError(
        'model_error',
        `The request to ${new URL(baseUrl).host} with ${key} failed: ${said}`,
        retry,
      );
}

function complaintIn(error: unknown): Complaint {
  const thrown = error as { status?: number; code?: Json; error?: Json; headers?: Headers };
  // Gemini wraps its error in a list.
  const [wrapper] = Array.isArray(thrown.error) ? thrown.error : [];
  const body = objectOr(isJsonObject(wrapper) ? wrapper.error : thrown.error);
  const details = asText(body.details);
  const [, retryDelay] = /"retryDelay":"([\d.]+)s"/.exec(details) ?? [];
  return {
    // An error inside a 200 stream has no status. OpenRouter puts one in `code`.
    status: thrown.status ?? Number(thrown.code),
    codes: [thrown.code, body.code, body.type].map(asText),
    reason: wrapper && body.message ? `${thrown.status} ${asText(body.message)}` : reasonOf(error),
    metadata: objectOr(body.metadata),
    details,
    retryAfterMs: retryAfterMs(thrown.headers?.get('retry-after') ?? retryDelay),
  };
}

function objectOr(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}

/** OpenRouter's own message is often only "Provider returned error". */
function notesIn({ provider_name: provider, reasons, raw }: JsonObject): string[] {
  const notes = [provider, Array.isArray(reasons) ? reasons.map(asText).join(', ') : reasons, raw];
  const text = notes.map(asText).filter(Boolean).join(': ');
  return text ? [`(${text})`] : [];
}

function isBrokenConnection(error: unknown): boolean {
  const { code } = causesOf(error).at(-1) as { code?: unknown };
  return /^(ECONNRESET|ECONNREFUSED|EPIPE|ETIMEDOUT|EAI_AGAIN|UND_ERR_(SOCKET|CONNECT_TIMEOUT))$/.test(
    String(code),
  );
}
