// Publishes as JSON, to the server's root, so that no text from a run has to fit in a header.
import { tokenField } from '../../../agents/fields.ts';
import { shortened } from '../../text.ts';
import type { ChannelKind } from '../channel-kind.ts';
import { type Message, textOf } from '../message.ts';
import { postJson, urlSchema } from './http.ts';

/** ntfy turns a message of 4,096 bytes into an attachment, and older servers read no more than that of the JSON. */
const MAX_BYTES = 4000;
const TOPIC_AT_END = /\/([\w-]{1,64})\/?$/;

/** A tag shows as an emoji. From priority 4, a phone shows the message over what is on its screen. */
const URGENT = { priority: 4, tags: ['rotating_light'] };
const LOOKS: Partial<Record<Message['kind'], typeof URGENT>> = {
  WAIT: { priority: 4, tags: ['raised_hand'] },
  MESSAGE: { priority: 4, tags: ['bell'] },
  RECOVERY: { priority: 3, tags: ['white_check_mark'] },
};

export const ntfy: ChannelKind = {
  name: 'NTFY',
  label: 'ntfy',
  fields: {
    url: {
      label: 'Topic address',
      hint: 'Whoever knows an open topic can read it, so it is stored encrypted.',
      placeholder: 'https://ntfy.example.com/on-call',
      required: true,
      schema: urlSchema.refine(
        (url) => TOPIC_AT_END.test(new URL(url).pathname),
        'End the address with the topic: up to 64 letters, digits, dashes and underscores.',
      ),
    },
    secret: {
      label: 'Access token',
      hint: 'Optional. A protected topic needs one that may write to it.',
      required: false,
      schema: tokenField,
    },
  },
  send(deps, to, message) {
    const root = new URL(to.url);
    const topic = TOPIC_AT_END.exec(root.pathname)?.[1];
    root.pathname = root.pathname.replace(TOPIC_AT_END, '/');
    const headers = to.secret ? { authorization: `Bearer ${to.secret}` } : undefined;
    return postJson(deps, to, { url: root.href, json: fitted(topic, message), headers });
  },
};

/** Cuts the body until all of it fits. The time and the link stay. */
function fitted(topic: string | undefined, message: Message): string {
  const { title, body, kind, url, servers } = message;
  const json = JSON.stringify({
    topic,
    title,
    message: textOf(message),
    click: url,
    ...(LOOKS[kind] ?? URGENT),
  });
  const bytes = Buffer.byteLength(json);
  if (bytes <= MAX_BYTES) return json;
  if (body.length > 1)
    return fitted(topic, {
      ...message,
      body: shortened(body, Math.floor((body.length * MAX_BYTES) / bytes) || 1),
    });
  return servers.length > 0 ? fitted(topic, { ...message, servers: [] }) : json;
}
