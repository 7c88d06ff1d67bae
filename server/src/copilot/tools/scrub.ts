import type { ToolCall } from '../../agents/transcript.ts';
import { secretReferenceIn } from '../../library/templates.ts';
import { AppError } from '../../platform/errors.ts';
import { asText, isJsonObject, type Json, type JsonObject, storableText } from '../../platform/json.ts';
import { inputsOf } from '../../runs/launch/inputs.ts';
import { documentIn } from '../../runs/paths.ts';
import { MASK } from '../../vault/masker.ts';
import { proposedWorkflow } from '../proposals/propose.ts';
import { rowsOf, type CopilotToolContext } from './copilot-tool.ts';
import { launchTools } from './launch-tools.ts';
import { argumentNamesOf, toolNamed } from './toolset.ts';
import { demandOn } from '../../access/visible-rows.ts';
import { AUTOMATION_ARGUMENTS, automationProposalTools } from './automation-tools.ts';

interface ScrubbedCall {
  arguments: JsonObject;
  /** What the model gave as passwords. */
  passwords: string[];
}

const OF_AUTOMATIONS = new Set(automationProposalTools.map(({ name }) => name));
const TAKES_INPUTS = new Set([...launchTools.map(({ name }) => name), ...OF_AUTOMATIONS]);

/**
 * Takes passwords out of a call before it is stored, shown or run, whether or not the tool is allowed.
 * Only a value that is known to be no password survives. The rest are masked, so that the call still fails as it would have.
 */
export async function scrubCall(call: ToolCall, context: CopilotToolContext): Promise<ScrubbedCall> {
  const tool = TAKES_INPUTS.has(call.name) ? toolNamed(call.name) : undefined;
  if (!tool) return { arguments: call.arguments, passwords: [] };
  const known = OF_AUTOMATIONS.has(call.name) ? AUTOMATION_ARGUMENTS : argumentNamesOf(tool);
  const scrubbed = Object.fromEntries(
    Object.entries(call.arguments).map(([name, value]) => [name, known.includes(name) ? value : MASK]),
  );
  const { inputs } = scrubbed;
  if (inputs == null) return { arguments: scrubbed, passwords: [] };
  if (!isJsonObject(inputs)) return { arguments: { ...scrubbed, inputs: MASK }, passwords: [] };

  const types = await inputTypes(scrubbed, context);
  const passwords: string[] = [];
  const kept = Object.entries(inputs).flatMap(([id, value]): [string, Json][] => {
    if (value === null && OF_AUTOMATIONS.has(call.name)) return [[id, value]];
    if (!types.has(id)) return [[id, MASK]];
    if (types.get(id) !== 'password') return [[id, value]];
    const isReference = secretReferenceIn(asText(value)) !== undefined;
    if (!isReference) passwords.push(asText(value));
    // An automation has no form to ask with, so it names a secret. The person sees that name in the proposal.
    if (OF_AUTOMATIONS.has(call.name)) return [[id, isReference ? value : MASK]];
    return [];
  });
  return { arguments: { ...scrubbed, inputs: Object.fromEntries(kept) }, passwords };
}

/** Empty when the call names no workflow that can be found. */
async function inputTypes(args: JsonObject, context: CopilotToolContext): Promise<Map<string, string>> {
  const rows = rowsOf(context);
  const run =
    typeof args.run_id === 'string'
      ? await rows.run.findUnique({
          where: { id: storableText(args.run_id) },
          select: { workflowId: true },
        })
      : null;
  const automation =
    typeof args.automation_id === 'string'
      ? await rows.automation.findUnique({
          where: { id: storableText(args.automation_id) },
          select: { workflowId: true },
        })
      : null;
  const workflowId = run ? run.workflowId : (args.workflow_id ?? automation?.workflowId);
  if (typeof workflowId !== 'string') return new Map();
  try {
    const saved = async () => {
      if (!run) await demandOn(context.db, context.turn.actor, 'VIEW', { kind: 'workflow', id: workflowId });
      return documentIn(await context.library.plan(workflowId));
    };
    const document = (await proposedWorkflow(context, workflowId)) ?? (await saved());
    return new Map(inputsOf(document).map(({ id, type }) => [id, type]));
  } catch (error) {
    if (error instanceof AppError) return new Map();
    throw error;
  }
}
