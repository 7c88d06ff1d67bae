import { type ResolveCursorConnectionArgs, resolveCursorConnection } from '@pothos/plugin-relay';
import type { ThreadUpdate } from '../../../copilot/follow.ts';
import type { EntryData } from '../../../copilot/thread-change.ts';
import type { EntryKind, ThreadEntry } from '../../../platform/generated/prisma/client.ts';
import { parseJson } from '../../../platform/json.ts';
import { builder, DEFAULT_PAGE_SIZE, FailureType, MAX_PAGE_SIZE } from '../../builder.ts';
import { ProposalType } from './proposals.ts';
import { ThreadType } from './threads.ts';
import { RunPreviewType } from '../runs/preview.ts';
import { RunType } from '../runs/runs.ts';
import { OfferType } from './offers.ts';

const TYPE_NAMES: Record<EntryKind, string> = {
  PERSON: 'PersonMessage',
  COPILOT: 'CopilotMessage',
  TOOL: 'ToolActivity',
  NOTE: 'ThreadNote',
  PREVIEW: 'PreviewCard',
  PROPOSAL: 'ProposalCard',
  RUN: 'RunCard',
  HISTORY: 'HistoryCard',
  OFFER: 'OfferCard',
};

const ThreadEntryType = builder.interfaceRef<ThreadEntry>('ThreadEntry').implement({
  description: 'A message or card in a thread. Entries are shown by position, then by id.',
  resolveType: (entry) => TYPE_NAMES[entry.kind],
  fields: (t) => ({
    id: t.exposeID('id'),
    position: t.exposeInt('position'),
    at: t.expose('at', { type: 'DateTime' }),
  }),
});

const entryType = (kind: EntryKind) => builder.objectRef<ThreadEntry>(TYPE_NAMES[kind]);
const dataOf = (entry: ThreadEntry) => parseJson<EntryData>(entry.data);
const interfaces = [ThreadEntryType];

entryType('PERSON').implement({
  interfaces,
  description: 'What the person wrote.',
  fields: (t) => ({ text: t.exposeString('text') }),
});

entryType('COPILOT').implement({
  interfaces,
  description: "The copilot's reply, in Markdown. Treat it as untrusted text.",
  fields: (t) => ({
    text: t.exposeString('text', { description: 'All of it so far.' }),
    streaming: t.exposeBoolean('open'),
  }),
});

entryType('TOOL').implement({
  interfaces,
  description: 'A tool that the model called.',
  fields: (t) => ({
    tool: t.string({ resolve: (entry) => dataOf(entry).tool ?? '' }),
    summary: t.exposeString('text', { description: 'A few words, such as `Read workflow disk-check`.' }),
    running: t.exposeBoolean('open'),
    error: t.field({ type: FailureType, nullable: true, resolve: (entry) => dataOf(entry).error }),
  }),
});

entryType('NOTE').implement({
  interfaces,
  description: 'A word from the server, such as why a turn ended early.',
  fields: (t) => ({
    text: t.exposeString('text'),
    error: t.field({ type: FailureType, nullable: true, resolve: (entry) => dataOf(entry).error }),
  }),
});

entryType('PREVIEW').implement({
  interfaces,
  description: 'What a run would have done when it was previewed.',
  fields: (t) => ({
    workflowId: t.id({ resolve: (entry) => dataOf(entry).workflowId ?? '' }),
    preview: t.field({
      type: RunPreviewType,
      resolve: (entry) => (dataOf(entry) as Required<EntryData>).preview,
    }),
  }),
});

entryType('PROPOSAL').implement({
  interfaces,
  description: 'What the copilot proposed in one turn.',
  fields: (t) => ({
    proposal: t.prismaField({
      type: ProposalType,
      resolve: (query, entry, _args, { rows }) =>
        rows.proposal.findUniqueOrThrow({ ...query, where: { id: entry.subjectId ?? '' } }),
    }),
  }),
});

entryType('OFFER').implement({
  interfaces,
  description: 'An action that waits for a click.',
  fields: (t) => ({
    offer: t.prismaField({
      type: OfferType,
      resolve: (query, entry, _args, { rows }) =>
        rows.offer.findUniqueOrThrow({ ...query, where: { id: entry.subjectId ?? '' } }),
    }),
  }),
});

entryType('RUN').implement({
  interfaces,
  description: 'A run that the thread started. It is sent again when the run ends.',
  fields: (t) => ({
    run: t.prismaField({
      type: RunType,
      nullable: true,
      description: 'Null once the run has been deleted.',
      resolve: (query, entry, _args, { rows }) =>
        rows.run.findUnique({ ...query, where: { id: entry.subjectId ?? '' } }),
    }),
  }),
});

entryType('HISTORY').implement({
  interfaces,
  description: 'Runs that the copilot listed.',
  fields: (t) => ({
    runs: t.prismaField({
      type: [RunType],
      description: 'At most 50, newest first.',
      resolve: (query, entry, _args, { rows }) =>
        rows.run.findMany({
          ...query,
          where: { id: { in: dataOf(entry).runIds ?? [] } },
          orderBy: { id: 'desc' },
        }),
    }),
  }),
});

builder.prismaObjectField(ThreadType, 'entries', (t) =>
  t.connection(
    {
      type: ThreadEntryType,
      description: 'Newest first.',
      resolve: (thread, args, { rows }) =>
        resolveCursorConnection(
          { args, defaultSize: DEFAULT_PAGE_SIZE, maxSize: MAX_PAGE_SIZE, toCursor: (entry) => entry.id },
          ({ after, before, inverted, limit }: ResolveCursorConnectionArgs) => {
            const from = after ?? before;
            return rows.threadEntry.findMany({
              where: { threadId: thread.id },
              orderBy: [{ position: inverted ? 'asc' : 'desc' }, { id: inverted ? 'asc' : 'desc' }],
              take: limit,
              ...(from && { cursor: { id: from }, skip: 1 }),
            });
          },
        ),
    },
    { name: 'ThreadEntryConnection' },
    { name: 'ThreadEntryEdge' },
  ),
);

const ThreadUpdateType = builder.objectRef<ThreadUpdate>('ThreadUpdate').implement({
  description: 'A thread as it is now, with what changed in it.',
  fields: (t) => ({
    revision: t.exposeInt('revision', { description: 'Pass it as `after` to go on from here.' }),
    thread: t.expose('thread', { type: ThreadType }),
    entries: t.expose('entries', {
      type: [ThreadEntryType],
      description: 'Those added or changed. Each replaces the entry with its id.',
    }),
  }),
});

builder.subscriptionField('threadChanged', (t) =>
  t.field({
    type: ThreadUpdateType,
    description: 'Follows one of your threads. It fires at once, and completes when the thread is deleted.',
    authScopes: { may: 'enter' },
    args: {
      threadId: t.arg.id({ required: true }),
      after: t.arg.int({
        description: 'A revision. 0 replays the whole thread; by default nothing is replayed.',
      }),
    },
    subscribe: (_root, { threadId, after }, { services, actor }) =>
      services.copilot.follow(actor, threadId, after ?? null),
    resolve: (update) => update as ThreadUpdate,
  }),
);
