import { z } from 'zod';
import { rejection } from '../approval.ts';
import { defineTool, type Tool } from '../tool.ts';

export const askUserTool: Tool = defineTool({
  name: 'ask_user',
  description:
    'Asks a person and waits for the answer, which is empty if they skip the question. Never ask for a password.',
  parameters: z.strictObject({
    question: z.string().min(1).meta({ description: 'What to ask.', multiline: true }),
  }),
  isRepeatable: () => true,
  destinations: () => ({ question: 'people' }),
  async execute({ question }, { journal }) {
    const answer = await journal.wait('question', { kind: 'QUESTION', message: question });
    if (answer.decision === 'REJECT') throw rejection('the question', answer);
    return answer.decision === 'RESUME' ? (answer.value ?? '') : '';
  },
});
