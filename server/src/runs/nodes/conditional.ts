import { z } from 'zod';
import { nodeOptions } from '../../library/document.ts';
import { defineNodeKind } from '../node-kind.ts';

const branch = z.strictObject({
  label: z.string().min(1).describe('Edges with this label activate when the branch is chosen.'),
  when: z.string().meta({ description: 'A Liquid expression.', condition: true }),
});

export const conditionalNode = defineNodeKind({
  kind: 'conditional',
  schema: z
    .strictObject({
      kind: z.literal('conditional'),
      branches: z.array(branch).min(1).describe('Tried in order.'),
      default: z.string().min(1).optional().describe('The label to use when no branch is true.'),
      ...nodeOptions,
    })
    .describe('Chooses the first branch whose condition is true.'),
  survey(node, survey) {
    node.branches.forEach(({ when }, index) => survey.condition(['branches', index, 'when'], when));
    survey.branches([...node.branches.map(({ label }) => label), ...(node.default ? [node.default] : [])]);
  },
  async execute(node, context) {
    const label = node.branches.find(({ when }) => context.test(when))?.label ?? node.default ?? null;
    context.report({ branch: label });
    return label;
  },
});
