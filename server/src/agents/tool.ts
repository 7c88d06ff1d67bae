import type { z } from 'zod';
import { AppError, notFound } from '../platform/errors.ts';
import type { Json, JsonObject } from '../platform/json.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Masker } from '../vault/masker.ts';
import type { Journal } from './journal.ts';

/** The run that a tool is called in. */
export interface ToolRun {
  id: string;
  /** The calling node. */
  path: string;
  automationId: string | null;
  occurrenceId: string | null;
  /** The automations that this run descends from through events, oldest first. */
  lineage: string[];
}

export interface ToolContext {
  /** The run's owner, or the person in the thread. */
  personId: string;
  signal: AbortSignal;
  journal: Journal;
  masker: Masker;
  /** Await it: it waits while the ledger is behind. */
  log(stream: 'stdout' | 'stderr', text: string): Promise<void>;
  /** Null in a thread. */
  run: ToolRun | null;
  /** `readOnly` is mounted under `automation/`. */
  workspace: { id: string; readOnly?: string } | null;
  /** What the calling agent lists for `run_script`. Null in a tool node. */
  grants: { scripts: string[]; servers: string[] } | null;
  /** True when a password or secret was filled into the arguments. */
  carriesSecrets: boolean;
}

export interface Tool<Args = unknown> {
  name: string;
  description: string;
  parameters: z.ZodType<Args>;
  /** Whether a call is free of outside effects. The executor calls `beginEffect` for the others. */
  isRepeatable(args: Partial<Args>): boolean;
  /** Given a tool node's unrendered arguments, the ones that passwords and secrets may be filled into. */
  secretArguments?(args: JsonObject): string[];
  execute(args: Args, context: ToolContext): Promise<Json>;
}

export function defineTool<Args>(tool: Tool<Args>): Tool {
  return tool as Tool;
}

/** The built-in tools, which the root fills in, and those of MCP servers. */
export class ToolRegistry {
  readonly #tools = new Map<string, Tool>();

  add(...tools: Tool[]): void {
    for (const tool of tools) this.#tools.set(tool.name, tool);
  }

  async list(): Promise<Tool[]> {
    return [...this.#tools.values()];
  }

  async find(name: string): Promise<Tool | undefined> {
    return this.#tools.get(name);
  }

  /** Looks a tool up, checks its arguments and runs it. */
  async call(name: string, args: Json, context: ToolContext): Promise<Json> {
    const tool = await this.find(name);
    if (!tool) throw notFound('tool', name);
    const checked = parseOrRefuse(tool.parameters, args, 'invalid_arguments');
    if (context.signal.aborted) throw new AppError('cancelled', 'The call was cancelled.');
    if (!tool.isRepeatable(checked as object)) await context.journal.beginEffect();
    return tool.execute(checked, context);
  }
}
