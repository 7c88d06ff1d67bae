import { z } from 'zod';
import { cadenceOf } from '../../../automations/trigger.ts';
import { type Definition, parseDefinition, type RetryPolicy } from '../../../automations/definition.ts';
import { hasMissedItsTime } from '../../../automations/progress.ts';
import { nextRetry, slotsOf } from '../../../automations/slots.ts';
import { hasOpenWaits } from '../../../automations/summaries.ts';
import { previewTrigger, type TriggerPreview } from '../../../automations/trigger-preview.ts';
import type { Automation } from '../../../platform/generated/prisma/client.ts';
import { AutomationState, Health } from '../../../platform/generated/prisma/enums.ts';
import { inAnyOf } from '../../../platform/search.ts';
import { builder } from '../../builder.ts';
import { seeking, sortedConnection } from '../../paging.ts';
import { PersonType } from '../access/person.ts';
import { ETAG } from '../etag.ts';
import { AutomationInput, ContextModeEnum, editOf, ToolApprovalEnum } from './input.ts';
import { TriggerType } from './triggers.ts';
import { refreshed } from '../../context.ts';
import { filedWith } from '../../../access/visible-rows.ts';

export const HealthEnum = builder.enumType('Health', {
  description:
    'From best to worst. DEGRADED: it succeeded in spite of failures. FAILING: a failure that nothing has mended. ' +
    'OVERDUE: no success within `expectSuccessWithin`. CANNOT_START: an occurrence could not even have a run.',
  values: Object.values(Health),
});

export const AutomationStateEnum = builder.enumType('AutomationState', {
  description:
    'COMPLETED means that its trigger will not fire again. Run now still works until it is ARCHIVED.',
  values: Object.values(AutomationState),
});

const dateOf = (text: string | null | undefined) => (text ? new Date(text) : null);
const optional = { nullable: true } as const;

const RetryPolicyType = builder.objectRef<RetryPolicy>('RetryPolicy').implement({
  description: 'How a failed occurrence is tried again.',
  fields: (t) => ({
    attempts: t.exposeInt('attempts'),
    delay: t.exposeString('delay'),
    maxDelay: t.exposeString('maxDelay'),
  }),
});

const definitions = new WeakMap<object, Definition>();

export function definitionOf(row: Pick<Automation, 'definition'>): Definition {
  const definition = definitions.get(row) ?? parseDefinition(row.definition);
  definitions.set(row, definition);
  return definition;
}

const defined =
  <Name extends keyof Definition>(name: Name) =>
  (row: Automation) =>
    definitionOf(row)[name];

const RevisionType = builder.prismaObject('AutomationRevision', {
  description: 'An automation as one edit left it.',
  fields: (t) => ({
    revision: t.exposeInt('revision'),
    definition: t.field({ type: 'JSON', resolve: definitionOf }),
    createdAt: t.expose('createdAt', { type: 'DateTime' }),
    author: t.prismaField({
      type: PersonType,
      ...optional,
      resolve: (query, { authorId }, _args, { rows }) =>
        rows.person.findUnique({ ...query, where: { id: authorId } }),
    }),
  }),
});

