import { z } from 'zod';
import { INPUT_TYPES, nodeOptions } from '../../library/document.ts';
import { checkDeclaration, MAX_OPTIONS, MAX_PATTERN_LENGTH } from '../../library/input-values.ts';
import { isNumber } from '../../platform/json.ts';
import type { JsonNumber } from '../../platform/numbers.ts';
import { anyJson } from '../../platform/parse.ts';
import { selectorSchema } from '../../vault/selector.ts';
import { defineNodeKind } from '../node-kind.ts';

/** `z.number()` would round a long one. */
const exactNumber = z.unknown().refine(isNumber, 'This must be a number.') as z.ZodType<JsonNumber>;

export const inputNode = defineNodeKind({
  kind: 'input',
  schema: z
    .strictObject({
      kind: z.literal('input'),
      type: z.enum(INPUT_TYPES).default('text').describe('What kind of value it takes.'),
      label: z.string().optional().describe('Shown in forms.'),
      description: z.string().optional().describe('Shown under the label, to say what to enter.'),
      options: z
        .array(anyJson)
        .min(1)
        .max(MAX_OPTIONS)
        .optional()
        .describe('The only texts or numbers that it takes, such as `["eu", "us"]`.'),
      pattern: z
        .string()
        .min(1)
        .max(MAX_PATTERN_LENGTH)
        .optional()
        .describe('A regular expression that the whole of a text must match.'),
      min: exactNumber.optional().meta({ type: 'number', description: 'The least that a number may be.' }),
      max: exactNumber.optional().meta({ type: 'number', description: 'The most that a number may be.' }),
      withinTag: selectorSchema
        .optional()
        .meta({ description: 'The tag or selector that a server must match.', picker: 'tag' }),
      default: anyJson
        .optional()
        .describe("Used when no value is supplied. A password's is `{{ secrets.<name> }}`."),
      ...nodeOptions,
    })
    .describe('A value that is supplied when the run starts.'),
  survey(node, survey) {
    checkDeclaration(node, survey.problem);
    survey.input(node);
  },
  async execute(node, context) {
    if (node.type === 'password') context.noteMasks();
    return context.inputs[context.nodeId ?? ''] ?? null;
  },
});
