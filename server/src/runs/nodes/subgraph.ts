import { z } from 'zod';
import { nodeOptions } from '../../library/document.ts';
import { anyJson } from '../../platform/parse.ts';
import { defineNodeKind } from '../node-kind.ts';

export const subgraphNode = defineNodeKind({
  kind: 'subgraph',
  schema: z
    .strictObject({
      kind: z.literal('subgraph'),
      workflow: z.string().meta({ description: 'The id of the workflow to run.', picker: 'workflow' }),
      inputs: z.record(z.string(), anyJson).default({}).meta({ description: 'Its inputs.', template: true }),
      input: z.string().optional().meta({ description: 'What it sees as `trigger.input`.', template: true }),
      ...nodeOptions,
    })
    .describe('Runs another workflow as part of this run.'),
  survey(node, survey) {
    survey.subgraph(node.workflow, node.inputs);
    survey.template(['input'], node.input);
  },
  children: ({ workflow, inputs }) => ({ workflow, inputs }),
  execute(node, context) {
    context.report({ inputs: context.render(node.inputs, 'people') });
    return context.runSubgraph(node.workflow, node.inputs, node.input);
  },
});
