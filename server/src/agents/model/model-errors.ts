import { AppError } from '../../platform/errors.ts';
import { Masker } from '../../vault/masker.ts';
import { causesOf, reasonOf } from '../outgoing/causes.ts';

const MAX_REASON_CHARS = 1000;
const QUOTA_CODES = new Set(['insufficient_quota', 'billing_hard_limit_reached', 'billing_not_active']);

/** Says what went wrong with a request and what to do. Failures that a retry cannot mend are marked final. */
export function explainModelError(
  error: unknown,
  { keyName, baseUrl, apiKey }: { keyName: string; baseUrl: string; apiKey: string | null },
): AppError {
  const refusal = causesOf(error).find((cause) => cause instanceof AppError);
  if (refusal) return refusal;

  // Providers like to quote the key that they refuse.
  const masker = new Masker();
  if (apiKey) masker.add(apiKey);
  const reason = masker.text(reasonOf(error)).slice(0, MAX_REASON_CHARS);
  const key = `the model key "${keyName}"`;
  const { status, code, type } = error as { status?: number; code?: unknown; type?: unknown };
  // An error inside a 200 stream has no status. OpenRouter puts one in `code`.
  const httpStatus = status ?? Number(code);

  // Not every provider has a code for these two, so their words count as well.
  const badKey = code === 'invalid_api_key' || (httpStatus === 400 && /\bAPI key\b/i.test(reason));
  const noQuota =
    [code, type].some((name) => QUOTA_CODES.has(String(name))) ||
    (httpStatus === 429 && /\bquota\b/i.test(reason));

  if (httpStatus === 401 || httpStatus === 403 || badKey) {
    const message = `The provider refused ${key}. Check it in Settings → Model keys. It said: ${reason}`;
    return new AppError('model_auth_failed', message, { final: true });
  }
  if (httpStatus === 402 || noQuota) {
    const message = `The provider's quota for ${key} is used up. It said: ${reason}`;
    return new AppError('model_quota_exceeded', message, { final: true });
  }
  if (httpStatus === 429) {
    return new AppError('model_rate_limited', `The provider is limiting ${key}. It said: ${reason}`);
  }
  return new AppError('model_error', `The request to ${new URL(baseUrl).host} with ${key} failed: ${reason}`);
}
