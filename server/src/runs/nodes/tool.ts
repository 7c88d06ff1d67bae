import { z } from 'zod';
import { awaitApproval } from '../../agents/approval.ts';
import { jsonSchemaOf, runTool } from '../../agents/executor.ts';
import { markEffect, type Tool, type ToolContext } from '../../agents/tool.ts';
import { nodeOptions } from '../../library/document.ts';
import { asText, isJsonObject, type Json, type JsonObject } from '../../platform/json.ts';
import { anyJson } from '../../platform/parse.ts';
import { defineNodeKind, secretOption } from '../node-kind.ts';

export const toolNode = defineNodeKind({
  kind: 'tool',
  schema: z
    .strictObject({
      kind: z.literal('tool'),
      tool: z.string().meta({ description: "The tool's name.", picker: 'tool' }),
      args: z.record(z.string(), anyJson).default({}).meta({ description: 'Its arguments.', template: true }),
      secret: secretOption,
      ...nodeOptions,
    })
    .describe('Calls one tool. No model is involved.'),
  survey: (node, survey) => survey.toolCall(node.tool, node.args),
  hasOutsideEffect: async (node, { tools }) =>
    (await tools.find(node.tool))?.isRepeatable(node.args) === false,
  async execute(node, context) {
    const tool = await context.services.tools.get(node.tool);
    const destinations = tool.destinations?.(node.args) ?? {};
    const args: JsonObject = {};
    for (const [name, template] of Object.entries(node.args)) {
      const value = context.render(
        template,
        Object.hasOwn(destinations, name) ? destinations[name] : undefined,
      );
      // A lone `{{ … }}` keeps its value's type, yet a number or a list is meant as text in an email's body.
      const retyped = typeof template === 'string' && typeof value !== 'string';
      args[name] = retyped && takesText(tool, name) ? asText(value) : value;
    }
    context.report({ inputs: args });
    if (tool.givesMasks) context.noteMasks();
    // Made last, because it notes whether a secret was filled in.
    return callFromNode(tool, args, context.toolContext(), context.run.setting.toolApproval);
  },
});

function takesText(tool: Tool, argument: string): boolean {
  const { properties } = jsonSchemaOf(tool);
  const field = isJsonObject(properties) ? properties[argument] : undefined;
  return isJsonObject(field) && field.type === 'string';
}

/** Under `ASK` a call waits for approval only if it has an outside effect. */
function callFromNode(
  tool: Tool,
  args: JsonObject,
  context: ToolContext,
  toolApproval?: 'AUTO' | 'ASK',
): Promise<Json> {
  if (tool.mcpServer === undefined && toolApproval !== 'ASK') return runTool(tool, args, context, markEffect);
  return runTool(tool, args, context, async (_tool, checked) => {
    const { journal, masker } = context;
    if (!tool.isRepeatable(checked as object)) {
      // Stored, so that trusting the tool while its call waits cannot undo a rejection.
      const asks = await journal.step('asks', async () => tool.alwaysAsks === true || toolApproval === 'ASK');
      if (asks)
        await awaitApproval(journal, 'approval', [{ name: tool.name, arguments: masker.value(args) }]);
    }
    await markEffect(tool, checked, context);
  });
}
