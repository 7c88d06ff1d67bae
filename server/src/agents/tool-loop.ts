import { AppError, failureOf } from '../platform/errors.ts';
import type { JsonObject } from '../platform/json.ts';
import { type Callable, executeCall, type Toolset } from './executor.ts';
import type { Journal } from './journal.ts';
import { turnsThatFit } from './model/context-size.ts';
import type { Model, ModelRequest } from './model/model.ts';
import {
  type AssistantMessage,
  type Message,
  repairTranscript,
  type ToolCall,
  type ToolMessage,
} from './transcript.ts';

const MAX_ROUNDS = 25;

interface ToolLoop<Context, T extends Callable<Context> = Callable<Context>> extends Toolset<Context, T> {
  model: Model;
  system: string;
  /** Oldest first. As many of the newest are sent as the model's context holds. */
  earlierTurns: Message[][];
  /** This turn so far, from what is to be answered. It is always sent whole. */
  transcript: readonly Message[];
  signal: AbortSignal;
  /** Each reply and each call is one of its steps. */
  journal: Journal;
  contextFor(call: ToolCall, journal: Journal): Context;
  /** Gives the arguments that are stored, shown, run and sent back, in place of the model's own. */
  scrub?(call: ToolCall): JsonObject | Promise<JsonObject>;
  /** Applied to each new message before it is reported, stored or acted on. */
  mask<M extends Message>(message: M): M;
  /** Awaited before each batch of calls, also when the journal replays it. A throw ends the loop. */
  beforeCalls?(calls: ToolCall[], round: number): Promise<void>;
  /** Judges a reply that has no calls. Text that it returns goes to the model, which then tries again. */
  review?(answer: string): string | undefined;
  onText?: ModelRequest['onText'];
  onRetry?: ModelRequest['onRetry'];
  /** Awaited with each new message before the loop goes on. The journal's replays are not reported. */
  onMessage?(message: AssistantMessage | ToolMessage): void | Promise<void>;
  /** Called with every reply, replayed or new, for adding up tokens. */
  onReply?(reply: AssistantMessage): void;
}

/** Asks the model and runs its calls, one at a time, until it answers without any. Gives that answer. */
export async function runToolLoop<Context, T extends Callable<Context> = Callable<Context>>(
  loop: ToolLoop<Context, T>,
): Promise<string> {
  const { model, system, tools, signal, journal, onText, onRetry } = loop;
  const transcript = [...loop.transcript];
  let { earlierTurns } = loop;

  async function replyWithinContext(): Promise<AssistantMessage> {
    earlierTurns = await turnsThatFit(model, { system, tools, messages: transcript }, earlierTurns);
    const messages = repairTranscript([...earlierTurns.flat(), ...transcript]);
    try {
      return await model.reply({ system, messages, tools, signal, onText, onRetry });
    } catch (error) {
      // The key gave no context size, or too large a one.
      if (failureOf(error).code !== 'model_context_exceeded' || earlierTurns.length === 0) throw error;
      earlierTurns = earlierTurns.slice(Math.ceil(earlierTurns.length / 2));
      return replyWithinContext();
    }
  }

  async function ask(): Promise<AssistantMessage> {
    const reply = await journal.call(replyWithinContext);
    if (loop.scrub) for (const call of reply.calls ?? []) call.arguments = await loop.scrub(call);
    return recorded(reply);
  }

  async function answer(call: ToolCall, stepJournal: Journal): Promise<ToolMessage> {
    return recorded(await executeCall(loop, call, loop.contextFor(call, stepJournal), signal));
  }

  async function recorded<M extends AssistantMessage | ToolMessage>(message: M): Promise<M> {
    const masked = loop.mask(message);
    await loop.onMessage?.(masked);
    return masked;
  }

  for (let round = 1; round <= MAX_ROUNDS; round++) {
    const reply = await journal.step(`reply ${round}`, ask);
    transcript.push(reply);
    loop.onReply?.(reply);
    if (!reply.calls?.length) {
      const objection = loop.review?.(reply.text);
      if (objection === undefined) return reply.text;
      transcript.push({ role: 'user', text: objection });
    } else if (round < MAX_ROUNDS) {
      // The last round's calls do not run: the model would never see their results.
      await loop.beforeCalls?.(reply.calls, round);
      for (const [index, call] of reply.calls.entries()) {
        transcript.push(await journal.step(`call ${round}.${index}`, (inner) => answer(call, inner)));
      }
    }
  }
  throw new AppError(
    'too_many_rounds',
    `The model had not finished after ${MAX_ROUNDS} rounds, so it was stopped. Give it a smaller task.`,
  );
}
