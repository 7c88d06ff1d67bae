// The options of the triggers that are fired from outside. ../intake.ts applies them.
import { z } from 'zod';
import { durationSchema } from '../../platform/duration.ts';
import { apiTypes } from './kind.ts';

const expression = z.string().trim().max(2000).optional();

export const whenBusySchema = z
  .enum(['SUPPRESS', 'QUEUE'])
  .register(apiTypes, { name: 'WhenBusy' })
  .describe('What becomes of an event that arrives during a run or its cooldown.');

export const arrivalOptions = {
  splitBy: expression.describe(
    'A list, such as `trigger.payload.alerts`. Each element arrives by itself, as `trigger.payload`.',
  ),
  resolveWhen: expression.describe(
    "A condition. What meets it starts nothing, and ends its key's open occurrence as resolved.",
  ),
  when: expression.describe('A condition on `trigger.payload`. What fails it is ignored.'),
  dedupeKey: expression.describe('A template. A repeat of a queued or running key merges into it.'),
  maxParallel: z
    .int()
    .min(1)
    .max(100)
    .optional()
    .describe('How many different keys may run together; 1 by default, and at most 100.'),
  maxAge: durationSchema.optional().describe('How long an occurrence may stay queued, such as 10m.'),
};

export const eventOptions = {
  ...arrivalOptions,
  cooldown: durationSchema.default('30s').describe('The quiet time after a run; 30s by default.'),
  whenBusy: whenBusySchema.default('SUPPRESS').describe('SUPPRESS by default.'),
};

export type Intake = z.output<z.ZodObject<typeof eventOptions>>;
