import type { Store } from '../platform/database.ts';
import { notFound } from '../platform/errors.ts';
import type { JsonObject } from '../platform/json.ts';
import type { Language } from '../ssh/languages.ts';
import type { Masker } from '../vault/masker.ts';
import type { Callable } from './executor.ts';
import type { Journal } from './journal.ts';
import type { ServerSummary } from '../vault/targets.ts';
import { may } from '../access/policy.ts';
import type { Actor } from '../access/actor.ts';

/** The run that a tool is called in. */
interface ToolRun {
  id: string;
  /** The calling node. */
  path: string;
  automationId: string | null;
  occurrenceId: string | null;
  /** The automations that this run descends from through events, oldest first. */
  lineage: string[];
  /** Those who saved any part of it by right of a grant. What it sets off must be within the reach of each. */
  granteeIds: string[];
  filedUnder: string | null;
  /** The library's scripts as they were when the run was created, by id. */
  scripts: Record<string, { language: Language; source: string }>;
  /** Call it before connecting, so that the server's page shows the run. */
  reach(server: ServerSummary): void;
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
  /** True when the arguments have a password or a secret in them. */
  carriesSecrets: boolean;
}

/**
 * Where a rendered value goes, which decides what becomes of a secret in its data.
 * - `people`, or models, get the mask.
 * - A `machine` that the workflow's author chose gets the true value, and never a mask in its place.
 * - The `run` itself gets it as it is, and its later readers are held to these same rules.
 *
 * With no destination, data that has a secret or a mask in it fails the node with `secret_in_data`.
 */
export type Destination = 'people' | 'machine' | 'run';

/** A tool that agents and tool nodes can call. */
export interface Tool<Args = unknown> extends Callable<ToolContext, Args> {
  /** Whether a call is free of outside effects. The executor calls `beginEffect` for the others. */
  isRepeatable(args: Partial<Args>): boolean;
  /** The tool calls `beginEffect` itself, once it has connected, so a call that never got that far is repeatable. */
  beginsOwnEffect?: boolean;
  /** Set when `isRepeatable` is true for some arguments only. */
  effectDependsOnArguments?: boolean;
  /** Given a tool node's unrendered arguments, the ones that passwords and secrets may be filled into. */
  secretArguments?(args: JsonObject): string[];
  /** Given a tool node's unrendered arguments, where each goes. Those that are left out take no secret. */
  destinations?(args: JsonObject): Record<string, Destination>;
  /** Its result may have a mask where a secret was, because it was masked on its way in. */
  givesMasks?: boolean;
  /** Every call waits for a person, whatever the run's tool approval. */
  alwaysAsks?: boolean;
  /** The MCP server that it comes from. */
  mcpServer?: string;
}

export function defineTool<Args>(tool: Tool<Args>): Tool {
  return tool as Tool;
}

/** The last gate before a tool runs: from here on, a crash leaves the outcome of its effect unknown. */
export function markEffect(tool: Tool, args: unknown, context: ToolContext): Promise<void> | undefined {
  if (tool.beginsOwnEffect || tool.isRepeatable(args as object)) return undefined;
  context.signal.throwIfAborted();
  return context.journal.beginEffect();
}

/** Tools that come and go while the process runs. */
export interface ToolSource {
  list(): Promise<Tool[]>;
  find(name: string, store?: Store): Promise<Tool | undefined>;
}

/** The built-in tools, which the root fills in, and those of MCP servers. */
export class ToolRegistry {
  readonly #builtIn = new Map<string, Tool>();
  #source: ToolSource | undefined;

  add(...tools: Tool[]): void {
    for (const tool of tools) this.#builtIn.set(tool.name, tool);
  }

  extendWith(source: ToolSource): void {
    this.#source = source;
  }

  async list(): Promise<Tool[]> {
    return [...this.#builtIn.values(), ...((await this.#source?.list()) ?? [])];
  }

  /** No grant covers an MCP server's tools. */
  async listFor(actor: Actor): Promise<Tool[]> {
    return may(actor, 'observe') ? this.list() : [...this.#builtIn.values()];
  }

  /** Inside a transaction, pass it. */
  async find(name: string, store?: Store): Promise<Tool | undefined> {
    return this.#builtIn.get(name) ?? this.#source?.find(name, store);
  }

  /** Throws `not_found`. */
  async get(name: string): Promise<Tool> {
    const tool = this.#builtIn.get(name) ?? (await this.#source?.find(name));
    if (!tool) throw notFound('tool', name);
    return tool;
  }
}
