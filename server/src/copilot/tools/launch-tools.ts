import { z } from 'zod';
import type { Json } from '../../platform/json.ts';
import { anyJson } from '../../platform/parse.ts';
import {
  checkLaunch,
  commitLaunch,
  type LaunchOutcome,
  requestOf,
  type RunTarget,
} from '../launches/launch.ts';
import { type CopilotTool, type CopilotToolContext, defineCopilotTool, toJson } from './copilot-tool.ts';
import { makeOffer } from '../offers/offers.ts';
import { AppError } from '../../platform/errors.ts';

const workflowId = z.string();
const inputs = z.record(z.string(), anyJson).optional().describe('By input id, with no passwords.');

const NEXT_STEPS: Record<LaunchOutcome['status'], string> = {
  started: 'The run goes on by itself, and the person can watch it. Do not wait for it or guess how it ends.',
  already_started:
    'This same re-run was started before, so no new run was made. To try once more, re-run that run.',
  needs_password:
    'No run exists yet. The person has 5 minutes to type the password into a secure form, which starts the run. Never ask for it yourself.',
};

const hear_result = z.boolean().optional().describe('Go on with its output when it succeeds too.');

function launch(target: RunTarget, context: CopilotToolContext, hearsResult?: boolean): Promise<Json> {
  const { turn } = context;
  const offer = () =>
    makeOffer(context, { launch: target }).then(
      () => true,
      (error: unknown) => (error instanceof AppError ? false : Promise.reject(error)),
    );
  return turn.gate.pass(async () => {
    const request = {
      ownerId: turn.actor.id,
      threadId: turn.thread.id,
      target,
      triesFix: false,
      hearsResult,
    };
    const checked = await checkLaunch(context, turn.actor, request);
    const outcome = await turn.change((change) => commitLaunch(context, change, checked));
    const result = 'runId' in outcome ? { run_id: outcome.runId } : { link: turn.link };
    return toJson({ status: outcome.status, ...result, note: NEXT_STEPS[outcome.status] });
  }, offer);
}

const previewWorkflow = defineCopilotTool({
  name: 'preview_workflow',
  mode: 'EXECUTION',
  closesGate: 'previewed',
  label: 'Preview',
  description:
    'Shows the person what a run would do: its servers, credentials and inputs, and what blocks it. Nothing runs.',
  parameters: z.strictObject({ workflow_id: workflowId, inputs }),
  async execute({ workflow_id: workflowId, inputs }, { runs, turn }) {
    const target = { workflowId, inputs };
    const preview = await runs.preview(
      turn.actor,
      requestOf({ ownerId: turn.actor.id, threadId: turn.thread.id, target }),
    );
    if (!turn.link)
      await turn.change((change) => change.show({ kind: 'PREVIEW', data: { workflowId, preview } }));
    return toJson({
      name: preview.name,
      node_count: preview.nodeCount,
      targets: preview.targets.slice(0, 100),
      inputs: preview.inputs,
      ready: preview.ready,
      blockers: preview.blockers.slice(0, 100),
      note: preview.blockers.some(({ code }) => code === 'password_required')
        ? 'A missing password is no obstacle: run_workflow gives the person a secure form for it.'
        : undefined,
    });
  },
});

const runWorkflow = defineCopilotTool({
  name: 'run_workflow',
  mode: 'EXECUTION',
  label: 'Run workflow',
  description:
    'Starts a run of a saved workflow on real servers, and returns at once. Call it only when the person has asked for this run.',
  parameters: z.strictObject({ workflow_id: workflowId, inputs, hear_result }),
  execute: ({ workflow_id: workflowId, inputs, hear_result: hears }, context) =>
    launch({ workflowId, inputs }, context, hears),
});

const runScript = defineCopilotTool({
  name: 'run_script',
  mode: 'EXECUTION',
  label: 'Run script',
  description: 'Starts a library script once on one server, and returns at once.',
  parameters: z.strictObject({
    script_id: z.string(),
    vault: z.string().describe('The vault that holds the server and the credential; often `default`.'),
    server: z.string(),
    credential: z.string().describe("A credential's name, never a password."),
    hear_result,
  }),
  execute: ({ script_id: id, hear_result: hears, ...bindings }, context) =>
    launch({ script: { id, ...bindings } }, context, hears),
});

const rerunWorkflow = defineCopilotTool({
  name: 'rerun_workflow',
  mode: 'EXECUTION',
  label: 'Re-run',
  description: "Starts a new run with an earlier run's inputs, on the current versions, and returns at once.",
  parameters: z.strictObject({
    run_id: z.string(),
    inputs,
    from_failure: z.boolean().optional().describe('Keep the results of the nodes that succeeded.'),
    hear_result,
  }),
  execute: ({ run_id: rerunOf, inputs, from_failure: fromFailure, hear_result: hears }, context) =>
    launch({ rerunOf, inputs, fromFailure }, context, hears),
});

export const launchTools: CopilotTool[] = [previewWorkflow, runWorkflow, runScript, rerunWorkflow];
