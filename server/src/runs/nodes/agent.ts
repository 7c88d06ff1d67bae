import { z } from 'zod';
import { nodeOptions } from '../../library/document.ts';
import { AppError } from '../../platform/errors.ts';
import { defineNodeKind } from '../node-kind.ts';

export const agentNode = defineNodeKind({
  kind: 'agent',
  schema: z
    .strictObject({
      kind: z.literal('agent'),
      agent: z.string().default('default').meta({ description: "The agent's id.", picker: 'agent' }),
      prompt: z.string().meta({ description: 'What the agent is asked.', template: true, multiline: true }),
      outputSchema: z
        .record(z.string(), z.json())
        .optional()
        .describe('A JSON Schema that the answer must match.'),
      ...nodeOptions,
    })
    .describe('Asks an agent, which may call its tools.'),
  survey(node, survey) {
    survey.uses(['agent'], 'agent', node.agent);
    survey.template(['prompt'], node.prompt);
  },
  execute: () => Promise.reject(new AppError('unbuilt', 'Agent nodes do not exist yet.')),
});
