import { z } from 'zod';
import { nodeOptions } from '../../library/document.ts';
import { AppError } from '../../platform/errors.ts';
import { asText } from '../../platform/json.ts';
import { anyJson } from '../../platform/parse.ts';
import { defineNodeKind } from '../node-kind.ts';

export const interruptNode = defineNodeKind({
  kind: 'interrupt',
  schema: z
    .strictObject({
      kind: z.literal('interrupt'),
      message: z.string().meta({ description: 'What the person is asked.', template: true, multiline: true }),
      payload: anyJson.optional().meta({ description: 'Data shown with the message.', template: true }),
      strategy: z
        .enum(['replace', 'append'])
        .default('replace')
        .describe('Whether the answer replaces the message or follows it.'),
      approval: z.boolean().default(false).describe('Allow only Approve and Reject.'),
      ...nodeOptions,
    })
    .describe('Parks its branch until a person answers.'),
  survey(node, survey) {
    survey.template(['message'], node.message);
    survey.template(['payload'], node.payload);
  },
  async execute(node, context) {
    const message = asText(context.render(node.message, 'people'));
    const payload = context.render(node.payload ?? null, 'people');
    context.report({ inputs: { message, payload } });
    const request = { kind: 'INTERRUPT', message, payload, approval: node.approval } as const;
    const { decision, value, answeredBy } = await context.journal.wait('answer', request);
    if (decision === 'REJECT') {
      throw new AppError('rejected', `Rejected by ${answeredBy.name}${value ? `: ${value}` : '.'}`, {
        final: true,
      });
    }
    if (decision === 'SKIP') return '';
    if (value !== null && node.strategy === 'replace') return value;
    const trueMessage = asText(context.render(node.message, 'run'));
    return value === null ? trueMessage : `${trueMessage}\n\n${value}`;
  },
});
