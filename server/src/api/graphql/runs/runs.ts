import type { Receipt } from '../../../platform/commands.ts';
import type { Person, Run } from '../../../platform/generated/prisma/client.ts';
import { RunSource, RunStatus, WaitDecision, WaitKind } from '../../../platform/generated/prisma/enums.ts';
import { parseJson, type Json, type JsonObject } from '../../../platform/json.ts';
import type { LongText } from '../../../platform/long-column.ts';
import type { FailedCleanup } from '../../../runs/interpreter/shortfalls.ts';
import { NODE_STATUSES } from '../../../runs/ledger/events.ts';
import type { RunResult } from '../../../runs/result.ts';
import { builder, FailureType } from '../../builder.ts';
import type { Context } from '../../context.ts';
import { seeking } from '../../paging.ts';
import { PersonType } from '../access/person.ts';
import { mayReadTyped } from '../../../access/policy.ts';

export const RunStatusEnum = builder.enumType('RunStatus', {
  description:
    'WAITING is a parked run: it holds no worker until a person answers, a sleep ends or it queues again for a call.',
  values: Object.values(RunStatus),
});
export const NodeStatusEnum = builder.enumType('NodeStatus', { values: NODE_STATUSES });
export const WaitKindEnum = builder.enumType('WaitKind', { values: Object.values(WaitKind) });
export const WaitDecisionEnum = builder.enumType('WaitDecision', {
  description: 'RESUME also approves. SKIP outputs empty text and lets the run go on. REJECT fails the node.',
  values: Object.values(WaitDecision),
});
const RunSourceEnum = builder.enumType('RunSource', { values: Object.values(RunSource) });

const parsed = (text: string | null) => parseJson(text ?? 'null');

async function resultOf(runId: string, { services, reply }: Context): Promise<RunResult | undefined> {
  const result = await services.runs.result(runId);
  return result && reply.fetch(result.bytes, result.read);
}

export async function longJson(text: Promise<LongText>, { reply }: Context): Promise<Json> {
  const { bytes, read } = await text;
  return parsed(await reply.fetch(bytes, read));
}

export function findPerson(
  query: object,
  id: string | null,
  { rows }: Context,
): Promise<Person | null> | null {
  return id === null ? null : rows.person.findUnique({ ...query, where: { id } });
}

const FailedCleanupType = builder.objectRef<FailedCleanup>('FailedCleanup').implement({
  description: 'An `always` or `undoes` node that failed, or that a cancel stopped.',
  fields: (t) => ({ path: t.exposeString('path'), error: t.expose('error', { type: FailureType }) }),
});

