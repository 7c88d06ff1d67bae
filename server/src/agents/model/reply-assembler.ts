import { randomBytes } from 'node:crypto';
import { AppError } from '../../platform/errors.ts';
import {
  asText,
  isJsonObject,
  type Json,
  type JsonObject,
  parseJson,
  storableText,
} from '../../platform/json.ts';
import type { AssistantMessage, Tokens, ToolCall } from '../transcript.ts';

/** A streamed chunk as providers really send it, which is looser than OpenAI's own types. */
export interface Chunk {
  choices?: { delta?: Delta | null; finish_reason?: string | null }[] | null;
  usage?: { prompt_tokens?: number; completion_tokens?: number } | null;
}

export interface Delta {
  content?: string | null;
  refusal?: string | null;
  tool_calls?: CallDelta[] | null;
  reasoning_content?: string | null;
  reasoning_details?: JsonObject[] | null;
  extra_content?: Json;
  /** A finished output item of the Responses API. */
  item?: JsonObject;
}

interface CallDelta {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: Json };
  extra_content?: Json;
}

interface PartialCall {
  index: number | undefined;
  id: string;
  name: string;
  argumentText: string;
  extra?: JsonObject;
}

const MAX_REPLY_CHARS = 4 * 1024 * 1024;

/** The ways of saying that a reply is whole. */
const WHOLE = /^(stop|end_turn|stop_sequence|eos|eos_token|complete)$/i;
const CUT_SHORT =
  /length|max_?tokens|filter|safety|recitation|prohibited|block|malformed|error|abort|insufficient/i;
/** Reasoning that a server left in the text. It is no part of the answer. */
const LEADING_THOUGHTS = /^\s*<(think|thinking|thought)>[^]*?(<\/\1>\s*|$)/;

/** Where each type of reasoning detail that comes in pieces has its words. */
const REASONING_WORDS = new Map<Json | undefined, string>([
  ['reasoning.text', 'text'],
  ['reasoning.summary', 'summary'],
]);

/** Puts a streamed reply together. */
export class ReplyAssembler {
  #text = '';
  #reasoning = '';
  #size = 0;
  #finishReason: string | undefined;
  #tokens: Tokens | undefined;
  readonly #reasoningDetails: JsonObject[] = [];
  readonly #items: JsonObject[] = [];
  readonly #extra: JsonObject = {};
  readonly #calls: PartialCall[] = [];

  get hasBegun(): boolean {
    return this.#text !== '' || this.#calls.length > 0;
  }

  /** Returns the text that the chunk adds. */
  add({ choices, usage }: Chunk): string {
    if (usage)
      this.#tokens = {
        input: Number(usage.prompt_tokens) || 0,
        output: Number(usage.completion_tokens) || 0,
      };
    const [choice] = choices ?? [];
    if (choice?.finish_reason) this.#finishReason = choice.finish_reason;
    const delta = choice?.delta;
    if (!delta) return '';

    for (const call of delta.tool_calls ?? []) this.#addCall(call);
    this.#reasoning += this.#counted(delta.reasoning_content ?? '');
    for (const detail of delta.reasoning_details ?? []) this.#addReasoningDetail(detail);
    if (delta.item) {
      this.#counted(JSON.stringify(delta.item));
      this.#items.push(delta.item);
    }
    if (delta.extra_content) this.#extra.extra_content = delta.extra_content;
    const text = storableText(this.#counted(delta.content ?? delta.refusal ?? ''));
    this.#text += text;
    return text;
  }

  /** Calls count whatever the finish reason is, since some providers end them with `stop`. */
  finish(): AssistantMessage {
    if (this.#finishReason === undefined) {
      throw new AppError('model_error', "The model's stream ended before its reply was complete.");
    }
    if (CUT_SHORT.test(this.#finishReason)) {
      throw new AppError('model_error', `The provider cut the model's reply short (${this.#finishReason}).`);
    }
    const text = this.#text.replace(LEADING_THOUGHTS, '');
    // Silence can be an answer, as in "say nothing unless something is wrong", but only if the model meant it.
    if (!text.trim() && this.#calls.length === 0 && !WHOLE.test(this.#finishReason)) {
      throw new AppError('model_error', `The model ended with no reply (${this.#finishReason}).`);
    }
    const extra = {
      ...this.#extra,
      ...(this.#reasoning && { reasoning_content: this.#reasoning }),
      ...(this.#reasoningDetails.length > 0 && { reasoning_details: this.#reasoningDetails }),
    };
    const takenIds = new Set<string>();
    return {
      role: 'assistant',
      text,
      calls: this.#calls.map((call) => completeCall(call, takenIds)),
      ...(Object.keys(extra).length > 0 && { extra }),
      ...(this.#calls.length > 0 && this.#items.length > 0 && { items: this.#items }),
      ...(this.#tokens && { tokens: this.#tokens }),
    };
  }

  /** OpenRouter streams a block of reasoning in pieces, and its signature holds only for the whole. */
  #addReasoningDetail(piece: JsonObject): void {
    this.#counted(JSON.stringify(piece));
    const block = this.#reasoningDetails.at(-1);
    const field = REASONING_WORDS.get(piece.type);
    if (!field || !block || block.type !== piece.type || block.index !== piece.index) {
      return void this.#reasoningDetails.push({ ...piece });
    }
    const words = asText(block[field]) + asText(piece[field]);
    for (const [name, value] of Object.entries(piece)) block[name] ||= value;
    block[field] = words;
  }

  #addCall(delta: CallDelta): void {
    const call = this.#callFor(delta);
    const { name, arguments: args } = delta.function ?? {};
    call.id ||= delta.id ?? '';
    call.name ||= name ?? '';
    if (args != null)
      call.argumentText += this.#counted(typeof args === 'string' ? args : JSON.stringify(args));
    if (delta.extra_content) call.extra = { extra_content: delta.extra_content };
  }

  /** The index alone cannot tell calls apart: providers leave it out, or give every call index 0. */
  #callFor({ index, id, function: named }: CallDelta): PartialCall {
    const latest = this.#calls.findLast((call) => index == null || call.index === index);
    const startsAnother = id && latest?.id ? id !== latest.id : index == null && named?.name && latest?.name;
    if (latest && !startsAnother) return latest;
    const call = { index: index ?? undefined, id: '', name: '', argumentText: '' };
    this.#calls.push(call);
    return call;
  }

  #counted(text: string): string {
    this.#size += text.length;
    if (this.#size > MAX_REPLY_CHARS) throw new AppError('model_error', "The model's reply passed 4 MB.");
    return text;
  }
}

function completeCall({ id, name, argumentText, extra }: PartialCall, takenIds: Set<string>): ToolCall {
  const uniqueId = id && !takenIds.has(id) ? storableText(id) : `call_${randomBytes(12).toString('hex')}`;
  takenIds.add(uniqueId);
  const args = parseArguments(argumentText);
  return {
    id: uniqueId,
    name: storableText(name) || 'unnamed',
    arguments: args ?? {},
    ...(!args && { malformed: true }),
    ...(extra && { extra }),
  };
}

function parseArguments(text: string): JsonObject | undefined {
  try {
    const value: unknown = parseJson(text.trim() || 'null') ?? {};
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
