import { AppError } from '../platform/errors.ts';
import { type Json, type JsonObject, parseJson } from '../platform/json.ts';
import { compileJsonSchema } from './json-schema.ts';

const MAX_CORRECTIONS = 2;
const CODE_FENCE = /^```(?:json)?([^]*)```$/i;
/** When a chat template opens the block of reasoning itself, the reply has only its end. */
const UNOPENED_THOUGHTS = /^(?!\s*[{["`])[^]*?<\/think>/;

/** Holds a model to a JSON Schema through its prompt, which works with every provider and beside tool calls. */
interface StructuredAnswer {
  /** For the system prompt. */
  instruction: string;
  /** For the tool loop: it asks for a correction twice, then throws `invalid_output`. */
  review(answer: string): string | undefined;
}

/** Reads JSON as models write it, which is often inside a code fence. Throws when it is not JSON. */
export function parseAnswer(answer: string): Json {
  const text = answer.replace(UNOPENED_THOUGHTS, '').trim();
  return parseJson(CODE_FENCE.exec(text)?.[1] ?? text);
}

export function structuredAnswer(schema: JsonObject): StructuredAnswer {
  const check = compileJsonSchema(schema);
  let corrections = 0;

  function problemsOf(answer: string): string[] {
    try {
      return check(parseAnswer(answer)).map(({ path, message }) => `${path.join('.') || 'it'} ${message}`);
    } catch {
      return ['it is not JSON'];
    }
  }

  return {
    instruction: `Your final answer must be only JSON that matches this JSON Schema:\n${JSON.stringify(schema)}`,
    review(answer) {
      const problems = problemsOf(answer).join('; ');
      if (!problems) return undefined;
      if (++corrections > MAX_CORRECTIONS) {
        throw new AppError(
          'invalid_output',
          `The agent's answer does not match \`outputSchema\`: ${problems}.`,
        );
      }
      return `That answer does not match the schema: ${problems}. Reply again with only the corrected JSON.`;
    },
  };
}
