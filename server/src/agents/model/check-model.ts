import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { AppError, type Failure, failureOf } from '../../platform/errors.ts';
import type { AssistantMessage, Message } from '../transcript.ts';
import { howToEnlarge, roomIn, USEFUL_CONTEXT } from './context-size.ts';
import type { Model } from './model.ts';

export interface ModelCheck {
  /** The provider took the key, and the model replied. */
  connected: boolean;
  /** The model also called a tool correctly, which agents and the copilot depend on. */
  callsTools: boolean;
  error: Failure | null;
}

const TIMEOUT_MS = 180_000;
/** A longer test would take minutes on a local model, and cost money on a hosted one. */
const LONGEST_TESTED_CONTEXT = 32_768;
const ADVISED_CONTEXT = 16_384;
const WORD = 'ready';
/** Ten tokens, in every common tokenizer. */
const FILLER = ' this line is only here to take up some room';
const TOKENS_PER_MESSAGE = 500;

const probe = {
  name: 'confirm_connection',
  description: 'Confirms that tool calls work.',
  parameters: z.object({ word: z.string() }),
};

/** One request, about as long as the longest that the model will get, which it must answer with a tool call. */
export async function checkModel(model: Model): Promise<ModelCheck> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const { contextSize } = model;
  const tested = contextSize === Infinity ? USEFUL_CONTEXT : Math.min(contextSize, LONGEST_TESTED_CONTEXT);
  const messageCount = Math.floor(roomIn(tested) / TOKENS_PER_MESSAGE);
  const tooSmall = (finding: string): Failure => ({
    code: 'model_context_too_small',
    message: `${finding} ${howToEnlarge(Math.max(tested, ADVISED_CONTEXT))} The key's context size must say the same.`,
  });

  let reply: AssistantMessage;
  try {
    reply = await model.reply({
      system: 'This is a connection test. Answer with a tool call and nothing else.',
      messages: longConversation(messageCount),
      tools: [probe],
      signal,
    });
  } catch (error) {
    const failure = signal.aborted
      ? new AppError('model_error', 'The model did not reply within three minutes.')
      : error;
    if (!(failure instanceof AppError)) throw failure;
    if (failure.code !== 'model_context_exceeded')
      return { connected: false, callsTools: false, error: failureOf(failure) };
    const finding = `The provider refused a request that fits a context of ${tested} tokens.`;
    return { connected: true, callsTools: false, error: tooSmall(finding) };
  }

  const call = reply.calls?.find(({ name }) => name === probe.name);
  const word = probe.parameters.safeParse(call?.arguments).data?.word;
  const callsTools = word !== undefined;
  const [sent, read] = [messageCount * TOKENS_PER_MESSAGE, reply.tokens?.input ?? 0];
  let error: Failure | null = null;
  // The provider's own count is surer than the model's memory.
  if (read > 0 ? read < sent * 0.8 : callsTools && !word.toLowerCase().includes(WORD)) {
    const part = read > 0 ? `only ${read} of about ${sent} tokens` : 'only the end of a long request';
    error = tooSmall(`The model was given ${part}, so its context is too small and the rest was dropped.`);
  } else if (!callsTools) {
    const message =
      'The model replied but did not call the test tool. Choose one that supports tool calling.';
    error = { code: 'model_lacks_tools', message };
  } else if (contextSize < USEFUL_CONTEXT) {
    error = tooSmall(`A context of ${contextSize} tokens is too small for the copilot.`);
  }
  return { connected: true, callsTools, error };
}

/** Only its first message has the word. The id keeps a provider's cache from lowering the count of tokens. */
function longConversation(messageCount: number): Message[] {
  const filler = Array.from({ length: messageCount }, (): Message[] => [
    { role: 'assistant', text: 'Go on.' },
    { role: 'user', text: FILLER.repeat(TOKENS_PER_MESSAGE / 10) },
  ]);
  return [
    { role: 'user', text: `Test ${randomUUID()}. The word is "${WORD}".` },
    ...filler.flat(),
    { role: 'assistant', text: 'Go on.' },
    { role: 'user', text: `Call ${probe.name} with the word from my first message, or else with "unknown".` },
  ];
}
