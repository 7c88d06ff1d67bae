import { z } from 'zod';
import type { Actor } from '../../access/actor.ts';
import { audit } from '../../access/audit.ts';
import { changesIn } from '../../access/deeds.ts';
import { lineField, sameOrigin, sealEdit } from '../../agents/fields.ts';
import type { Store } from '../../platform/database.ts';
import { AppError, notFound } from '../../platform/errors.ts';
import { type Precondition, refuseIfChanged } from '../../platform/etag.ts';
import type { Channel } from '../../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../../platform/parse.ts';
import { takeTurns } from '../../platform/take-turns.ts';
import { refuseIfUsed } from '../../platform/usage.ts';
import { isLost } from '../../vault/keyring.ts';
import type { Deps } from '../deps.ts';
import type { ChannelKind, Settings } from './channel-kind.ts';
import { NOTICES_LOCK, requeue } from './delivery-queue.ts';
import { endIncidents, outageOf } from './incidents.ts';
import { CHANNEL_KINDS, kindOf } from './kinds/registry.ts';

/** A setting that is left out stays as it is, and one that the kind does not take is ignored. */
export const channelSchema = z
  .object({
    // People choose a channel by this, and it appears in no address or template, so it may be any name.
    id: lineField.refine((id) => !/\p{Cc}/u.test(id), 'A name is one line, with no control characters.'),
    kind: z.enum(CHANNEL_KINDS.map(({ name }) => name)),
    isDefault: z.boolean().nullish(),
    url: z.string().trim().nullish(),
    secret: z.string().trim().nullish(),
    recipients: z.array(z.string().trim()).nullish(),
  })
  .superRefine((channel, context) => {
    for (const [name, { schema }] of Object.entries(kindOf(channel).fields)) {
      const value = channel[name as keyof Settings];
      // An empty secret removes the stored one.
      if (value == null || (name === 'secret' && value === '')) continue;
      for (const { path, message } of schema.safeParse(value).error?.issues ?? [])
        context.addIssue({ code: 'custom', path: [name, ...path], message });
    }
  });

export type ChannelInput = z.input<typeof channelSchema> & Precondition;

/** All of it is sealed, because an address is often all that it takes to post there. */
interface StoredSettings {
  url?: string;
  sealedSecret?: string | null;
  recipients?: string[];
}

export function storedSettingsOf({ keyring }: Pick<Deps, 'keyring'>, channel: Channel): StoredSettings {
  return JSON.parse(keyring.open(channel.sealedSettings)) as StoredSettings;
}

export function hasSecret(deps: Pick<Deps, 'keyring'>, channel: Channel): boolean {
  if (isLost(channel.sealedSettings) || !kindOf(channel).fields.secret) return false;
  return Boolean(storedSettingsOf(deps, channel).sealedSecret);
}

/** Creates or edits it in the caller's transaction. Call it late: it holds the notices' lock until `tx` commits. */
export async function saveChannel(
  deps: Deps,
  tx: Store,
  actor: Actor,
  input: ChannelInput,
): Promise<Channel> {
  const { feed, keyring } = deps;
  const { id, isDefault, ...asked } = parseOrRefuse(channelSchema, input);
  await takeTurns(tx, NOTICES_LOCK);
  const old = await tx.prisma.channel.findUnique({ where: { id } });
  refuseIfChanged(`channel "${id}"`, old?.etag, input);
  const isKept = old?.kind === asked.kind && !isLost(old.sealedSettings);
  const settings = merged(deps, kindOf(asked), asked, isKept ? storedSettingsOf(deps, old) : {});
  const data = {
    kind: asked.kind,
    isDefault: isDefault ?? old?.isDefault ?? true,
    target: settings.recipients?.join(', ') ?? URL.parse(settings.url ?? '')?.host ?? '',
    recipients: settings.recipients ?? [''],
    sealedSettings: keyring.seal(JSON.stringify(settings)),
    lastError: null,
    failingSince: null,
  };
  const channel = await tx.prisma.channel.upsert({ where: { id }, create: { id, ...data }, update: data });
  if (old) {
    const added = channel.recipients.filter((recipient) => !old.recipients.includes(recipient));
    await requeue(deps, tx, id, added);
    await endIncidents(deps, tx, [outageOf(id)]);
  }
  const entered = { address: asked.url, secret: asked.secret != null || undefined };
  const changed = changesIn<Channel & Partial<typeof entered>>(
    old,
    { ...channel, ...entered },
    ['kind', 'target', 'isDefault'],
    ['address', 'secret'],
  );
  await audit(tx, actor, { verb: old ? 'changed' : 'added', kind: 'channel', target: id, detail: changed });
  feed.publish(tx, 'settings', 'channels');
  return channel;
}

function merged(
  { keyring }: Deps,
  { fields, signs }: ChannelKind,
  asked: Pick<ChannelInput, keyof Settings>,
  old: StoredSettings,
): StoredSettings {
  const url = fields.url && (asked.url ?? old.url);
  const recipients = fields.recipients && [...new Set(asked.recipients ?? old.recipients)];
  const sealedSecret =
    fields.secret &&
    sealEdit(keyring, {
      what: fields.secret.label.toLowerCase(),
      typed: asked.secret,
      stored: old.sealedSecret,
      moved: !signs && Boolean(url && old.url && !sameOrigin(url, old.url)),
    });
  const given = { url, recipients, secret: sealedSecret };
  for (const [name, { required, label }] of Object.entries(fields)) {
    if (required && !given[name as keyof Settings]?.length)
      throw new AppError('invalid_input', `${name}: Give the ${label[0]?.toLowerCase()}${label.slice(1)}.`);
  }
  return { url, recipients, sealedSecret };
}

/** In the caller's transaction, like `saveChannel`. */
export async function deleteChannel(deps: Deps, tx: Store, actor: Actor, id: string): Promise<void> {
  await takeTurns(tx, NOTICES_LOCK);
  await refuseIfUsed(tx, { kind: 'channel', id });
  const { count } = await tx.prisma.channel.deleteMany({ where: { id } });
  if (count === 0) throw notFound('channel', id);
  await endIncidents(deps, tx, [outageOf(id)]);
  await audit(tx, actor, { verb: 'deleted', kind: 'channel', target: id });
  deps.feed.publish(tx, 'settings', 'channels');
}
