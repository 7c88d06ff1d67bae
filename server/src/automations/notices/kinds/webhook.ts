import { z } from 'zod';
import { signatureOf } from '../../webhooks/senders.ts';
import type { ChannelKind } from '../channel-kind.ts';
import type { Message } from '../message.ts';
import { postJson, URL_HINT, urlSchema } from './http.ts';

export const webhook: ChannelKind = {
  name: 'WEBHOOK',
  label: 'Webhook',
  fields: {
    url: { label: 'Address', hint: URL_HINT, placeholder: 'https://…', required: true, schema: urlSchema },
    secret: {
      label: 'Signing secret',
      hint: 'Optional. With one, each body is signed in X-Watchbill-Signature.',
      required: false,
      schema: z.string(),
    },
  },
  signs: true,
  send(deps, to, message) {
    const json = JSON.stringify(payloadOf(message));
    const signature = to.secret && { 'x-watchbill-signature': signatureOf(to.secret, json) };
    return postJson(deps, to, { json, headers: { 'idempotency-key': message.id, ...signature } });
  },
};

function payloadOf({ alert: _alert, notices, ...fields }: Message): object {
  return { ...fields, notices: notices?.map(payloadOf) };
}
