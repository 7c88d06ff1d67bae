import { z } from 'zod';
import { AppError, type Failure } from '../../platform/errors.ts';
import type { Model } from './model.ts';

export interface ModelCheck {
  /** The provider took the key, and the model replied. */
  connected: boolean;
  /** The model also called a tool correctly, which agents and the copilot depend on. */
  callsTools: boolean;
  error: Failure | null;
}

const TIMEOUT_MS = 60_000;

const probe = {
  name: 'confirm_connection',
  description: 'Confirms that tool calls work.',
  parameters: z.object({ word: z.string() }),
};

export async function checkModel(model: Model): Promise<ModelCheck> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const { calls = [] } = await model.reply({
      system: 'This is a connection test. Answer with a tool call and nothing else.',
      messages: [{ role: 'user', text: `Call ${probe.name} with the word "ready".` }],
      tools: [probe],
      signal,
    });
    if (
      calls.some((call) => call.name === probe.name && probe.parameters.safeParse(call.arguments).success)
    ) {
      return { connected: true, callsTools: true, error: null };
    }
    const message =
      'The model replied but did not call the test tool. Choose one that supports tool calling.';
    return { connected: true, callsTools: false, error: { code: 'model_lacks_tools', message } };
  } catch (error) {
    const failure = signal.aborted
      ? new AppError('model_error', 'The model did not reply within a minute.')
      : error;
    if (!(failure instanceof AppError)) throw failure;
    return { connected: false, callsTools: false, error: { code: failure.code, message: failure.message } };
  }
}
