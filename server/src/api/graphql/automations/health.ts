import {
  type Excerpt,
  type Muting,
  mutingOf,
  type Unhealthy,
  type Waiting,
} from '../../../automations/health/overview.ts';
import type { Problem } from '../../../automations/health/reports.ts';
import { AppError } from '../../../platform/errors.ts';
import { builder, DEFAULT_PAGE_SIZE } from '../../builder.ts';
import { PersonType } from '../access/person.ts';
import { RunType } from '../runs/runs.ts';
import { WaitType } from '../runs/waits.ts';
import { AutomationStateEnum, AutomationType, HealthEnum } from './automation.ts';
import { AutomationReceiptType } from './commands.ts';

const optional = { nullable: true } as const;
const FIRST = { description: `How many to give; ${DEFAULT_PAGE_SIZE} by default.` };

function limitOf(first: number | null | undefined): number {
  if (first != null && first < 1) throw new AppError('invalid_input', 'first: Ask for at least 1.');
  return first ?? DEFAULT_PAGE_SIZE;
}

const ProblemType = builder.objectRef<Problem>('Problem').implement({
  description: 'What is wrong with one key of an automation, or that the automation is overdue.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'Unique within its automation.' }),
    key: t.exposeString('key', { ...optional, description: 'The `dedupeKey` as it rendered.' }),
    health: t.expose('health', { type: HealthEnum }),
    since: t.expose('since', { type: 'DateTime' }),
    reason: t.exposeString('reason'),
    failures: t.exposeInt('failures', { description: 'How many occurrences have failed in a row.' }),
    runId: t.exposeID('runId', { ...optional, description: 'The run that showed it last.' }),
    servers: t.stringList({
      description: 'Those on which it failed, and has not succeeded since.',
      resolve: (problem, _args, { services }) => services.automations.health.serversOf(problem),
    }),
  }),
});

const MuteType = builder.objectRef<Muting>('Mute').implement({
  description: 'Keeps the notices of an automation from its channels for a time.',
  fields: (t) => ({
    until: t.expose('until', { type: 'DateTime' }),
    reason: t.exposeString('reason'),
    by: t.prismaField({
      type: PersonType,
      ...optional,
      resolve: (query, { byId }, _args, { rows }) =>
        byId === null ? null : rows.person.findUnique({ ...query, where: { id: byId } }),
    }),
  }),
});

builder.prismaObjectFields(AutomationType, (t) => ({
  health: t.field({
    type: HealthEnum,
    description: 'That of its worst problem. An archived automation is OK.',
    resolve: async ({ id }, _args, { services }) =>
      (await services.automations.health.reportOf(id)).worst?.health ?? 'OK',
  }),
  worstProblem: t.field({
    type: ProblemType,
    ...optional,
    description: 'Since when, and why, it has its `health`. Null when that is OK.',
    resolve: async ({ id }, _args, { services }) => (await services.automations.health.reportOf(id)).worst,
  }),
  problemCount: t.int({
    resolve: async ({ id }, _args, { services }) =>
      (await services.automations.health.reportOf(id)).problemCount,
  }),
  problems: t.field({
    type: [ProblemType],
    description: 'The worst first, and among equals the oldest.',
    args: { first: t.arg.int(FIRST) },
    resolve: ({ id }, { first }, { services }) => services.automations.health.problemsOf(id, limitOf(first)),
  }),
  lastSuccessAt: t.expose('lastSuccessAt', { type: 'DateTime', ...optional }),
  overdueAt: t.expose('overdueAt', {
    type: 'DateTime',
    ...optional,
    description:
      'It is overdue from then on, unless it succeeds. Null while paused, or with no `expectSuccessWithin`.',
  }),
  mute: t.field({
    type: MuteType,
    ...optional,
    description: 'Null unless it is muted now.',
    resolve: (row, _args, { services }) => mutingOf(row, services.clock.now()),
  }),
}));

const UnhealthyType = builder.objectRef<Unhealthy>('UnhealthyAutomation').implement({
  description: 'An automation whose health is not OK. `Automation` explains the fields.',
  fields: (t) => ({
    id: t.exposeID('id'),
    title: t.exposeString('title'),
    state: t.expose('state', { type: AutomationStateEnum }),
    worstProblem: t.expose('worst', { type: ProblemType }),
    problemCount: t.exposeInt('problemCount'),
    mute: t.expose('mute', { type: MuteType, ...optional }),
  }),
});