export const AutomationType = builder.prismaObject('Automation', {
  description:
    'A workflow with inputs, a trigger, a context mode and a policy. `AutomationInput` explains them.',
  fields: (t) => ({
    id: t.exposeID('id'),
    title: t.exposeString('title'),
    folder: t.exposeString('folder', optional),
    state: t.expose('state', { type: AutomationStateEnum }),
    etag: t.exposeString('etag', ETAG),
    revision: t.exposeInt('revision'),
    runsAs: t.prismaField({
      type: PersonType,
      ...optional,
      description: 'Whoever last changed what it does. Null for one that Watchbill made.',
      resolve: (query, { ownerId }, _args, { rows }) =>
        rows.person.findUnique({ ...query, where: { id: ownerId } }),
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime' }),
    workflowId: t.exposeID('workflowId', { ...optional, description: 'Null for a heartbeat monitor.' }),
    workflowVersion: t.int({ ...optional, resolve: defined('workflowVersion') }),
    prompt: t.string({ ...optional, resolve: defined('prompt') }),
    inputs: t.field({ type: 'JSON', resolve: defined('inputs') }),
    trigger: t.field({ type: TriggerType, resolve: defined('trigger') }),
    cadence: t.string({
      description: 'The trigger in words.',
      resolve: (row) => cadenceOf(definitionOf(row).trigger),
    }),
    hasWebhookSecret: t.boolean({ resolve: (row) => row.sealedWebhookSecret !== null }),
    context: t.field({ type: ContextModeEnum, resolve: defined('context') }),
    toolApproval: t.field({ type: ToolApprovalEnum, resolve: defined('toolApproval') }),
    maxRuns: t.int({ ...optional, resolve: defined('maxRuns') }),
    runsSpent: t.exposeInt('runsSpent', {
      description: 'How many occurrences have counted against `maxRuns`.',
    }),
    stopAt: t.field({ type: 'DateTime', ...optional, resolve: (row) => dateOf(definitionOf(row).stopAt) }),
    skills: t.idList({ resolve: defined('skills') }),
    workspace: t.id({ ...optional, resolve: defined('workspace') }),
    channels: t.idList({ ...optional, resolve: defined('channels') }),
    retry: t.field({ type: RetryPolicyType, resolve: defined('retry') }),
    keepQuietFor: t.string({ ...optional, resolve: defined('keepQuietFor') }),
    expectSuccessWithin: t.string({ ...optional, resolve: defined('expectSuccessWithin') }),
    notifyAfterFailures: t.int({ ...optional, resolve: defined('notifyAfterFailures') }),
    nextRunAt: t.expose('nextRunAt', {
      type: 'DateTime',
      ...optional,
      description: 'The next tick. It lies in the past while a run holds it up.',
    }),
    missed: t.boolean({
      description:
        'Its Once trigger will not fire, and nothing has run since that time, as after a pause that outlasted it.',
      resolve: (row, _args, { services }) =>
        hasMissedItsTime(
          { ...row, definition: definitionOf(row), slots: slotsOf(row) },
          services.clock.now(),
        ),
    }),
    busy: t.boolean({
      description: 'A run is in progress, or a retry is pending.',
      resolve: (row) => slotsOf(row).length > 0,
    }),
    currentRunId: t.id({
      ...optional,
      description: 'The first of `currentRunIds`.',
      resolve: (row) => slotsOf(row)[0]?.runId,
    }),
    currentRunIds: t.idList({
      description: 'The runs in progress, and the failed ones that await a retry, oldest first.',
      resolve: (row) => slotsOf(row).flatMap(({ runId }) => runId ?? []),
    }),
    retryAt: t.field({
      type: 'DateTime',
      ...optional,
      description: 'When the next pending retry starts.',
      resolve: (row) => nextRetry(slotsOf(row)),
    }),
    queued: t.exposeInt('queued', { description: 'How many occurrences wait for their turn.' }),
    waiting: t.boolean({
      description: 'One of its runs has an open wait.',
      resolve: (row, _args, { services }) => hasOpenWaits(services.db, slotsOf(row)),
    }),
    unseenCount: t.int({
      description: 'How many of its notices you have not seen, up to 100.',
      resolve: (row, _args, { services, actor }) => services.automations.inbox.unseenCount(actor, row.id),
    }),
    revisions: t.prismaConnection(
      {
        type: RevisionType,
        cursor: 'automationId_revision',
        description: 'Newest first.',
        resolve: (query, { id }, _args, { rows }) =>
          rows.automationRevision.findMany(
            seeking({
              ...query,
              where: { automationId: id },
              orderBy: { revision: 'desc' },
            }),
          ),
      },
      { name: 'AutomationRevisionConnection' },
      { name: 'AutomationRevisionEdge' },
    ),
  }),
});

const TriggerPreviewType = builder.objectRef<TriggerPreview>('TriggerPreview').implement({
  description: 'When an automation would fire.',
  fields: (t) => ({
    cadence: t.exposeString('cadence'),
    nextRuns: t.expose('nextRuns', { type: ['DateTime'], description: 'Up to three.' }),
    paused: t.exposeBoolean('paused', {
      description: 'It is paused, and `nextRuns` hold only once it is resumed.',
    }),
  }),
});

const placeSchema = z.object({ folder: z.string().nullable(), title: z.string(), id: z.string() });

builder.queryFields((t) => ({
  automation: t.prismaField({
    type: AutomationType,
    ...optional,
    description: 'One automation.',
    authScopes: { may: 'enter' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (query, _root, { id }, { rows }) => rows.automation.findUnique({ ...query, where: { id } }),
  }),
  automations: t.connection(
    {
      type: AutomationType,
      description: 'By folder, then by title.',
      authScopes: { may: 'enter' },
      args: {
        states: t.arg({ type: [AutomationStateEnum], description: 'Any of these; all by default.' }),
        health: t.arg({ type: [HealthEnum], description: 'Any of these. It leaves out the archived ones.' }),
        workflowId: t.arg.id(),
        runnable: t.arg.boolean({ description: 'With true, only those that you may run.' }),
        search: t.arg.string({ description: 'Part of an id, title or folder.' }),
      },
      resolve: (
        _root,
        { states, health, workflowId, runnable, search, ...args },
        { services, actor, rows },
      ) =>
        sortedConnection(args, placeSchema, async (page) =>
          rows.automation.findMany(
            seeking({
              ...page,
              orderBy: [{ folder: { sort: 'asc', nulls: 'last' } }, { title: 'asc' }, { id: 'asc' }],
              where: {
                id: { in: health ? await services.automations.health.idsWith(actor, health) : undefined },
                state: { in: states ?? undefined },
                AND: runnable ? filedWith(actor, 'RUN') : undefined,
                workflowId: workflowId ?? undefined,
                OR: inAnyOf(['id', 'title', 'folder'], search),
              },
            }),
          ),
        ),
    },
    { name: 'AutomationConnection' },
    { name: 'AutomationEdge' },
  ),
  upcomingAutomations: t.prismaField({
    type: [AutomationType],
    description: 'The ten automations whose next ticks are soonest.',
    authScopes: { may: 'enter' },
    resolve: (query, _root, _args, { rows }) =>
      rows.automation.findMany({
        ...query,
        where: { nextRunAt: { not: null } },
        orderBy: { nextRunAt: 'asc' },
        take: 10,
      }),
  }),
  previewTrigger: t.field({
    type: TriggerPreviewType,
    description: 'When an automation with this trigger, `maxRuns` and `stopAt` would fire. It saves nothing.',
    authScopes: { may: 'enter' },
    args: {
      input: t.arg({ type: AutomationInput, required: true }),
      id: t.arg.id({
        description: 'Previews an edit of this automation, with its grid and the runs that it has spent.',
      }),
    },
    resolve: (_root, { input, id }, { services, actor }) =>
      previewTrigger(services.db, actor, { input: editOf(input).input, id }, services.clock.now()),
  }),
}));

builder.subscriptionField('automationChanged', (t) =>
  t.prismaField({
    type: AutomationType,
    description:
      'Fires when this automation, or any, is created, edited or controlled, or an occurrence moves on.',
    authScopes: { may: 'enter' },
    args: { id: t.arg.id() },
    subscribe: (_root, { id }, context) =>
      context.services.automations.watch(id ?? null, async () => (await refreshed(context)).rows),
    resolve: (query, id, _args, { rows }) =>
      rows.automation.findUniqueOrThrow({ ...query, where: { id: id as string } }),
  }),
);
