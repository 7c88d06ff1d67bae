import { hasSecret } from '../../../automations/notices/channels.ts';
import type { ChannelKind, Field } from '../../../automations/notices/channel-kind.ts';
import { CHANNEL_KINDS } from '../../../automations/notices/kinds/registry.ts';
import { type Notice, NoticeKind } from '../../../platform/generated/prisma/client.ts';
import { titleOf } from '../../../automations/notices/titles.ts';
import { builder, FailureType } from '../../builder.ts';
import { seeking } from '../../paging.ts';
import { ETAG, EXPECTED_ETAG } from '../etag.ts';
import { AutomationType } from './automation.ts';
import { WaitType } from '../runs/waits.ts';
import { refreshed } from '../../context.ts';

const NoticeKindEnum = builder.enumType('NotificationKind', {
  description: 'MESSAGE comes from the notify tool, or from an output that carries `notify`.',
  values: Object.values(NoticeKind),
});

const NotificationType = builder.prismaObject('Notice', {
  name: 'Notification',
  description: 'A notice: something that the team was told.',
  fields: (t) => ({
    id: t.id({ resolve: ({ id }) => String(id) }),
    kind: t.expose('kind', { type: NoticeKindEnum }),
    title: t.string({
      description: 'Once its wait has closed, it says how.',
      resolve: (notice, _args, { services }) => titleOf(services.db, notice),
    }),
    body: t.exposeString('body'),
    servers: t.exposeStringList('servers', { description: 'The servers that it is about.' }),
    muted: t.exposeBoolean('muted', { description: 'Its automation was muted.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime' }),
    runId: t.exposeID('runId', { nullable: true }),
    occurrenceId: t.exposeID('occurrenceId', { nullable: true }),
    automation: t.prismaField({
      type: AutomationType,
      nullable: true,
      resolve: (query, { automationId: id }, _args, { rows }) =>
        id === null ? null : rows.automation.findUnique({ ...query, where: { id } }),
    }),
    wait: t.prismaField({
      type: WaitType,
      nullable: true,
      resolve: (query, { waitId: id }, _args, { rows }) =>
        id === null ? null : rows.wait.findUnique({ ...query, where: { id } }),
    }),
    seen: t.boolean({
      description: 'You have marked it, or its wait does not need you.',
      resolve: ({ id }, _args, { services, actor }) => services.automations.inbox.hasSeen(actor, id),
    }),
  }),
});

const ChannelKindEnum = builder.enumType('ChannelKind', {
  description: 'How a channel delivers.',
  values: CHANNEL_KINDS.map(({ name }) => name),
});

const ChannelFieldType = builder
  .objectRef<Omit<Field<never>, 'schema'> & { name: string }>('ChannelField')
  .implement({
    description: 'A field of `ChannelInput`, as one kind of channel takes it.',
    fields: (t) => ({
      name: t.exposeString('name'),
      label: t.exposeString('label'),
      hint: t.exposeString('hint', { description: 'It may hold a link, written as in Markdown.' }),
      placeholder: t.exposeString('placeholder', { nullable: true }),
      required: t.exposeBoolean('required'),
    }),
  });

const ChannelFormType = builder.objectRef<ChannelKind>('ChannelForm').implement({
  description: 'What one kind of channel needs.',
  fields: (t) => ({
    kind: t.expose('name', { type: ChannelKindEnum }),
    label: t.exposeString('label'),
    signs: t.boolean({
      description: 'Its secret signs what it sends.',
      resolve: ({ signs }) => signs ?? false,
    }),
    fields: t.field({
      type: [ChannelFieldType],
      resolve: ({ fields }) => Object.entries(fields).map(([name, field]) => ({ ...field, name })),
    }),
  }),
});

const ChannelType = builder.prismaObject('Channel', {
  description: 'Somewhere outside the app that notices are sent.',
  fields: (t) => ({
    id: t.exposeID('id'),
    etag: t.exposeString('etag', ETAG),
    kind: t.expose('kind', { type: ChannelKindEnum }),
    target: t.exposeString('target', { description: 'The host, or the recipients.' }),
    isDefault: t.exposeBoolean('isDefault', {
      description: 'It gets every notice whose automation names no channels.',
    }),
    hasSecret: t.boolean({
      description: 'It has a signing secret, a key or a token.',
      resolve: (channel, _args, { services }) => hasSecret(services, channel),
    }),
    pending: t.int({
      description: 'How many notices it has still to send.',
      resolve: ({ id }, _args, { services }) => services.automations.channels.pending(id),
    }),
    lastDeliveredAt: t.expose('lastDeliveredAt', { type: 'DateTime', nullable: true }),
    lastError: t.exposeString('lastError', { nullable: true, description: 'Set while deliveries fail.' }),
  }),
});

