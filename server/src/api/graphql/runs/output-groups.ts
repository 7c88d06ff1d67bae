import type { OutputGroup } from '../../../runs/output-groups.ts';
import { builder, FailureType } from '../../builder.ts';
import { NodeStatusEnum, RunType } from './runs.ts';

const SHORT_OUTPUT_BYTES = 4096;

const OutputGroupType = builder.objectRef<OutputGroup>('OutputGroup').implement({
  description: 'Servers with the same status, exit code, output and error, whose commands printed the same.',
  fields: (t) => ({
    servers: t.exposeStringList('servers'),
    path: t.exposeString('path', {
      description: "The path of its first server's node, which has the whole log.",
    }),
    status: t.expose('status', { type: NodeStatusEnum }),
    exitCode: t.exposeInt('exitCode', { nullable: true }),
    output: t.field({
      type: 'JSON',
      nullable: true,
      resolve: (group, _args, { reply }) => reply.fetch(group.outputBytes, group.readOutput),
    }),
    shortOutput: t.field({
      type: 'JSON',
      nullable: true,
      description: 'The output, unless `outputIsLong`. A thousand of these fit in one reply.',
      resolve: (group) => (group.outputBytes > SHORT_OUTPUT_BYTES ? null : group.readOutput()),
    }),
    outputIsLong: t.boolean({
      description: 'Its output is over 4 KB.',
      resolve: (group) => group.outputBytes > SHORT_OUTPUT_BYTES,
    }),
    stdout: t.exposeString('stdout', {
      description: 'The last 2,000 characters from a command that gave no output, as when it failed.',
    }),
    stderr: t.exposeString('stderr', { description: 'The last 2,000 characters from a command.' }),
    error: t.expose('error', { type: FailureType, nullable: true }),
  }),
});

builder.prismaObjectField(RunType, 'outputGroups', (t) =>
  t.field({
    type: [OutputGroupType],
    description:
      'For a node that ran on several servers (the only node, by default): servers with the same result, largest ' +
      'group first. Servers that have not ended are in no group.',
    args: { path: t.arg.string() },
    resolve: ({ id }, { path }, { services }) => services.runs.outputGroups(id, path ?? undefined),
  }),
);
