import type { ChatCompletionMessageParam, ChatCompletionTool } from 'openai/resources/chat/completions';
import { jsonSchemaOf, type ToolDefinition } from '../executor.ts';
import type { Fetch } from '../outgoing/http.ts';
import type { AssistantMessage, Message } from '../transcript.ts';
import { explainModelError } from './model-errors.ts';
import { ReplyAssembler } from './reply-assembler.ts';

export interface ModelRequest {
  system: string;
  messages: readonly Message[];
  tools: readonly ToolDefinition[];
  signal: AbortSignal;
  onText?(delta: string): void | Promise<void>;
}

export interface Model {
  keyName: string;
  shared: boolean;
  /** Throws an AppError whose code starts with `model_`, or the signal's reason. */
  reply(request: ModelRequest): Promise<AssistantMessage>;
}

export interface ModelEndpoint {
  keyName: string;
  shared: boolean;
  baseUrl: string;
  model: string;
  apiKey: string | null;
  fetch: Fetch;
}

/** A model behind any OpenAI-compatible chat completions endpoint. */
export function connectModel(endpoint: ModelEndpoint): Model {
  return {
    keyName: endpoint.keyName,
    shared: endpoint.shared,
    async reply({ system, messages, tools, signal, onText }) {
      const { OpenAI } = await import('openai');
      // Each null stops the package from sending a value of this process's environment to the provider.
      const client = new OpenAI({
        baseURL: endpoint.baseUrl,
        apiKey: endpoint.apiKey ?? 'none',
        adminAPIKey: null,
        organization: null,
        project: null,
        fetch: endpoint.fetch,
        // Retries belong to nodes and automations. A second layer here would multiply them.
        maxRetries: 0,
        logLevel: 'off',
      });
      const assembler = new ReplyAssembler();
      try {
        const stream = await client.chat.completions.create(
          {
            model: endpoint.model,
            messages: [{ role: 'system', content: system }, ...messages.map(wireMessage)],
            ...(tools.length > 0 && { tools: tools.map(wireTool) }),
            stream: true,
            stream_options: { include_usage: true },
          },
          { signal },
        );
        for await (const chunk of stream) {
          const text = assembler.add(chunk);
          if (text) await onText?.(text);
        }
        // An aborted stream just ends.
        signal.throwIfAborted();
        return assembler.finish();
      } catch (error) {
        signal.throwIfAborted();
        throw explainModelError(error, endpoint);
      }
    },
  };
}

function wireTool(tool: ToolDefinition): ChatCompletionTool {
  return {
    type: 'function',
    function: { name: tool.name, description: tool.description, parameters: jsonSchemaOf(tool) },
  };
}

function wireMessage(message: Message): ChatCompletionMessageParam {
  if (message.role === 'user') return { role: 'user', content: message.text };
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content: message.text };
  const calls = message.calls?.map((call) => ({
    ...call.extra,
    id: call.id,
    type: 'function' as const,
    function: { name: call.name, arguments: JSON.stringify(call.arguments) },
  }));
  return {
    ...message.extra,
    role: 'assistant',
    content: message.text || null,
    ...(calls?.length && { tool_calls: calls }),
  };
}
