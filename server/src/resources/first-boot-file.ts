import { z } from 'zod';
import { readSource } from '../library/validation/source.ts';
import { durationSchema } from '../platform/duration.ts';
import { AppError } from '../platform/errors.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import { everySchema } from '../automations/triggers/interval.ts';
import { eventTypeSchema } from '../automations/triggers/event.ts';

const text = z.string().trim();
const id = text.min(1);
/** A key with nothing after it reads as null. */
const optionalText = text.nullish().transform((written) => written || undefined);
/** So does a heading with nothing under it. */
const listOf = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
const entriesOf = <Entry extends z.ZodType<{ id: string }>>(entry: Entry) =>
  listOf(entry).superRefine((entries, context) => {
    const ids = (entries as { id: string }[]).map((each) => each.id);
    for (const repeated of new Set(ids.filter((each, index) => ids.indexOf(each) < index)))
      context.addIssue(`The id "${repeated}" is used twice.`);
  });

const named = { id, name: optionalText };
const automation = {
  ...named,
  workflow: optionalText,
  agent: optionalText,
  input: optionalText,
  enabled: z.boolean({ error: 'Write true or false.' }).default(true),
};

const fileSchema = z.strictObject({
  agents: entriesOf(
    z.strictObject({ ...named, system_prompt: optionalText, tools: listOf(id), depends_on: listOf(id) }),
  ),
  workflows: entriesOf(z.strictObject({ ...named, description: optionalText, agents: z.array(id).min(1) })),
  schedules: entriesOf(z.strictObject({ ...automation, every: everySchema })),
  proactive: entriesOf(
    z.strictObject({
      ...automation,
      trigger: z.strictObject({
        type: z.literal('on_event'),
        event: eventTypeSchema,
        cooldown: durationSchema.optional(),
      }),
    }),
  ),
});

export type FirstBootFile = z.output<typeof fileSchema>;

/** Reads YAML or JSON. */
export function readFirstBootFile(source: string): FirstBootFile {
  const { value, findings } = readSource(source);
  const problems = findings.map(({ position, message }) =>
    position ? `line ${position.line}: ${message}` : message,
  );
  if (problems.length > 0) throw new AppError('invalid_config', problems.join('\n'));
  // First boot happens only once, so a file that was left empty by mistake must not use it up.
  if (value === null)
    throw new AppError('invalid_config', 'The file is empty. To start with nothing, write {} in it.');
  return parseOrRefuse(fileSchema, value, 'invalid_config');
}
