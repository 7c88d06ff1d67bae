import { z } from 'zod';
import { clipped } from '../../agents/clipped.ts';
import type { Toolset } from '../../agents/executor.ts';
import type { ToolCall } from '../../agents/transcript.ts';
import { AppError } from '../../platform/errors.ts';
import type { ThreadMode } from '../../platform/generated/prisma/enums.ts';
import { modeAllows, modeName } from '../modes.ts';
import { type CopilotTool, type CopilotToolContext } from './copilot-tool.ts';
import { discussionTools } from './discussion-tools.ts';
import { launchTools } from './launch-tools.ts';
import { lookupTools } from './lookup-tools.ts';
import { proposalTools } from './proposal-tools.ts';
import { runTools } from './run-tools.ts';
import { demandSubject } from '../discussions.ts';
import { serverTools } from './server-tools.ts';
import { automationProposalTools } from './automation-tools.ts';
import { offerTools } from './offer-tools.ts';
import { guideTool } from '../guide.ts';

const COPILOT_TOOLS: readonly CopilotTool[] = [
  ...lookupTools,
  ...runTools,
  ...serverTools,
  guideTool,
  ...discussionTools,
  ...proposalTools,
  ...automationProposalTools,
  ...launchTools,
  ...offerTools,
];

export function toolNamed(name: string): CopilotTool | undefined {
  return COPILOT_TOOLS.find((tool) => tool.name === name);
}

/** What the executor is given for a turn or an MCP call. It refuses every tool that is not listed here. */
export function toolsetFor(
  mode: ThreadMode,
  { isDiscussion = false } = {},
): Toolset<CopilotToolContext, CopilotTool> {
  return {
    tools: COPILOT_TOOLS.filter(
      (tool) => modeAllows(mode, tool.mode) && (isDiscussion || !tool.onlyInDiscussions),
    ),
    async allow(tool, args, { db, turn }) {
      if (
        Object.values(args as object)
          .flat()
          .some((value) => typeof value === 'string' && value.includes('\0'))
      ) {
        throw new AppError('invalid_arguments', 'An argument holds a NUL character. Leave it out.');
      }
      if (!modeAllows(await turn.refresh(), tool.mode)) {
        throw new AppError('tool_not_allowed', `The thread has left ${modeName(tool.mode)} mode.`);
      }
      if (tool.onlyInDiscussions) await demandSubject(db, turn.actor, turn.thread);
      // Closed before the call, since even its error could carry what it read.
      if (tool.closesGate) turn.gate.close(tool.closesGate);
    },
  };
}

const SUBJECT_ARGUMENTS = ['workflow_id', 'script_id', 'automation_id', 'node_id', 'path', 'probe'];

/** A call in a few words, such as `Read workflow · disk-check`. */
export function summaryOf(call: ToolCall): string {
  const label = toolNamed(call.name)?.label ?? clipped(call.name, 80);
  const subject = SUBJECT_ARGUMENTS.map((name) => call.arguments[name]).find(
    (value) => typeof value === 'string',
  );
  return subject ? `${label} · ${clipped(subject, 80)}` : label;
}

export function argumentNamesOf({ parameters }: CopilotTool): string[] {
  return parameters instanceof z.ZodObject ? Object.keys(parameters.shape) : [];
}
