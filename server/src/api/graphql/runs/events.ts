import { stoppable } from '../../../platform/stoppable.ts';
import { lackOf, type EventType, type RunEvent } from '../../../runs/ledger/events.ts';
import { builder, FailureType } from '../../builder.ts';
import { NodeStatusEnum, RunStatusEnum, WaitDecisionEnum, WaitKindEnum } from './runs.ts';
import { refreshed, type Context } from '../../context.ts';
import { demandOnRun } from '../../../access/visible-rows.ts';

type EventOf<Type extends EventType> = Extract<RunEvent, { type: Type }>;

const TYPE_NAMES: Record<EventType, string> = {
  run: 'RunStatusChanged',
  node: 'NodeStatusChanged',
  stdout: 'LogAppended',
  stderr: 'LogAppended',
  wait: 'WaitOpened',
  answer: 'WaitAnswered',
  withdrawn: 'WaitWithdrawn',
  cancel: 'CancelRequested',
};

const RunEventType = builder.interfaceRef<RunEvent>('RunEvent').implement({
  description:
    "An entry in a run's ledger. A path is a node id, or a route to a nested node such as deploy[3]/restart.",
  resolveType: (event) =>
    event.type === 'answer' && event.data.decision === 'SKIP' ? 'InterruptCancelled' : TYPE_NAMES[event.type],
  fields: (t) => ({
    seq: t.exposeInt('seq', { description: 'Counts from 1, with no gaps.' }),
    at: t.field({ type: 'DateTime', resolve: (event) => new Date(event.at) }),
  }),
});
const interfaces = [RunEventType];

builder.objectRef<EventOf<'run'>>(TYPE_NAMES.run).implement({
  interfaces,
  fields: (t) => ({ runStatus: t.field({ type: RunStatusEnum, resolve: ({ data }) => data.status }) }),
});

builder.objectRef<EventOf<'node'>>(TYPE_NAMES.node).implement({
  interfaces,
  description: 'PENDING means that a retry starts the node, and all inside it, afresh.',
  fields: (t) => ({
    path: t.exposeString('path'),
    nodeStatus: t.field({ type: NodeStatusEnum, resolve: ({ data }) => data.status }),
    attempt: t.int({
      nullable: true,
      description: 'Set when an attempt starts.',
      resolve: ({ data }) => data.attempt,
    }),
    exitCode: t.int({ nullable: true, resolve: ({ data }) => data.exitCode }),
    error: t.field({ type: FailureType, nullable: true, resolve: ({ data }) => data.error }),
    waitingFor: t.string({ nullable: true, resolve: ({ data }) => lackOf(data) }),
    toleratedFailures: t.int({ resolve: ({ data }) => data.tolerated?.failures ?? 0 }),
    toleratedOutOf: t.int({ nullable: true, resolve: ({ data }) => data.tolerated?.outOf }),
    kept: t.boolean({
      description: "The result is an earlier run's.",
      resolve: ({ data }) => !!data.keptFrom,
    }),
  }),
});

const LogStreamEnum = builder.enumType('LogStream', {
  values: { STDOUT: { value: 'stdout' }, STDERR: { value: 'stderr' } } as const,
});

export const LogAppendedType = builder.objectRef<EventOf<'stdout' | 'stderr'>>(TYPE_NAMES.stdout).implement({
  interfaces,
  description: 'Masked text. It may hold many lines, or part of one.',
  fields: (t) => ({
    path: t.exposeString('path'),
    stream: t.expose('type', { type: LogStreamEnum }),
    text: t.exposeString('data'),
  }),
});

builder.objectRef<EventOf<'wait'>>(TYPE_NAMES.wait).implement({
  interfaces,
  fields: (t) => ({
    path: t.exposeString('path'),
    waitId: t.id({ resolve: ({ data }) => data.waitId }),
    kind: t.field({ type: WaitKindEnum, resolve: ({ data }) => data.kind }),
    message: t.string({ resolve: ({ data }) => data.message }),
  }),
});

for (const [name, description] of [
  [TYPE_NAMES.answer, 'Someone resumed, approved or rejected a wait.'],
  ['InterruptCancelled', 'Someone skipped a wait. The run goes on.'],
] as const) {
  builder.objectRef<EventOf<'answer'>>(name).implement({
    interfaces,
    description,
    fields: (t) => ({
      path: t.exposeString('path'),
      waitId: t.id({ resolve: ({ data }) => data.waitId }),
      decision: t.field({ type: WaitDecisionEnum, resolve: ({ data }) => data.decision }),
      value: t.string({ nullable: true, resolve: ({ data }) => data.value }),
      comment: t.string({ nullable: true, resolve: ({ data }) => data.comment }),
      leavesOpen: t.boolean({
        description: 'More people must approve.',
        resolve: ({ data }) => data.leavesOpen === true,
      }),
      answeredBy: t.string({
        description: "The person's name.",
        resolve: ({ data }) => data.answeredBy.name,
      }),
    }),
  });
}

builder.objectRef<EventOf<'withdrawn'>>(TYPE_NAMES.withdrawn).implement({
  interfaces,
  description: 'A failure, timeout or cancel closed a wait.',
  fields: (t) => ({ path: t.exposeString('path'), waitId: t.id({ resolve: ({ data }) => data.waitId }) }),
});

builder.objectRef<EventOf<'cancel'>>(TYPE_NAMES.cancel).implement({
  interfaces,
  description: 'A cancel reached the run. Cleanup nodes may still follow.',
  fields: (t) => ({
    cancelledBy: t.string({
      nullable: true,
      description: "The person's name.",
      resolve: ({ data }) => data.by,
    }),
    resolved: t.boolean({
      description: "The run's cause went away, and the work in progress finishes.",
      resolve: ({ data }) => data.resolved === true,
    }),
  }),
});

async function* pagesOf(
  context: Context,
  from: { runId: string; after: number; logs: boolean },
  signal: AbortSignal,
): AsyncGenerator<RunEvent[]> {
  const { db, runs } = context.services;
  await demandOnRun(db, context.actor, 'VIEW', from.runId);
  for await (const page of runs.follow(from, signal)) {
    await demandOnRun(db, (await refreshed(context)).actor, 'VIEW', from.runId);
    yield page;
  }
}

builder.subscriptionFields((t) => ({
  runEvents: t.field({
    type: RunEventType,
    description: 'Replays the ledger after the given seq, follows it live, and completes when the run ends.',
    authScopes: { may: 'enter' },
    args: { runId: t.arg.id({ required: true }), after: t.arg.int() },
    subscribe: (_root, { runId, after }, context) =>
      stoppable(async function* (signal) {
        for await (const page of pagesOf(context, { runId, after: after ?? 0, logs: true }, signal))
          yield* page;
      }),
    resolve: (event) => event,
  }),
  runEventBatches: t.field({
    type: [RunEventType],
    description: 'The same as `runEvents`, with as many events in a message as are ready.',
    authScopes: { may: 'enter' },
    args: {
      runId: t.arg.id({ required: true }),
      after: t.arg.int(),
      logs: t.arg.boolean({ defaultValue: true, description: 'False leaves out LogAppended.' }),
    },
    subscribe: (_root, { runId, after, logs }, context) =>
      stoppable((signal) => pagesOf(context, { runId, after: after ?? 0, logs: logs ?? true }, signal)),
    resolve: (events) => events,
  }),
}));
