import { z } from 'zod';
import { durationMs, durationSchema } from '../../platform/duration.ts';
import { defineTool, type Tool } from '../tool.ts';

export const sleepTool: Tool = defineTool({
  name: 'sleep',
  description: 'Waits for a while. The wait survives restarts and holds no worker.',
  parameters: z.strictObject({ duration: durationSchema.describe('How long, such as 30s or 5m.') }),
  isRepeatable: () => true,
  async execute({ duration }, { journal }) {
    await journal.sleep('sleep', durationMs(duration));
    return null;
  },
});
