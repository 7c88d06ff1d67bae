// What a channel is sent: one notice, or a digest of several. Pure, and the same for every kind of channel.
import type { Config } from '../../platform/config.ts';
import type { Notice } from '../../platform/generated/prisma/client.ts';
import { lastDrawing } from '../../platform/terminal-text.ts';
import { serversInWords } from '../../runs/words.ts';
import { fingerprintOf, shortened } from '../text.ts';

type Subject = Pick<Notice, 'automationId' | 'occurrenceId' | 'runId'>;
type Content = Subject & Pick<Notice, 'kind' | 'title' | 'body' | 'servers' | 'createdAt' | 'incident'>;

export interface Message extends Omit<Content, 'kind' | 'incident'> {
  id: string;
  kind: Notice['kind'] | 'DIGEST';
  url: string;
  /** What a pager knows it by. It is the same each time that the same thing is told. */
  alert: string;
  /** What a digest stands for. */
  notices?: Message[];
}

export const NO_SUBJECT: Subject = { automationId: null, occurrenceId: null, runId: null };

const MAX_DIGEST_LINES = 30;
const MAX_BODY_IN_DIGEST = 500;
const COUNTED: Record<Notice['kind'], [one: string, several: string]> = {
  FAILURE: ['failure', 'failures'],
  OVERDUE: ['overdue', 'overdue'],
  MESSAGE: ['message', 'messages'],
  WAIT: ['wait', 'waits'],
  RECOVERY: ['recovery', 'recoveries'],
};

export function messageOf(config: Config, notice: Content & { id: number | string }): Message {
  const { kind, automationId, occurrenceId, runId, servers, createdAt, incident } = notice;
  const [title, body] = [oneLine(lastDrawing(notice.title)), lastDrawing(notice.body)];
  return {
    id: String(notice.id),
    kind,
    title,
    body,
    automationId,
    occurrenceId,
    runId,
    servers,
    createdAt,
    url: linkTo(config, pathOf(notice)),
    alert: incident ?? fingerprintOf(JSON.stringify([automationId, title, body, servers])),
  };
}

/** Of two or more, oldest first. */
export function digestOf(config: Config, messages: Message[]): Message {
  const id = `digest-${messages[0]?.id}-${messages.at(-1)?.id}`;
  const counts = Object.entries(COUNTED).flatMap(([kind, [one, several]]) => {
    const { length } = messages.filter((message) => message.kind === kind);
    return length === 0 ? [] : `${length} ${length === 1 ? one : several}`;
  });
  const lines = messages
    .slice(0, MAX_DIGEST_LINES)
    .map(({ createdAt, title }) => `${createdAt.toISOString().slice(11, 19)} ${title}`);
  if (messages.length > lines.length) lines.push(`and ${messages.length - lines.length} more in the inbox`);
  return {
    ...NO_SUBJECT,
    id,
    kind: 'DIGEST',
    title: `${messages.length} more notices: ${counts.join(', ')}`,
    body: lines.join('\n'),
    servers: [...new Set(messages.flatMap(({ servers }) => servers))],
    createdAt: messages.at(-1)?.createdAt ?? new Date(0),
    url: linkTo(config, '/inbox'),
    alert: id,
    notices: messages.map((message) => ({ ...message, body: shortened(message.body, MAX_BODY_IN_DIGEST) })),
  };
}

/** The body, then where, when and the link, for channels that take plain text. */
export function textOf({ kind, body, servers, createdAt, url }: Message): string {
  // A wait's body names its servers already, as those that come next.
  const where = kind === 'WAIT' ? '' : serversInWords({ names: servers, undecidedWithin: [] });
  const when = createdAt.toISOString().slice(0, 19).replace('T', ' ');
  const facts = [where && `Servers: ${where}`, `Time: ${when} UTC`, url].filter(Boolean);
  return [body.trimEnd(), facts.join('\n')].filter(Boolean).join('\n\n');
}

function oneLine(text: string): string {
  return text.replaceAll(/\s+/g, ' ').trim();
}

/** A failure is best understood in its run, and everything else among the automation's turns. */
function pathOf({ kind, automationId, runId }: Content): string {
  if (runId && (kind === 'FAILURE' || !automationId)) return `/runs/${runId}`;
  return automationId ? `/automations/${encodeURIComponent(automationId)}` : '/inbox';
}

function linkTo({ host, port, publicUrl }: Config, path: string): string {
  return new URL(path, publicUrl ?? `http://${host.includes(':') ? `[${host}]` : host}:${port}`).href;
}
