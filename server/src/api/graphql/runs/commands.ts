import type { Actor } from '../../../access/actor.ts';
import type { Json } from '../../../platform/json.ts';
import type { RerunRequest, RunOrigin, WorkflowRequest } from '../../../runs/run-request.ts';
import { builder, objectArgument } from '../../builder.ts';
import { RunPreviewType } from './preview.ts';
import { RunReceiptType } from './runs.ts';

export function originOf(actor: Actor): RunOrigin {
  return { ownerId: actor.id, source: actor.token ? 'API' : 'MANUAL' };
}

function workflowRequest(
  actor: Actor,
  args: { workflowId: string; inputs?: Json; input?: string | null },
): WorkflowRequest {
  const inputs = objectArgument('inputs', args.inputs);
  return { ...originOf(actor), workflowId: args.workflowId, inputs, trigger: { input: args.input ?? null } };
}

function rerunRequest(
  actor: Actor,
  args: { runId: string; inputs?: Json; fromFailure?: boolean | null },
): RerunRequest {
  const inputs = objectArgument('inputs', args.inputs);
  return { ...originOf(actor), rerunOf: args.runId, inputs, fromFailure: args.fromFailure ?? false };
}

builder.queryFields((t) => ({
  previewRun: t.field({
    type: RunPreviewType,
    description: 'What `runWorkflow` would do.',
    authScopes: { may: 'enter' },
    args: {
      workflowId: t.arg.id({ required: true }),
      inputs: t.arg({ type: 'JSON' }),
      version: t.arg.int({ description: 'An earlier version, as an automation may pin.' }),
    },
    resolve: (_root, args, { services, actor }) =>
      services.runs.preview(actor, { ...workflowRequest(actor, args), version: args.version ?? undefined }),
  }),
  previewRerun: t.field({
    type: RunPreviewType,
    description: 'What `rerun` would do, and what it would keep.',
    authScopes: { may: 'enter' },
    args: {
      runId: t.arg.id({ required: true }),
      inputs: t.arg({ type: 'JSON' }),
      fromFailure: t.arg.boolean(),
    },
    resolve: (_root, args, { services, actor }) => services.runs.preview(actor, rerunRequest(actor, args)),
  }),
}));

builder.mutationFields((t) => {
  const command = { type: RunReceiptType, authScopes: { may: 'act' } } as const;
  const requiredId = () => t.arg.id({ required: true });
  return {
    runWorkflow: t.field({
      ...command,
      description: 'Starts a run of the current version, and returns at once.',
      args: {
        commandId: requiredId(),
        workflowId: requiredId(),
        inputs: t.arg({
          type: 'JSON',
          description: 'By input id. A password may be `{{ secrets.<name> }}`.',
        }),
        input: t.arg.string({ description: 'What templates see as `trigger.input`.' }),
      },
      resolve: (_root, args, { services, actor }) =>
        services.runs.launch(actor, args.commandId, workflowRequest(actor, args)),
    }),
    runScript: t.field({
      ...command,
      description: 'Runs a library script once. The script, vault, server and credential are checked first.',
      args: {
        commandId: requiredId(),
        scriptId: requiredId(),
        vault: t.arg.string({ required: true }),
        server: t.arg.string({ required: true }),
        credential: t.arg.string({ required: true }),
        env: t.arg({
          type: 'JSON',
          description: 'Passed as it is, but a value may be `{{ secrets.<name> }}`.',
        }),
      },
      resolve: (_root, { commandId, scriptId: id, vault, server, credential, env }, { services, actor }) =>
        services.runs.launch(actor, commandId, {
          ...originOf(actor),
          script: { id, vault, server, credential, env: objectArgument('env', env) },
        }),
    }),
    rerun: t.field({
      ...command,
      description: 'Starts a new run on the current versions, with the trigger and inputs of an earlier one.',
      args: {
        commandId: requiredId(),
        runId: requiredId(),
        inputs: t.arg({ type: 'JSON', description: 'Overrides, and any password that is needed again.' }),
        fromFailure: t.arg.boolean({ description: 'Keep the results that still hold.' }),
      },
      resolve: (_root, args, { services, actor }) =>
        services.runs.launch(actor, args.commandId, rerunRequest(actor, args)),
    }),
    cancelRun: t.field({
      ...command,
      description:
        "Stops the nodes in progress and withdraws the run's waits. Cleanup nodes still run. " +
        'A second cancel stops the cleanup nodes in progress.',
      args: {
        commandId: requiredId(),
        runId: requiredId(),
        stopCleanup: t.arg.boolean({
          defaultValue: true,
          description: 'With false, a run that was already cancelled is left to clean up.',
        }),
      },
      resolve: (_root, { commandId, runId, stopCleanup }, { services, actor }) =>
        services.runs.cancelCommand(actor, commandId, runId, stopCleanup ?? true),
    }),
  };
});
