import type { ChannelKind } from '../channel-kind.ts';
import { textOf } from '../message.ts';
import { postJson, URL_HINT, urlSchema } from './http.ts';

export const slack: ChannelKind = {
  name: 'SLACK',
  label: 'Slack',
  fields: {
    url: {
      label: 'Incoming webhook address',
      hint: URL_HINT,
      placeholder: 'https://hooks.slack.com/services/…',
      required: true,
      schema: urlSchema,
    },
  },
  send(deps, to, message) {
    // Slack reads `<…>` as a link or a mention, so text from a run is escaped and cannot ping anyone.
    const text = `${message.title}\n${textOf(message)}`
      .replaceAll('&', '&amp;')
      .replaceAll('<', '&lt;')
      .replaceAll('>', '&gt;');
    const json = JSON.stringify({ text, mrkdwn: false, unfurl_links: false });
    return postJson(deps, to, { json, headers: { 'idempotency-key': message.id } });
  },
};
