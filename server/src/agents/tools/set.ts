import { z } from 'zod';
import type { Json } from '../../platform/json.ts';
import { defineTool, type Tool } from '../tool.ts';

export const setTool: Tool = defineTool({
  name: 'set',
  description: 'Returns its value, so that later nodes can read it.',
  parameters: z.strictObject({ value: z.unknown().describe('Any value.') }),
  isRepeatable: () => true,
  destinations: () => ({ value: 'run' }),
  execute: async ({ value }) => (value ?? null) as Json,
});
