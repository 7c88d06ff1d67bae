import { mayReadTyped, visibleVaults } from '../../../access/policy.ts';
import type { Json } from '../../../platform/json.ts';
import { adHocNodeIn, adHocRequest, isAdHoc } from '../../../runs/launch/ad-hoc.ts';
import type { RunTrigger } from '../../../runs/run-request.ts';
import { findServers } from '../../../runs/targets/find-servers.ts';
import type { ServerSummary } from '../../../vault/targets.ts';
import { builder } from '../../builder.ts';
import { originOf } from './commands.ts';
import { longJson, RunReceiptType, RunType } from './runs.ts';

const AdHocInputType = builder.inputType('AdHocInput', {
  description: 'Give `tag` or `servers`.',
  fields: (t) => ({
    run: t.string({ required: true, description: 'A command, or a whole script. It is never a template.' }),
    language: t.string({ description: 'sh, bash (the default), python, node or pwsh.' }),
    tag: t.string({ description: 'A tag, or a selector such as `web & !canary`.' }),
    servers: t.stringList(),
    expectedServers: t.stringList({
      description:
        'The `qualifiedName`s that `matchingServers` gave. If the servers differ by now, it is refused with `servers_changed`.',
    }),
    sudo: t.boolean(),
    concurrency: t.int({ description: 'How many servers at a time; 50 by default.' }),
    timeout: t.string({ description: 'For each server, such as `30s`; 1h by default.' }),
  }),
});

const MatchingServerType = builder.objectRef<ServerSummary>('MatchingServer').implement({
  fields: (t) => ({
    displayName: t.exposeString('displayName'),
    qualifiedName: t.exposeString('qualifiedName', { description: '`vault/name`.' }),
    ready: t.boolean({
      description: 'It has a trusted host key and a default credential.',
      resolve: ({ hostKeyPinned, credential }) => hostKeyPinned && credential !== null,
    }),
  }),
});

const AdHocRunType = builder
  .objectRef<ReturnType<typeof adHocNodeIn> & { runId: string; isShown: boolean }>('AdHocRun')
  .implement({
    description: 'What an ad-hoc run was asked to do.',
    fields: (t) => ({
      run: t.string({
        nullable: true,
        description: 'Null for those who could not repeat it, since it may hold a password.',
        resolve: ({ run, isShown }) => (isShown ? run : null),
      }),
      language: t.exposeString('language', { nullable: true }),
      tag: t.string({
        nullable: true,
        description: 'The selector that chose its servers.',
        async resolve({ runId }, _args, context) {
          const trigger = (await longJson(context.services.runs.triggerOf(runId), context)) as Json &
            RunTrigger;
          return (trigger.payload as { tag: string } | null)?.tag;
        },
      }),
      servers: t.exposeStringList('servers', { description: 'As `vault/name`.' }),
      sudo: t.exposeBoolean('sudo'),
      concurrency: t.int({ resolve: ({ concurrency }) => Number(concurrency) }),
      timeout: t.exposeString('timeout', { nullable: true }),
    }),
  });

builder.prismaObjectField(RunType, 'adHoc', (t) =>
  t.field({
    type: AdHocRunType,
    nullable: true,
    description: 'Set for an ad-hoc run.',
    select: { planId: true, workflowId: true, scriptId: true, filedUnder: true },
    async resolve(run, _args, { services, actor }) {
      const graph = isAdHoc(run) ? await services.runs.graph(run) : null;
      return graph && { ...adHocNodeIn(graph.document), runId: run.id, isShown: mayReadTyped(actor, run) };
    },
  }),
);

builder.queryField('matchingServers', (t) =>
  t.field({
    type: [MatchingServerType],
    description:
      'The servers that a node or an ad-hoc run with these fields would reach now, or the error that it would get.',
    authScopes: { may: 'enter' },
    args: { tag: t.arg.string(), servers: t.arg.stringList(), withinTag: t.arg.string() },
    resolve: (_root, { tag, servers, withinTag }, { services, actor }) =>
      findServers(services.vault.within(visibleVaults(actor)), {
        tag: tag ?? undefined,
        servers: servers ?? [],
        withinTag: withinTag ?? undefined,
      }),
  }),
);

builder.mutationField('runAdHoc', (t) =>
  t.field({
    type: RunReceiptType,
    description:
      'Runs a command on servers, and reaches all of them whatever fails. The run fails only if every server does; ' +
      'otherwise `toleratedFailures` counts them. `outputGroups` has the results.',
    authScopes: { may: 'connect' },
    args: { commandId: t.arg.id({ required: true }), input: t.arg({ type: AdHocInputType, required: true }) },
    resolve: (_root, { commandId, input }, { services, actor }) =>
      services.runs.launch(actor, commandId, adHocRequest(input, originOf(actor))),
  }),
);
