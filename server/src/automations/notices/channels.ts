import { z } from 'zod';
import { lineField, sealEdit } from '../../agents/fields.ts';
import { emailAddressField } from '../../agents/outgoing/email.ts';
import { AppError, notFound } from '../../platform/errors.ts';
import { type Precondition, refuseIfChanged } from '../../platform/etag.ts';
import { type Channel, ChannelKind } from '../../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../../platform/parse.ts';
import { takeTurns } from '../../platform/take-turns.ts';
import { refuseIfUsed } from '../../platform/usage.ts';
import { isLost } from '../../vault/keyring.ts';
import type { Deps } from '../deps.ts';
import { NOTICES_LOCK, requeue } from './delivery-queue.ts';

const channelInput = z.object({
  // People choose a channel by this, and it appears in no address or template, so it may be any name.
  id: lineField.refine((id) => !/\p{Cc}/u.test(id), 'A name is one line, with no control characters.'),
  kind: z.enum(ChannelKind),
  isDefault: z.boolean().nullish(),
  url: z.url({ protocol: /^https?$/, error: 'Write a full http:// or https:// address.' }).nullish(),
  secret: z.string().trim().nullish(),
  recipients: z.array(emailAddressField).max(100).nullish(),
});

export type ChannelInput = z.input<typeof channelInput> & Precondition;

/** A Slack address is itself a secret, so addresses are sealed too. */
export type ChannelSettings =
  | { kind: 'WEBHOOK' | 'SLACK'; url: string; sealedSecret: string | null }
  | { kind: 'EMAIL'; recipients: string[] };

export function settingsOf({ keyring }: Pick<Deps, 'keyring'>, channel: Channel): ChannelSettings {
  return JSON.parse(keyring.open(channel.sealedSettings)) as ChannelSettings;
}

/** Those who each have a queue of their own. A channel that posts has one, with no name. */
export function recipientsOf({ kind, target }: Channel): string[] {
  return kind === 'EMAIL' ? target.split(', ') : [''];
}

export function hasSecret(deps: Pick<Deps, 'keyring'>, channel: Channel): boolean {
  if (isLost(channel.sealedSettings)) return false;
  const settings = settingsOf(deps, channel);
  return settings.kind === 'WEBHOOK' && settings.sealedSecret !== null;
}

/** Creates or edits it. An address, secret or list of recipients that is left out stays as it is. */
export function saveChannel(deps: Deps, input: ChannelInput): Promise<Channel> {
  const { db, feed, keyring } = deps;
  const { id, isDefault, ...asked } = parseOrRefuse(channelInput, input);
  return db.transaction(async (tx) => {
    await takeTurns(tx, NOTICES_LOCK);
    const old = await tx.prisma.channel.findUnique({ where: { id } });
    refuseIfChanged(`channel "${id}"`, old?.etag, input);
    const isKept = old?.kind === asked.kind && !isLost(old.sealedSettings);
    const settings = merged(deps, asked, isKept ? settingsOf(deps, old) : undefined);
    const data = {
      kind: settings.kind,
      isDefault: isDefault ?? old?.isDefault ?? true,
      target: settings.kind === 'EMAIL' ? settings.recipients.join(', ') : new URL(settings.url).host,
      sealedSettings: keyring.seal(JSON.stringify(settings)),
      lastError: null,
      failingSince: null,
    };
    const channel = await tx.prisma.channel.upsert({ where: { id }, create: { id, ...data }, update: data });
    if (old) {
      const added = recipientsOf(channel).filter((recipient) => !recipientsOf(old).includes(recipient));
      await requeue(deps, tx, id, added);
    }
    feed.publish(tx, 'settings', 'channels');
    return channel;
  });
}

function merged(
  { keyring }: Deps,
  asked: Omit<z.output<typeof channelInput>, 'id'>,
  old: ChannelSettings | undefined,
): ChannelSettings {
  const { kind } = asked;
  if (kind === 'EMAIL') {
    const recipients = asked.recipients ?? (old?.kind === 'EMAIL' ? old.recipients : []);
    if (recipients.length === 0)
      throw new AppError('invalid_input', 'recipients: Give at least one address.');
    return { kind, recipients: [...new Set(recipients)] };
  }
  const before = old?.kind === 'EMAIL' ? undefined : old;
  const url = asked.url ?? before?.url;
  if (!url) throw new AppError('invalid_input', 'url: Give the address to post to.');
  // The secret only signs and is never sent, so it may stay when the address changes.
  const secret = { what: 'secret', typed: asked.secret, stored: before?.sealedSecret, moved: false };
  return { kind, url, sealedSecret: sealEdit(keyring, secret) };
}

export function deleteChannel({ db, feed }: Deps, id: string): Promise<void> {
  return db.transaction(async (tx) => {
    await takeTurns(tx, NOTICES_LOCK);
    await refuseIfUsed(tx, { kind: 'channel', id });
    const { count } = await tx.prisma.channel.deleteMany({ where: { id } });
    if (count === 0) throw notFound('channel', id);
    feed.publish(tx, 'settings', 'channels');
  });
}
