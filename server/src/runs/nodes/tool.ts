import { z } from 'zod';
import { nodeOptions } from '../../library/document.ts';
import { defineNodeKind } from '../node-kind.ts';

export const toolNode = defineNodeKind({
  kind: 'tool',
  schema: z
    .strictObject({
      kind: z.literal('tool'),
      tool: z.string().meta({ description: "The tool's name.", picker: 'tool' }),
      args: z
        .record(z.string(), z.json())
        .default({})
        .meta({ description: 'Its arguments.', template: true }),
      ...nodeOptions,
    })
    .describe('Calls one tool. No model is involved.'),
  survey: (node, survey) => survey.toolCall(node.tool, node.args),
  execute: (node, context) =>
    context.services.tools.call(node.tool, context.render(node.args), context.toolContext()),
});
