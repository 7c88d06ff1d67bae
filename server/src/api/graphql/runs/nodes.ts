import { resolveOffsetConnection } from '@pothos/plugin-relay';
import type { WorkflowDocument } from '../../../library/document.ts';
import type { Failure } from '../../../platform/errors.ts';
import { END_OF_LEDGER, type NodeRun } from '../../../runs/history.ts';
import { isAdHoc } from '../../../runs/launch/ad-hoc.ts';
import { decodeEvent, hasEnded, lackOf, type RunEvent } from '../../../runs/ledger/events.ts';
import { selectLastSeq } from '../../../runs/ledger/read-sql.ts';
import { hasChildren, hasServers } from '../../../runs/plan-tree.ts';
import { droppedOutputNote } from '../../../runs/dropped-output.ts';
import { builder, DEFAULT_PAGE_SIZE, FailureType, MAX_PAGE_SIZE } from '../../builder.ts';
import { LogAppendedType } from './events.ts';
import { NodeStatusEnum, RunType } from './runs.ts';
import type { Run } from '../../../platform/generated/prisma/client.ts';
import { mayReadTyped } from '../../../access/policy.ts';
import type { Actor } from '../../../access/actor.ts';
import { seenBy } from '../../../access/reach.ts';

const FailedAttemptType = builder
  .objectRef<{ startedAt: number; finishedAt: number; error: Failure }>('FailedAttempt')
  .implement({
    description: 'An attempt at a node that failed and was retried.',
    fields: (t) => ({
      startedAt: t.field({ type: 'DateTime', resolve: (attempt) => new Date(attempt.startedAt) }),
      finishedAt: t.field({ type: 'DateTime', resolve: (attempt) => new Date(attempt.finishedAt) }),
      error: t.expose('error', { type: FailureType }),
    }),
  });

const TokenUseType = builder.objectRef<{ input: number; output: number }>('TokenUse').implement({
  fields: (t) => ({ input: t.exposeInt('input'), output: t.exposeInt('output') }),
});

const NodeRunType = builder.objectRef<NodeRun>('NodeRun').implement({
  description: 'How one node, map item or server stands in a run.',
  fields: (t) => ({
    nodeId: t.exposeID('nodeId', { description: 'A node id, or the key of a map item or server.' }),
    path: t.exposeString('path'),
    kind: t.exposeString('kind'),
    name: t.string({ nullable: true, resolve: ({ node }) => node.name }),
    status: t.expose('status', { type: NodeStatusEnum }),
    waitingFor: t.string({
      nullable: true,
      description:
        'While it queues for an outside call or a lock, what it lacks, such as "a free session on db-1".',
      resolve: ({ record }) => lackOf(record.state),
    }),
    inputs: t.field({
      type: 'JSON',
      nullable: true,
      description: 'What it was given after rendering, masked and cut at 16 KB.',
      resolve: (node) => node.readInputs(),
    }),
    output: t.field({
      type: 'JSON',
      nullable: true,
      resolve(node, _args, { reply }) {
        const { stored } = node.record.state;
        return stored ? reply.fetch(stored.bytes, () => node.readOutput()) : node.readOutput();
      },
    }),
    outputTooLarge: t.boolean({ resolve: ({ record }) => record.state.outputDropped === 'too_large' }),
    outputNote: t.string({
      nullable: true,
      description: 'Why its output was not kept, when that was too large or not UTF-8.',
      resolve: ({ record }) => record.state.outputDropped && droppedOutputNote(record.state.outputDropped),
    }),
    exitCode: t.exposeInt('exitCode', { nullable: true }),
    error: t.expose('error', { type: FailureType, nullable: true }),
    toleratedFailures: t.int({
      description: 'The failures inside it, at any depth, in spite of which it succeeded.',
      resolve: ({ record }) => record.state.tolerated?.failures ?? 0,
    }),
    toleratedOutOf: t.int({
      nullable: true,
      description: "How many servers or items there were, when all those failures are among one node's.",
      resolve: ({ record }) => record.state.tolerated?.outOf,
    }),
    startedAt: t.field({
      type: 'DateTime',
      nullable: true,
      description: 'When its newest attempt started.',
      resolve: ({ record }) => (record.attempt > 0 ? new Date(record.startedAt) : null),
    }),
    finishedAt: t.field({
      type: 'DateTime',
      nullable: true,
      resolve: ({ record, status }) => (record.attempt > 0 && hasEnded(status) ? new Date(record.at) : null),
    }),
    attempts: t.int({ description: 'How many have started.', resolve: ({ record }) => record.attempt }),
    failedAttempts: t.field({
      type: [FailedAttemptType],
      resolve: ({ record }) => record.earlierAttempts ?? [],
    }),
    kept: t.boolean({
      description: "Its result is an earlier run's.",
      resolve: ({ record }) => !!record.state.keptFrom,
    }),
    keptFrom: t.id({
      nullable: true,
      description: 'The run that has its log.',
      resolve: ({ record }) => record.state.keptFrom,
    }),
    keptFromPath: t.string({
      nullable: true,
      description: "Its path in that run, where a map's item may have stood elsewhere.",
      resolve: ({ record }) => record.state.keptFromPath,
    }),
    tokens: t.field({ type: TokenUseType, nullable: true, resolve: ({ record }) => record.state.tokens }),
    hasChildren: t.boolean({
      description: 'True for a map, a subgraph and a node that runs on several servers.',
      resolve: ({ node }) => hasChildren(node),
    }),
    hasServers: t.boolean({
      description: 'Its children are servers, whose results `Run.outputGroups` groups.',
      resolve: ({ node }) => hasServers(node),
    }),
  }),
});

