import { auditEntriesMatching } from '../../../access/audit-log.ts';
import { retention } from '../../../access/retention.ts';
import { etagOfSetting } from '../../../platform/settings.ts';
import { builder } from '../../builder.ts';
import { seeking } from '../../paging.ts';
import { EXPECTED_ETAG, SETTING_ETAG } from '../etag.ts';

const AuditEntryType = builder.prismaObject('AuditEntry', {
  description:
    'One thing that was done or refused: by whom, when and from where. It never holds a value that could be secret.',
  fields: (t) => ({
    id: t.exposeID('id'),
    at: t.expose('at', { type: 'DateTime' }),
    personId: t.exposeID('personId', { nullable: true, description: 'Null for a failed sign-in.' }),
    personName: t.exposeString('personName', { nullable: true, description: 'As it was at the time.' }),
    personEmail: t.exposeString('personEmail', { nullable: true }),
    sentence: t.exposeString('sentence', {
      nullable: true,
      description:
        'What was done, such as `revoked the person "A <a@example.com>"`. Null for a request that changed nothing shared.',
    }),
    targetName: t.exposeString('targetName', { nullable: true }),
    threadId: t.exposeID('threadId', {
      nullable: true,
      description: 'Set for what the copilot did in a turn.',
    }),
    tokenName: t.exposeString('tokenName', { nullable: true, description: 'Null when a browser sent it.' }),
    address: t.exposeString('address', { description: "The caller's IP address." }),
    action: t.exposeString('action', { description: "The mutation's name." }),
    target: t.exposeString('target', {
      nullable: true,
      description: 'The ids or names of what it acted on.',
    }),
    errorCode: t.exposeString('errorCode', {
      nullable: true,
      description: 'Set when it was refused or failed.',
    }),
  }),
});

const RetentionType = builder.objectRef<{ days: number | null }>('Retention').implement({
  description: 'How long history is kept.',
  fields: (t) => ({
    days: t.exposeInt('days', { nullable: true, description: 'Null keeps it for good.' }),
    etag: t.string({ ...SETTING_ETAG, resolve: ({ days }) => etagOfSetting(days) }),
  }),
});

builder.queryFields((t) => ({
  auditLog: t.prismaConnection(
    {
      description: 'Newest first. `/audit.jsonl` exports it.',
      type: AuditEntryType,
      cursor: 'id',
      authScopes: { may: 'administer' },
      args: {
        search: t.arg.string({
          description: 'Part of a sentence, name, email or IP address, action, target or error code.',
        }),
      },
      resolve: (query, _root, { search }, { rows }) =>
        rows.auditEntry.findMany(
          seeking({
            ...query,
            where: auditEntriesMatching(search),
            orderBy: { id: 'desc' },
          }),
        ),
    },
    { name: 'AuditEntryConnection' },
    { name: 'AuditEntryEdge' },
  ),
  retention: t.field({
    type: RetentionType,
    description: '`retentionDays`, with its etag.',
    authScopes: { may: 'observe' },
    resolve: async (_root, _args, { services }) => ({ days: await retention.read(services.db) }),
  }),
  retentionDays: t.int({
    description: 'For how many days history is kept. Null keeps it for good.',
    nullable: true,
    authScopes: { may: 'observe' },
    resolve: (_root, _args, { services }) => retention.read(services.db),
  }),
}));

builder.mutationField('setRetention', (t) =>
  t.int({
    description: 'Older history is deleted in the background, for good. Null or no `days` keeps it all.',
    nullable: true,
    authScopes: { may: 'administer' },
    args: { days: t.arg.int(), expectedEtag: t.arg.string(EXPECTED_ETAG) },
    resolve: (_root, { days, ...precondition }, { services, actor }) =>
      services.access.setRetention(actor, days ?? null, precondition),
  }),
);
