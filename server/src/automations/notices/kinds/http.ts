// What the kinds that post JSON share.
import { unescape } from 'node:querystring';
import { z } from 'zod';
import type { HttpResponse } from '../../../agents/outgoing/http.ts';
import { retryAfterMs } from '../../../agents/outgoing/retry-after.ts';
import { Masker } from '../../../vault/masker.ts';
import type { Deps } from '../../deps.ts';
import { shortened } from '../../text.ts';
import type { Destination, Miss } from '../channel-kind.ts';

/** The receiver is gone, or objects to this very message, which would otherwise hold up those behind it. */
const FINAL_STATUSES = [400, 410, 413, 422];
const MAX_REASON_LENGTH = 200;

export const urlSchema = z.url({
  protocol: /^https?$/,
  error: 'Write a full http:// or https:// address.',
  abort: true,
});

export const URL_HINT = 'It is stored encrypted, and only its host is shown again.';

interface Post {
  json: string;
  headers?: Record<string, string>;
  /** When it is not the channel's address itself. */
  url?: string;
}

export async function postJson(deps: Deps, to: Destination, post: Post): Promise<Miss[]> {
  const { url, authorization } = withoutUserInfo(post.url ?? to.url);
  const response = await deps.agents.http.request({
    url,
    method: 'POST',
    body: post.json,
    trusted: true,
    carriesSecrets: true,
    keepsMethod: true,
    headers: { 'content-type': 'application/json', ...(authorization && { authorization }), ...post.headers },
  });
  const { status, headers } = response;
  if (status < 300) return [];
  const reason = reasonIn(response, to, authorization);
  return [
    {
      recipient: '',
      code: 'channel_failed',
      message: `${new URL(url).host} answered with status ${status}${reason ? `: ${reason}` : '.'}`,
      final: FINAL_STATUSES.includes(status),
      retryAfterMs: retryAfterMs(headers['retry-after']),
    },
  ];
}

/** A refusal in a few words, such as Slack's `channel_is_archived`. It may quote the address or the secret. */
function reasonIn({ body }: HttpResponse, { url, secret }: Destination, authorization = ''): string {
  if (body.trimStart().startsWith('<')) return '';
  const { pathname, searchParams, password } = new URL(url);
  const masker = new Masker();
  const parts = [...pathname.split('/'), ...searchParams.values()].filter(({ length }) => length >= 8);
  for (const hidden of [...parts, unescape(password), authorization, secret]) masker.add(hidden);
  return shortened(masker.text(body).replaceAll(/\s+/g, ' ').trim(), MAX_REASON_LENGTH);
}

/** A channel has no headers of its own, so a receiver's user name and password are written in its address. */
function withoutUserInfo(address: string): { url: string; authorization?: string } {
  const url = new URL(address);
  if (!url.username && !url.password) return { url: address };
  const authorization = `Basic ${Buffer.from(unescape(`${url.username}:${url.password}`)).toString('base64')}`;
  url.username = url.password = '';
  return { url: url.href, authorization };
}