const ChannelInput = builder.inputType('ChannelInput', {
  description: '`channelForms` says which fields a kind takes. In an edit, fields left out stay as they are.',
  fields: (t) => ({
    id: t.id({ required: true, description: 'Its name, such as `On Call`.' }),
    kind: t.field({ type: ChannelKindEnum, required: true }),
    isDefault: t.boolean({ description: 'True for a new channel.' }),
    url: t.string({ description: 'Where to post. Write-only.' }),
    secret: t.string({
      description: 'A signing secret, a key or a token. Write-only; empty text removes it.',
    }),
    recipients: t.stringList({ description: 'For EMAIL.' }),
  }),
});

builder.queryFields((t) => ({
  notifications: t.prismaConnection(
    {
      type: NotificationType,
      cursor: 'id',
      description: 'Newest first.',
      authScopes: { may: 'enter' },
      args: { automationId: t.arg.id() },
      resolve: (query, _root, { automationId }, { rows }) =>
        rows.notice.findMany(
          seeking({
            ...query,
            where: { automationId: automationId ?? undefined },
            orderBy: { id: 'desc' },
          }),
        ),
    },
    { name: 'NotificationConnection' },
    { name: 'NotificationEdge' },
  ),
  unseenNotificationCount: t.int({
    description: 'How many notices you have not seen, up to 100.',
    authScopes: { may: 'enter' },
    resolve: (_root, _args, { services, actor }) => services.automations.inbox.unseenCount(actor),
  }),
  channels: t.field({
    type: [ChannelType],
    description: 'Every channel, by id. A member sees them only with a grant to edit.',
    authScopes: { may: 'enter' },
    resolve: (_root, _args, { services, actor }) => services.automations.channels.list(actor),
  }),
  channelForms: t.field({
    type: [ChannelFormType],
    description: 'The kinds of channel, each with the fields that it takes.',
    authScopes: { may: 'enter' },
    resolve: () => CHANNEL_KINDS,
  }),
}));

builder.mutationFields((t) => ({
  markNotificationsSeen: t.boolean({
    description: 'Marks notices as seen, for you alone: these, or all of one automation, or all.',
    authScopes: { may: 'enter' },
    args: { ids: t.arg.idList(), automationId: t.arg.id() },
    resolve: (_root, { ids, automationId }, { services, actor }) =>
      services.automations.inbox
        .markSeen(actor.id, { ids: ids ?? undefined, automationId: automationId ?? undefined })
        .then(() => true),
  }),
  saveChannel: t.field({
    type: ChannelType,
    description: 'Creates or edits a channel. Its address may be private, since an admin saved it.',
    authScopes: { may: 'administer' },
    args: { input: t.arg({ type: ChannelInput, required: true }), expectedEtag: t.arg.string(EXPECTED_ETAG) },
    resolve: (_root, { input, expectedEtag }, { services, actor }) =>
      services.automations.channels.save(actor, { ...input, expectedEtag }),
  }),
  deleteChannel: t.boolean({
    description: 'Deletes a channel that no automation names.',
    authScopes: { may: 'administer' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (_root, { id }, { services, actor }) =>
      services.automations.channels.delete(actor, id).then(() => true),
  }),
  testChannel: t.field({
    type: FailureType,
    nullable: true,
    description: 'Sends a test notice now. Null means that it was delivered.',
    authScopes: { may: 'administer' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (_root, { id }, { services }) => services.automations.channels.test(id),
  }),
}));

builder.subscriptionField('notificationAdded', (t) =>
  t.field({
    type: NotificationType,
    description: 'Each new notice, once and in order.',
    authScopes: { may: 'enter' },
    subscribe: (_root, _args, context) => context.services.automations.inbox.follow(() => refreshed(context)),
    resolve: (notice: Notice) => notice,
  }),
);