const RunGraphType = builder
  .objectRef<{ version: number; document: WorkflowDocument }>('RunGraph')
  .implement({
    description: 'A workflow at the version that a run fixed.',
    fields: (t) => ({
      workflowId: t.id({ resolve: ({ document }) => document.id }),
      version: t.exposeInt('version'),
      document: t.expose('document', { type: 'JSON', description: 'Parsed, with its `nodes` and `edges`.' }),
    }),
  });

const PLAN = { planId: true, workflowId: true, filedUnder: true } as const;

function shownTo(actor: Actor, run: Parameters<typeof mayReadTyped>[1]): (node: NodeRun) => NodeRun {
  return (node) => (mayReadTyped(actor, run) ? node : { ...node, readInputs: async () => null });
}

builder.prismaObjectFields(RunType, (t) => ({
  nodes: t.field({
    type: [NodeRunType],
    description: 'The top-level nodes, in declaration order.',
    select: PLAN,
    resolve: async (run, _args, { services, actor }) =>
      (await services.runs.nodes(run)).map(shownTo(actor, run)),
  }),
  node: t.field({
    type: NodeRunType,
    nullable: true,
    description: 'A node at any depth.',
    args: { path: t.arg.string({ required: true }) },
    select: PLAN,
    async resolve(run, { path }, { services, actor }) {
      const node = await services.runs.node(run, path);
      return node && shownTo(actor, run)(node);
    },
  }),
  nodesAt: t.connection(
    {
      type: NodeRunType,
      description: "The nodes of the subgraph at a path, or its map's items or script's servers so far.",
      args: { path: t.arg.string({ required: true }) },
      select: PLAN,
      resolve: (run, args, { services, actor }) =>
        resolveOffsetConnection(
          { args, defaultSize: DEFAULT_PAGE_SIZE, maxSize: MAX_PAGE_SIZE },
          async (page) =>
            (await services.runs.nodes(run.id, args.path, page)).map(shownTo(actor, run as Run)),
        ),
    },
    { name: 'NodeRunConnection' },
    { name: 'NodeRunEdge' },
  ),
  graph: t.field({
    type: RunGraphType,
    nullable: true,
    description: "The run's workflow, or that of the subgraph node at a path if you may see that workflow.",
    args: { path: t.arg.string() },
    select: { ...PLAN, scriptId: true },
    async resolve(run, { path }, { services: { db, runs }, actor }) {
      // An ad-hoc run's document holds its command, which `adHoc` shows only to some.
      const graph = isAdHoc(run) ? null : await runs.graph(run, path ?? '');
      if (!graph || !path) return graph;
      const [isSeen] = await seenBy(db, actor, [{ kind: 'workflow', id: graph.document.id }]);
      return isSeen && graph;
    },
  }),
  lastSeq: t.int({
    description: 'The seq of the newest event.',
    resolve: (run, _args, { services }) => selectLastSeq(services.db, run.id),
  }),
  log: t.field({
    type: [LogAppendedType],
    description:
      'About a megabyte of the log, oldest first: the part after `after`, or else the last part before `before`. ' +
      'A path selects that node and those inside it.',
    args: { path: t.arg.string(), after: t.arg.int(), before: t.arg.int() },
    async resolve(run, { path, after, before }, { services, reply }) {
      const range = after == null ? { before: before ?? END_OF_LEDGER } : { after };
      const rows = await reply.fetchInTurn(() =>
        services.runs.logPage(run.id, { path: path ?? '', ...range }),
      );
      return rows.map(decodeEvent) as Extract<RunEvent, { data: string }>[];
    },
  }),
}));
