import { askedOf } from '../../../access/answering.ts';
import type { Prisma, WaitAnswer } from '../../../platform/generated/prisma/client.ts';
import { parseJson } from '../../../platform/json.ts';
import { type RunSetting, starterOf } from '../../../runs/run-request.ts';
import type { NextServers } from '../../../runs/words.ts';
import { builder } from '../../builder.ts';
import type { Context } from '../../context.ts';
import { seeking } from '../../paging.ts';
import { PersonType } from '../access/person.ts';
import { findPerson, longJson, RunReceiptType, RunType, WaitDecisionEnum, WaitKindEnum } from './runs.ts';

const NextServersType = builder.objectRef<NextServers>('NextServers').implement({
  fields: (t) => ({
    names: t.exposeStringList('names'),
    undecidedWithin: t.exposeStringList('undecidedWithin', {
      description: 'The tags within which a server is chosen only later.',
    }),
  }),
});

const WaitAnswerType = builder.objectRef<WaitAnswer>('WaitAnswer').implement({
  description: "One person's answer.",
  fields: (t) => ({
    person: t.prismaField({
      type: PersonType,
      nullable: true,
      resolve: (query, { personId }, _args, context) => findPerson(query, personId, context),
    }),
    decision: t.expose('decision', { type: WaitDecisionEnum }),
    comment: t.exposeString('comment', {
      nullable: true,
      description: 'Masked, and so null until the run has taken the answer in.',
    }),
    at: t.expose('at', { type: 'DateTime' }),
  }),
});

/** An approver may see this much of the run, even one who may not see the run itself. */
const RUN = {
  run: {
    select: {
      name: true,
      filedUnder: true,
      automationId: true,
      occurrenceId: true,
      ownerId: true,
      setting: true,
    },
  },
} as const;
const IN_FULL = { ...RUN, answers: { orderBy: { number: 'asc' } } } as const;

export const WaitType = builder.prismaObject('Wait', {
  description: 'A parked node that needs a person.',
  fields: (t) => ({
    id: t.exposeID('id'),
    runId: t.exposeID('runId'),
    run: t.prismaField({
      type: RunType,
      nullable: true,
      description: 'Null only for a member who sees the wait because it names them, and may not see its run.',
      resolve: (query, { runId }, _args, { rows }) => rows.run.findUnique({ ...query, where: { id: runId } }),
    }),
    title: t.string({
      description: "Its automation's title, or else its workflow's name.",
      select: RUN,
      resolve: ({ run }, _args, { services }) => services.runs.titleOf(run),
    }),
    startedBy: t.prismaField({
      type: PersonType,
      nullable: true,
      description: 'Null when a trigger started its run.',
      select: RUN,
      resolve(query, wait, _args, context) {
        const { run } = wait as Prisma.WaitGetPayload<{ include: typeof RUN }>;
        return findPerson(query, starterOf(run, parseJson<RunSetting>(run.setting)), context);
      },
    }),
    inputs: t.field({
      type: 'JSON',
      description: "Its run's inputs.",
      resolve: ({ runId }, _args, context) => longJson(context.services.runs.inputsOf(runId), context),
    }),
    kind: t.expose('kind', { type: WaitKindEnum }),
    path: t.exposeString('path'),
    message: t.exposeString('message'),
    payload: t.field({ type: 'JSON', nullable: true, resolve: (wait) => parseJson(wait.payload) }),
    approval: t.exposeBoolean('approval', {
      description: 'Only RESUME, which approves, and REJECT are allowed.',
    }),
    approvers: t.stringList({
      description: 'The groups and addresses that alone may answer. With none, whoever may run it can.',
      resolve: (wait, _args, { services }) => services.runs.approversOf(wait),
    }),
    notStarter: t.exposeBoolean('notStarter', { description: 'Whoever started the run may not answer.' }),
    required: t.exposeInt('required', { description: 'How many people must approve.' }),
    answers: t.field({
      type: [WaitAnswerType],
      description: 'Those that count, oldest first.',
      select: IN_FULL,
      resolve: (wait, _args, { services }) => services.runs.answersTo(wait),
    }),
    whyNotAnswerable: t.string({
      nullable: true,
      description: 'Null when you can answer it now.',
      select: IN_FULL,
      resolve: (wait, _args, { services, actor }) => services.runs.objectionTo(actor, wait)?.message,
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime' }),
    closedAt: t.expose('closedAt', { type: 'DateTime', nullable: true }),
    decision: t.expose('decision', { type: WaitDecisionEnum, nullable: true }),
    answeredBy: t.prismaField({
      type: PersonType,
      nullable: true,
      description: 'Whose answer closed it.',
      resolve: (query, wait, _args, context) => findPerson(query, wait.answeredBy, context),
    }),
    keptFrom: t.exposeID('keptFrom', {
      nullable: true,
      description: 'The run in which it was answered, when a re-run has kept the answer.',
    }),
    nextServers: t.field({
      type: NextServersType,
      description:
        'Where the scripts that follow it will run, up to the next interrupt, as the vault stands now.',
      resolve: (wait, _args, { services }) => services.runs.nextServers(wait),
    }),
  }),
});

function openWaits(
  { answerable, runId }: { answerable?: boolean | null; runId?: string | null },
  { actor }: Context,
): Prisma.WaitWhereInput {
  return { ...(answerable ? askedOf(actor) : { closedAt: null }), runId: runId ?? undefined };
}

builder.queryFields((t) => ({
  wait: t.prismaField({
    type: WaitType,
    nullable: true,
    description: 'One wait, open or closed.',
    authScopes: { may: 'enter' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (query, _root, { id }, { rows }) => rows.wait.findUnique({ ...query, where: { id } }),
  }),
  waits: t.prismaConnection(
    {
      type: WaitType,
      cursor: 'id',
      description: 'The open waits of every run, oldest first.',
      authScopes: { may: 'enter' },
      args: {
        answerable: t.arg.boolean({ description: 'With true, only those that you can answer now.' }),
        runId: t.arg.id(),
      },
      totalCount: (_root, args, context) => context.rows.wait.count({ where: openWaits(args, context) }),
      resolve: (query, _root, args, context) =>
        context.rows.wait.findMany(
          seeking({ ...query, where: openWaits(args, context), orderBy: { id: 'asc' } }),
        ),
    },
    { name: 'WaitConnection' },
    { name: 'WaitEdge' },
  ),
}));

builder.mutationField('answerWait', (t) =>
  t.field({
    type: RunReceiptType,
    description:
      'Answers a wait. Of two answers that would each close it, one gets `wait_closed`. ' +
      "An approver who may not see the run can read only the id of the receipt's `run`.",
    authScopes: { may: 'enter' },
    args: {
      commandId: t.arg.id({ required: true }),
      waitId: t.arg.id({ required: true }),
      decision: t.arg({ type: WaitDecisionEnum, required: true }),
      value: t.arg.string({ description: 'The answer, or the reason for a rejection.' }),
      comment: t.arg.string({
        description: "For the record and the other approvers. It is not the node's output.",
      }),
    },
    resolve: (_root, { commandId, waitId, decision, value, comment }, { services, actor }) =>
      services.runs.answer(actor, commandId, {
        waitId,
        decision,
        value: value ?? null,
        comment: comment ?? undefined,
      }),
  }),
);