const WaitingType = builder.objectRef<Waiting>('WaitingRun').implement({
  description: 'An open wait, with what it is about and what it holds up.',
  fields: (t) => ({
    id: t.exposeID('id', { description: "The wait's." }),
    title: t.exposeString('title', { description: "Its automation's, or else its run's." }),
    automationId: t.exposeID('automationId', optional),
    runId: t.exposeID('runId'),
    key: t.exposeString('key', optional),
    queuedBehind: t.exposeInt('queuedBehind', {
      description: 'How many queued occurrences it is in the way of.',
    }),
    wait: t.prismaField({
      type: WaitType,
      ...optional,
      resolve: (query, { id }, _args, { rows }) => rows.wait.findUnique({ ...query, where: { id } }),
    }),
  }),
});

const UnhealthyListType = builder.objectRef<Excerpt<Unhealthy>>('UnhealthyList').implement({
  description: 'The first of the unhealthy automations.',
  fields: (t) => ({ nodes: t.expose('rows', { type: [UnhealthyType] }), totalCount: t.exposeInt('total') }),
});

const WaitingListType = builder.objectRef<Excerpt<Waiting>>('WaitingList').implement({
  description: 'The first of the open waits.',
  fields: (t) => ({ nodes: t.expose('rows', { type: [WaitingType] }), totalCount: t.exposeInt('total') }),
});

builder.queryFields((t) => ({
  unhealthy: t.field({
    type: UnhealthyListType,
    description:
      'The worst first, and among equals the newest. `automations(health:)` pages through all of them.',
    authScopes: { may: 'enter' },
    args: { first: t.arg.int(FIRST) },
    resolve: (_root, { first }, { services, actor }) =>
      services.automations.health.unhealthy(actor, limitOf(first)),
  }),
  waiting: t.field({
    type: WaitingListType,
    description:
      'The oldest open wait of each automation or other run, then the next of each. `waits` pages through all of them.',
    authScopes: { may: 'enter' },
    args: { first: t.arg.int(FIRST) },
    resolve: (_root, { first }, { services, actor }) =>
      services.automations.health.waiting(actor, limitOf(first)),
  }),
  latestRuns: t.prismaField({
    type: [RunType],
    description:
      'The runs that ended last, or the newest that have not, with at most one of each automation.',
    authScopes: { may: 'enter' },
    args: { finished: t.arg.boolean({ required: true }), first: t.arg.int(FIRST) },
    async resolve(query, _root, { finished, first }, { services, actor, rows }) {
      const ids = await services.automations.health.latestRuns(actor, { finished, limit: limitOf(first) });
      const runs = await rows.run.findMany({ ...query, where: { id: { in: ids } } });
      return runs.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
    },
  }),
}));

builder.mutationFields((t) => {
  const command = { type: AutomationReceiptType, authScopes: { may: 'author' } } as const;
  const target = () => ({ commandId: t.arg.id({ required: true }), id: t.arg.id({ required: true }) });
  return {
    muteAutomation: t.field({
      ...command,
      description: 'Keeps its notices from its channels for a time. Its health and the inbox are as before.',
      args: {
        ...target(),
        duration: t.arg.string({ required: true, description: 'Such as 4h; at most 366d.' }),
        reason: t.arg.string({ required: true }),
      },
      resolve: (_root, args, { services, actor }) => services.automations.health.mute(actor, args),
    }),
    unmuteAutomation: t.field({
      ...command,
      description: 'Ends a mute now. Its channels are then told what is still wrong.',
      args: target(),
      resolve: (_root, args, { services, actor }) => services.automations.health.unmute(actor, args),
    }),
    clearAutomationProblems: t.field({
      ...command,
      description:
        'Forgets failures that nothing will mend, such as those of a retired host: one problem, one key, or all. ' +
        'History stays, and being overdue cannot be cleared.',
      args: { ...target(), problemId: t.arg.id(), key: t.arg.string() },
      resolve: (_root, args, { services, actor }) => services.automations.health.clear(actor, args),
    }),
  };
});
