import { TokenBudget } from '../token-budget.ts';
import type { Message } from '../transcript.ts';
import { functionDefinitionOf } from './function-definition.ts';
import { contextExceeded } from './model-errors.ts';
import type { Model, ModelRequest } from './model.ts';

/** Enough for the copilot's instructions and tools, a few results and a reply. */
export const USEFUL_CONTEXT = 16_000;
const OLLAMA = { port: '11434', defaultContext: 4096 };
const MAX_REPLY_TOKENS = 4000;
/** Other models' tokenizers need more tokens than OpenAI's, with which they are counted here. */
const COUNTING_MARGIN = 0.85;

/** Other providers refuse what is too long. Ollama drops its start in silence, so its default has to be assumed. */
export function contextSizeOf({
  contextSize,
  baseUrl,
}: {
  contextSize: number | null;
  baseUrl: string;
}): number {
  return contextSize ?? (new URL(baseUrl).port === OLLAMA.port ? OLLAMA.defaultContext : Infinity);
}

export function howToEnlarge(tokens: number): string {
  return `In Ollama set OLLAMA_CONTEXT_LENGTH=${tokens}, in llama.cpp --ctx-size ${tokens}, and in vLLM --max-model-len ${tokens}.`;
}

/** How many tokens a request may have, with room left for the reply. */
export function roomIn(contextSize: number): number {
  return (contextSize - Math.min(contextSize / 8, MAX_REPLY_TOKENS)) * COUNTING_MARGIN;
}

/** The newest whole turns that fit beside the request. Throws when the request does not fit by itself. */
export async function turnsThatFit(
  { contextSize, keyName }: Model,
  { system, tools, messages }: Pick<ModelRequest, 'system' | 'tools' | 'messages'>,
  earlierTurns: Message[][],
): Promise<Message[][]> {
  if (contextSize === Infinity) return earlierTurns;
  const budget = new TokenBudget(roomIn(contextSize));
  if (!(await budget.take(system + JSON.stringify(tools.map(functionDefinitionOf)) + wordsOf(messages)))) {
    const larger = 2 ** Math.ceil(Math.log2(Math.max(contextSize * 2, USEFUL_CONTEXT)));
    const error = contextExceeded(keyName, `The request does not fit a context of ${contextSize} tokens.`);
    error.message += ` ${howToEnlarge(larger)} Then enter that size in Settings → Model keys.`;
    throw error;
  }
  let first = earlierTurns.length;
  while (first > 0 && (await budget.take(wordsOf(earlierTurns[first - 1] ?? [])))) first--;
  return earlierTurns.slice(first);
}

function wordsOf(messages: readonly Message[]): string {
  return messages
    .map((message) => {
      const rest = message.role === 'assistant' ? [message.calls, message.extra?.reasoning_content] : [];
      return `<${message.role}>${message.text}${JSON.stringify(rest)}`;
    })
    .join('\n');
}
