import { z } from 'zod';
import { INPUT_TYPES, nodeOptions } from '../../library/document.ts';
import { anyJson } from '../../platform/parse.ts';
import { defineNodeKind } from '../node-kind.ts';

export const inputNode = defineNodeKind({
  kind: 'input',
  schema: z
    .strictObject({
      kind: z.literal('input'),
      type: z.enum(INPUT_TYPES).default('text').describe('What kind of value it takes.'),
      label: z.string().optional().describe('Shown in forms.'),
      default: anyJson
        .optional()
        .describe("Used when no value is supplied. A password's is `{{ secrets.<name> }}`."),
      ...nodeOptions,
    })
    .describe('A value that is supplied when the run starts.'),
  survey: (node, survey) => survey.input(node),
  async execute(node, context) {
    if (node.type === 'password') context.noteMasks();
    return context.inputs[context.nodeId ?? ''] ?? null;
  },
});
