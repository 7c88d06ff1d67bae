import { promptOf } from '../../../automations/occurrences.ts';
import { slotsOf } from '../../../automations/slots.ts';
import { statusOf } from '../../../automations/summaries.ts';
import { shortened } from '../../../automations/text.ts';
import { type Occurrence, SuppressionReason } from '../../../platform/generated/prisma/client.ts';
import { parseJson } from '../../../platform/json.ts';
import { builder, FailureType } from '../../builder.ts';
import type { Context } from '../../context.ts';
import { seeking } from '../../paging.ts';
import { AutomationType } from './automation.ts';
import { longJson, RunStatusEnum, RunType } from '../runs/runs.ts';
import { filedWith } from '../../../access/visible-rows.ts';

export const OccurrenceType = builder.prismaObject('Occurrence', {
  description: 'One firing of an automation, and one turn of its conversation.',
  // A payload can be megabytes, so rows are read with only the columns that a query asks for.
  select: { id: true, status: true, runId: true, finishedAt: true },
  fields: (t) => ({
    id: t.exposeID('id'),
    number: t.exposeInt('number', { description: 'From 1.' }),
    automation: t.relation('automation'),
    revision: t.exposeInt('revision', { description: 'The revision that it started with.' }),
    status: t.field({
      type: RunStatusEnum,
      description: 'RUNNING also between two attempts.',
      resolve: (occurrence, _args, { services }) => statusOf(services.db, occurrence),
    }),
    dueAt: t.expose('dueAt', {
      type: 'DateTime',
      nullable: true,
      description: "The tick's time on the grid; null when no schedule fired it.",
    }),
    missedTicks: t.exposeInt('missedTicks', { description: 'The earlier ticks that it stands in for.' }),
    merged: t.exposeInt('merged', {
      description: 'How many repeats with its `dedupeKey` were merged into it.',
    }),
    key: t.exposeString('key', { nullable: true, description: 'The `dedupeKey` as it rendered.' }),
    resolvedAt: t.expose('resolvedAt', {
      type: 'DateTime',
      nullable: true,
      description:
        'When an arrival met `resolveWhen` for its key. If that cut it short, it is CANCELLED with the code `resolved`.',
    }),
    cause: t.exposeString('cause', { description: 'One line naming the trigger.' }),
    instruction: t.exposeString('instruction', { nullable: true }),
    prompt: t.string({
      description: 'The cause, then the instruction.',
      select: { cause: true, instruction: true },
      resolve: promptOf,
    }),
    payload: t.field({
      type: 'JSON',
      nullable: true,
      resolve: ({ id }, _args, context) => longJson(context.services.automations.payloadOf(id), context),
    }),
    headers: t.field({
      type: 'JSON',
      nullable: true,
      description: "A webhook call's harmless headers, which templates read as `trigger.headers`.",
      select: { headers: true },
      resolve: ({ headers }) => parseJson(headers ?? 'null'),
    }),
    answer: t.string({
      nullable: true,
      description: "The last attempt's response, once the occurrence has ended.",
      args: { maxLength: t.arg.int({ description: 'Cuts it to this many characters.' }) },
      async resolve({ finishedAt, runId }, { maxLength }, { services, reply }) {
        const result = finishedAt && runId ? await services.runs.result(runId) : undefined;
        if (!result) return null;
        return reply.fetchInTurn(async () => {
          const { response } = await result.read();
          return response && shortened(response, maxLength || Infinity);
        });
      },
    }),
    error: t.field({
      type: FailureType,
      nullable: true,
      description: 'Why it, or its latest attempt, failed or was dropped.',
      select: { errorCode: true, errorMessage: true },
      resolve: ({ errorCode, errorMessage }) =>
        errorCode ? { code: errorCode, message: errorMessage ?? '' } : null,
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime' }),
    startedAt: t.expose('startedAt', { type: 'DateTime', nullable: true }),
    finishedAt: t.expose('finishedAt', { type: 'DateTime', nullable: true }),
    attempts: t.exposeInt('attempts', { description: 'Zero if no run could start.' }),
    lastRunId: t.exposeID('runId', { nullable: true }),
    lastRun: t.prismaField({
      type: RunType,
      nullable: true,
      description: 'Its newest attempt.',
      resolve: (query, { runId }, _args, { rows }) =>
        runId === null ? null : rows.run.findUnique({ ...query, where: { id: runId } }),
    }),
    runs: t.prismaField({
      type: [RunType],
      description: 'One for each attempt, oldest first.',
      resolve: (query, { id }, _args, { rows }) =>
        rows.run.findMany({
          ...query,
          where: { occurrenceId: id },
          orderBy: { createdAt: 'asc' },
        }),
    }),
  }),
});

const SuppressionReasonEnum = builder.enumType('SuppressionReason', {
  description: 'LOOP: the event descends from this automation. CHAIN_TOO_LONG: from five automations.',
  values: Object.values(SuppressionReason),
});

const SuppressionType = builder.prismaObject('Suppression', {
  description: 'An event or webhook delivery that matched an automation and did not fire it.',
  fields: (t) => ({
    id: t.exposeID('id'),
    reason: t.expose('reason', { type: SuppressionReasonEnum }),
    cause: t.exposeString('cause'),
    detail: t.exposeString('detail', { nullable: true }),
    at: t.expose('at', { type: 'DateTime' }),
  }),
});

export function findOccurrence(
  query: object,
  id: string | null,
  { rows }: Context,
): Promise<Occurrence | null> | null {
  return id === null ? null : rows.occurrence.findUnique({ ...query, where: { id } });
}

// Postgres can match the test for an error with its partial index, but not Prisma's cast of an enum.
const FAILED = { status: 'FAILED', errorCode: { not: null } } as const;

// Each list is a query of its own: Prisma pages a nested relation in memory, after reading all of it.
builder.prismaObjectFields(AutomationType, (t) => ({
  occurrences: t.prismaConnection(
    {
      type: OccurrenceType,
      cursor: 'automationId_number',
      description: 'Newest first.',
      args: { onlyFailed: t.arg.boolean() },
      resolve: (query, { id }, { onlyFailed }, { rows }) =>
        rows.occurrence.findMany(
          seeking({
            ...query,
            where: { automationId: id, ...(onlyFailed && FAILED) },
            orderBy: { number: 'desc' },
          }),
        ),
    },
    { name: 'OccurrenceConnection' },
    { name: 'OccurrenceEdge' },
  ),
  currentOccurrence: t.prismaField({
    type: OccurrenceType,
    nullable: true,
    description: 'The oldest one in progress.',
    resolve: (query, automation, _args, context) =>
      findOccurrence(
        query,
        slotsOf(automation).find(({ occurrenceId }) => occurrenceId)?.occurrenceId ?? null,
        context,
      ),
  }),
  lastOccurrence: t.prismaField({
    type: OccurrenceType,
    nullable: true,
    description: 'The one that ended last.',
    resolve: (query, automation, _args, context) =>
      findOccurrence(query, automation.lastOccurrenceId, context),
  }),
  suppressions: t.prismaConnection(
    {
      type: SuppressionType,
      cursor: 'id',
      description: 'Newest first.',
      resolve: (query, { id }, _args, { rows }) =>
        rows.suppression.findMany(
          seeking({
            ...query,
            where: { automationId: id },
            orderBy: { id: 'desc' },
          }),
        ),
    },
    { name: 'SuppressionConnection' },
    { name: 'SuppressionEdge' },
  ),
}));

builder.queryField('occurrence', (t) =>
  t.prismaField({
    type: OccurrenceType,
    nullable: true,
    description: 'One occurrence.',
    authScopes: { may: 'enter' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (query, _root, { id }, { rows, actor }) =>
      rows.occurrence.findUnique({ ...query, where: { id, automation: filedWith(actor, 'VIEW') } }),
  }),
);