export const RunType = builder.prismaObject('Run', {
  description: 'One execution of a workflow or script.',
  // An output can be megabytes, so rows are read with only the columns that a query asks for.
  select: { id: true },
  fields: (t) => ({
    id: t.exposeID('id'),
    name: t.exposeString('name', { description: "The workflow's name, or the script's id." }),
    status: t.expose('status', { type: RunStatusEnum }),
    source: t.expose('source', { type: RunSourceEnum }),
    workflowId: t.exposeID('workflowId', { nullable: true }),
    scriptId: t.exposeID('scriptId', { nullable: true, description: 'Set for a one-off script run.' }),
    automationId: t.exposeID('automationId', { nullable: true }),
    automationTitle: t.string({
      nullable: true,
      select: { automationId: true },
      async resolve({ automationId: id }, _args, { rows }) {
        if (id === null) return null;
        return (await rows.automation.findUnique({ where: { id }, select: { title: true } }))?.title;
      },
    }),
    rerunOf: t.exposeID('rerunOf', { nullable: true, description: 'The run that this one repeats.' }),
    owner: t.prismaField({
      type: PersonType,
      nullable: true,
      select: { ownerId: true },
      resolve: (query, run, _args, context) => findPerson(query, (run as Run).ownerId, context),
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime' }),
    startedAt: t.expose('startedAt', { type: 'DateTime', nullable: true }),
    finishedAt: t.expose('finishedAt', { type: 'DateTime', nullable: true }),
    inputs: t.field({
      type: 'JSON',
      description: 'A password shows as `*****`, or as the secret that it names.',
      resolve: ({ id }, _args, context) => longJson(context.services.runs.inputsOf(id), context),
    }),
    trigger: t.field({
      type: 'JSON',
      description:
        "What templates see as `trigger`. A one-off script's values are only for those who could repeat it.",
      select: { workflowId: true, filedUnder: true },
      async resolve(run, _args, context) {
        const trigger = (await longJson(context.services.runs.triggerOf(run.id), context)) as JsonObject;
        return mayReadTyped(context.actor, run) ? trigger : { ...trigger, payload: null };
      },
    }),
    output: t.field({
      type: 'JSON',
      nullable: true,
      description: "The one sink's output, or the list of them.",
      resolve: async ({ id }, _args, context) => (await resultOf(id, context))?.output,
    }),
    response: t.string({
      nullable: true,
      description: "The sinks' outputs as text.",
      resolve: async ({ id }, _args, context) => (await resultOf(id, context))?.response,
    }),
    outputTooLarge: t.boolean({
      description:
        "The sinks' outputs pass 8 MB together, so `output` is null. Read each with `node(path:)`.",
      resolve: async ({ id }, _args, { services }) => (await services.runs.result(id))?.isTooLarge ?? false,
    }),
    error: t.field({
      type: FailureType,
      nullable: true,
      select: { errorCode: true, errorMessage: true },
      resolve: ({ errorCode, errorMessage }) =>
        errorCode ? { code: errorCode, message: errorMessage ?? '' } : null,
    }),
    failedPath: t.exposeString('failedPath', {
      nullable: true,
      description: 'The node whose failure ended the run.',
    }),
    toleratedFailures: t.exposeInt('toleratedFailures', {
      description:
        'Servers, map items and `onError: continue` nodes that failed without failing the run. Counted when it ends.',
    }),
    toleratedOutOf: t.exposeInt('toleratedOutOf', {
      nullable: true,
      description: "How many servers or items there were, when all those failures are among one node's.",
    }),
    cleaningUp: t.boolean({
      description:
        'It was cancelled or resolved and has not ended: its nodes are stopping, or its cleanup nodes are running.',
      select: { cancelledAt: true, resolvedAt: true, finishedAt: true },
      resolve: (run) => (run.cancelledAt ?? run.resolvedAt) !== null && run.finishedAt === null,
    }),
    resolvedAt: t.expose('resolvedAt', {
      type: 'DateTime',
      nullable: true,
      description:
        'When its cause went away. It ends CANCELLED, unless work in progress completes it or fails.',
    }),
    cancelledAt: t.expose('cancelledAt', { type: 'DateTime', nullable: true }),
    cancelledBy: t.prismaField({
      type: PersonType,
      nullable: true,
      select: { cancelledBy: true },
      resolve: (query, run, _args, context) => findPerson(query, (run as Run).cancelledBy, context),
    }),
    failedCleanups: t.field({
      type: [FailedCleanupType],
      description: 'The first 100, at any depth, once the run has ended.',
      select: { failedCleanups: true },
      resolve: (run) => JSON.parse(run.failedCleanups ?? '[]') as FailedCleanup[],
    }),
    waits: t.relation('waits', {
      description: 'The open waits, at any depth.',
      query: { where: { closedAt: null }, orderBy: { id: 'asc' } },
    }),
    answeredWaits: t.relation('waits', {
      description: 'The newest 500 waits that someone answered, those whose answers it has kept included.',
      query: { where: { decision: { not: null } }, orderBy: { id: 'asc' }, take: -500 },
    }),
  }),
});

export const RunReceiptType = builder.objectRef<Receipt<string>>('RunReceipt').implement({
  fields: (t) => ({
    duplicate: t.exposeBoolean('duplicate', {
      description: 'True when this commandId had been applied before.',
    }),
    run: t.prismaField({
      type: RunType,
      // Scripts mostly ask for the id alone, and the receipt has that.
      resolve: (query, { result: id }, _args, { rows }) =>
        Object.keys(query.select ?? {}).join() === 'id'
          ? ({ id } as Run)
          : rows.run.findUniqueOrThrow({ ...query, where: { id } }),
    }),
  }),
});

builder.prismaObjectField(RunType, 'reruns', (t) =>
  t.prismaField({
    type: [RunType],
    description: 'The newest 20 runs that repeat this one, newest first.',
    resolve: (query, { id }, _args, { rows }) =>
      rows.run.findMany({
        ...query,
        where: { rerunOf: id },
        orderBy: { id: 'desc' },
        take: 20,
      }),
  }),
);

builder.queryFields((t) => ({
  run: t.prismaField({
    type: RunType,
    nullable: true,
    description: 'One run.',
    authScopes: { may: 'enter' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (query, _root, { id }, { rows }) => rows.run.findUnique({ ...query, where: { id } }),
  }),
  runs: t.prismaConnection(
    {
      type: RunType,
      cursor: 'id',
      description: 'Newest first.',
      authScopes: { may: 'enter' },
      args: {
        workflowId: t.arg.id(),
        scriptId: t.arg.id(),
        automationId: t.arg.id(),
        status: t.arg({ type: RunStatusEnum }),
        statuses: t.arg({ type: [RunStatusEnum], description: 'Any of these.' }),
        source: t.arg({ type: RunSourceEnum }),
        mine: t.arg.boolean({ description: 'With true, only those that you started.' }),
        server: t.arg.string({ description: 'The name or an alias of a server that the run reached.' }),
        since: t.arg({ type: 'DateTime', description: 'Created at or after this time.' }),
        until: t.arg({ type: 'DateTime', description: 'Created before this time.' }),
        search: t.arg.string({
          description:
            "Part of a name, workflow id or error, or of a failed server's name or error. Or a whole run id.",
        }),
      },
      resolve: async (query, _root, filter, { services, actor, rows }) =>
        rows.run.findMany(
          seeking({ ...query, orderBy: { id: 'desc' }, where: await services.runs.matching(actor, filter) }),
        ),
    },
    { name: 'RunConnection' },
    { name: 'RunEdge' },
  ),
}));
