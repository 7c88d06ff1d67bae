import { unescape } from 'node:querystring';
import type { HttpResponse } from '../../agents/outgoing/http.ts';
import { retryAfterMs } from '../../agents/outgoing/retry-after.ts';
import { AppError, type Failure, failureOf } from '../../platform/errors.ts';
import type { Channel, Notice } from '../../platform/generated/prisma/client.ts';
import { lastDrawing } from '../../platform/terminal-text.ts';
import { Masker } from '../../vault/masker.ts';
import type { Deps } from '../deps.ts';
import { shortened } from '../text.ts';
import { signatureOf } from '../webhooks/senders.ts';
import { type ChannelSettings, settingsOf } from './channels.ts';

export type Message = Pick<
  Notice,
  'kind' | 'title' | 'body' | 'automationId' | 'occurrenceId' | 'runId' | 'createdAt'
> & { id: string };

/** Why a message did not reach one recipient. */
export interface Miss extends Failure {
  recipient: string;
  /** Sending it again would end the same way. */
  final: boolean;
  retryAfterMs?: number;
}

/** The receiver is gone, or objects to this very message, which would otherwise hold up those behind it. */
const FINAL_STATUSES = [400, 410, 413, 422];
const MAX_REASON_LENGTH = 200;

/** Sends one message, and gives the recipients that did not get it. */
export async function sendMessage(
  deps: Deps,
  channel: Channel,
  recipients: string[],
  { title, body, ...rest }: Message,
): Promise<Miss[]> {
  const message = { ...rest, title: lastDrawing(title), body: lastDrawing(body) };
  try {
    const settings = settingsOf(deps, channel);
    return await (settings.kind === 'EMAIL'
      ? mail(deps, recipients, message)
      : post(deps, settings, message));
  } catch (error) {
    // Of the errors that are thrown, only a mail server's are sure to last. A redirect, say, may end with an outage.
    const final =
      error instanceof AppError && error.code.startsWith('email_') && error.details.final === true;
    return recipients.map((recipient) => ({ ...failureOf(error), recipient, final }));
  }
}

function mail(deps: Deps, to: string[], message: Message): Promise<Miss[]> {
  const text = [message.body, linkTo(deps, message)].filter(Boolean).join('\n\n');
  return deps.agents.email.send({ to, subject: message.title, text });
}

async function post(
  deps: Deps,
  settings: Exclude<ChannelSettings, { kind: 'EMAIL' }>,
  message: Message,
): Promise<Miss[]> {
  const { id, kind, title, body, automationId, occurrenceId, runId, createdAt } = message;
  const link = linkTo(deps, message);
  const json = JSON.stringify(
    settings.kind === 'SLACK'
      ? slackMessage(title, body, link)
      : { id, kind, title, body, automationId, occurrenceId, runId, createdAt, url: link },
  );
  const { url, authorization } = withoutUserInfo(settings.url);
  const response = await deps.agents.http.request({
    url,
    method: 'POST',
    body: json,
    trusted: true,
    carriesSecrets: true,
    keepsMethod: true,
    headers: {
      'content-type': 'application/json',
      'idempotency-key': id,
      ...(authorization && { authorization }),
      ...(settings.sealedSecret && {
        'x-watchbill-signature': signatureOf(deps.keyring.open(settings.sealedSecret), json),
      }),
    },
  });
  const { status, headers } = response;
  if (status < 300) return [];
  const reason = reasonIn(response, settings.url, authorization);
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

/** A refusal in a few words, such as Slack's `channel_is_archived`. It may quote the address, which is a secret. */
function reasonIn({ body }: HttpResponse, address: string, authorization = ''): string {
  if (body.trimStart().startsWith('<')) return '';
  const { pathname, searchParams, password } = new URL(address);
  const masker = new Masker();
  const parts = [...pathname.split('/'), ...searchParams.values()].filter(({ length }) => length >= 8);
  for (const secret of [...parts, unescape(password), authorization]) masker.add(secret);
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

/** Slack reads `<…>` as a link or a mention, so text from a run is escaped and cannot ping anyone. */
function slackMessage(title: string, body: string, link: string): object {
  const escaped = [title, body]
    .filter(Boolean)
    .map((text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'));
  return { text: [...escaped, link].join('\n'), mrkdwn: false, unfurl_links: false };
}

function linkTo({ config }: Deps, { automationId, runId }: Message): string {
  const path = automationId
    ? `/automations/${encodeURIComponent(automationId)}`
    : runId
      ? `/runs/${runId}`
      : '/inbox';
  const host = config.host.includes(':') ? `[${config.host}]` : config.host;
  return new URL(path, config.publicUrl ?? `http://${host}:${config.port}`).href;
}
