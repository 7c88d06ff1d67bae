import type { Visit } from '../../../runs/visits/read.ts';
import { builder, FailureType } from '../../builder.ts';
import { RunStatusEnum, RunType } from './runs.ts';

const VisitType = builder.objectRef<Visit>('ServerVisit').implement({
  description: 'What came of a run on one server: the worst result of its nodes there.',
  fields: (t) => ({
    server: t.exposeString('name', { description: 'As it was written when the run reached it.' }),
    status: t.expose('status', {
      type: RunStatusEnum,
      nullable: true,
      description: 'Null until the run ends, and for a server that was only the source of a copy.',
    }),
    path: t.exposeString('path', { nullable: true, description: 'The first node with that result.' }),
    error: t.expose('error', { type: FailureType, nullable: true }),
  }),
});

builder.prismaObjectFields(RunType, (t) => ({
  visit: t.field({
    type: VisitType,
    nullable: true,
    description: 'Null if it did not reach this server.',
    args: { serverId: t.arg.id({ required: true }) },
    resolve: ({ id: runId }, { serverId }, { services }) => services.runs.visit({ runId, serverId }),
  }),
  failedServers: t.field({
    type: [VisitType],
    description: 'Once it has ended, each server on which a node failed, whether or not that failed the run.',
    resolve: ({ id }, _args, { services }) => services.runs.failedServers(id),
  }),
}));
