import { z } from 'zod';
import { AppError } from '../../platform/errors.ts';
import { defineTool, type Tool } from '../tool.ts';

export const failTool: Tool = defineTool({
  name: 'fail',
  description: 'Fails the node with a message.',
  parameters: z.strictObject({
    message: z.string().default('Failed on purpose.').describe('What went wrong.'),
  }),
  isRepeatable: () => true,
  destinations: () => ({ message: 'people' }),
  execute: ({ message }) => Promise.reject(new AppError('failed', message, { endsLoop: true })),
});
