import { z } from 'zod';
import type { Actors } from '../access/actors.ts';
import type { Agents } from '../agents/agents.ts';
import type { Journal } from '../agents/journal.ts';
import type { Destination, ToolContext, ToolRegistry } from '../agents/tool.ts';
import type { NodeBody } from '../library/document.ts';
import type { NodeShape } from '../library/node-shape.ts';
import type { Plan } from '../library/plan.ts';
import type { Json, JsonObject } from '../platform/json.ts';
import type { Platform } from '../platform/platform.ts';
import type { Ssh } from '../ssh/ssh.ts';
import type { Masker } from '../vault/masker.ts';
import type { ServerSummary, TargetReader } from '../vault/targets.ts';
import type { Vault } from '../vault/vault.ts';
import type { DropReason } from './dropped-output.ts';
import type { OutputRef } from './ledger/outputs.ts';
import type { Pace, PaceSettings } from './pace.ts';
import type { RunSetting } from './run-request.ts';
import type { NodeTarget } from './targets/fields.ts';

/** One occurrence of a growing automation, as a chat turn. */
export interface EarlierTurn {
  prompt: string;
  answer: string;
}

export interface NodeServices extends Pick<Platform, 'db' | 'config'> {
  access: Pick<Actors, 'actorOf'>;
  vault: Vault;
  ssh: Ssh;
  agents: Agents;
  tools: ToolRegistry;
  /** Oldest first, and already cut to the token budget. */
  earlierTurns(occurrenceId: string): Promise<EarlierTurn[]>;
}

export interface FanOutChild {
  /** The child's path is `<node>[<key>]`. */
  key: string;
  node: NodeBody;
  /** Sets `item` and `index`. Without it, the child sees what its parent sees. */
  element?: { item: Json; index: number };
  /** Sets `server`. */
  server?: JsonObject | null;
}

export interface ChosenServer {
  qualifiedName: string;
  displayName: string;
  /** What templates see as `server`. Null if it has been deleted since it was chosen. */
  view: JsonObject | null;
}

export interface FanOut extends Pace {
  count: number;
  childAt(index: number): FanOutChild;
  /** The output is an object by the children's keys, and not a list. */
  isKeyed?: boolean;
}

/** What the engine offers one attempt of one node. */
export interface NodeContext {
  /** Undefined for a map's body. */
  readonly nodeId: string | undefined;
  readonly path: string;
  readonly run: {
    id: string;
    ownerId: string;
    occurrenceId: string | null;
    filedUnder: string | null;
    plan: Plan;
    setting: RunSetting;
  };
  readonly services: NodeServices;
  /** The servers and credentials of the enclosing workflow's `vaults`. */
  readonly vault: TargetReader;
  /** Aborts on cancel, on timeout, and when this worker loses the run. Stop the work, then reject. */
  readonly signal: AbortSignal;
  readonly journal: Journal;
  /** Add every secret that the node reveals, before using it. */
  readonly masker: Masker;
  /** The values of the enclosing workflow's inputs, with passwords as `*****`. */
  readonly inputs: JsonObject;
  /** Renders the templates in a value. Without a destination, a secret in the data fails the node. */
  render(value: Json, destination?: Destination): Json;
  test(condition: string): boolean;
  /** Masks, limits and streams text. Await it: it waits while the ledger is behind. It never rejects. */
  log(stream: 'stdout' | 'stderr', text: string): Promise<void>;
  /** All that it has logged as stdout, unmasked, if that is short enough to be an output. */
  printed(): Promise<string>;
  /** Adds to what is recorded with the node's result, whether it succeeds or fails. */
  report(details: NodeDetails): void;
  /** Call it before connecting, so that the server's page shows the run. The node's result counts as its target's. */
  reach(server: ServerSummary, options?: { isTarget: boolean }): void;
  /** For a kind that `takesOwnLock`. Resolves once the node holds its `lock`, if it has one. */
  takeLock(): Promise<void>;
  /** For calling tools from this node. */
  toolContext(): ToolContext;
  /** Renders a target and finds its servers. They are fixed at the first call, so a resumed node has the same ones. */
  serversOf(target: NodeTarget): Promise<ChosenServer[]>;
  /** Lets the templates that it renders from now on read `server`. */
  showServer(view: JsonObject): void;
  /** Says that its output is made from masked text, so that no machine takes a `*****` in it for data. */
  noteMasks(): void;
  /** Runs children, and gives their outputs in order, with nil for tolerated failures. */
  fanOut(fanOut: FanOut): Promise<Gathered>;
  /** `inputs` and `input` are templates. */
  runSubgraph(workflowId: string, inputs: JsonObject, input: string | undefined): Promise<Gathered>;
}

/** The output of a node's children, for the node to return as its own. It is not loaded. */
export class Gathered {
  readonly output: OutputRef;

  constructor(output: OutputRef) {
    this.output = output;
  }
}

export interface NodeDetails {
  /** What the node was given, after rendering, for people to inspect. The engine masks it. */
  inputs?: Json;
  /** The server that was its target. */
  serverId?: string;
  exitCode?: number;
  unbegun?: boolean;
  /** The output was not kept, so nodes that read it fail. */
  outputDropped?: DropReason;
  /** Only outgoing edges with this label activate. */
  branch?: string | null;
  tokens?: { input: number; output: number };
  /** Who answered it, in order. Mask the comments. */
  answers?: { name: string; email: string; decision: string; comment: string | null }[];
}

/** The `secret` field of the kinds that can fetch one. The engine does what it says. */
export const secretOption = z
  .boolean()
  .optional()
  .describe('Its whole output is a secret of the run, and its stdout stays out of the log.');

export const MAX_OUTPUT_BYTES = 4 * 1024 * 1024;
/** It counts only the time that a node works, and not the time that it waits. */
export const DEFAULT_TIMEOUT = '1h';

/** Servers that a node connects to. `field` is where it names them, unless they are those that it runs on. */
export interface DeclaredTarget {
  target: NodeTarget;
  field?: string;
}

/** A body that runs once for each of `items`, or for each of `servers`. Templates are as they were written. */
export interface Repetition {
  body: NodeBody;
  items?: Json;
  servers?: NodeTarget;
  pace: PaceSettings;
}

export type Children = Repetition | { workflow: string; inputs: JsonObject };

export interface NodeKind<Node extends NodeBody = NodeBody> extends NodeShape<Node> {
  /** Previews, approvals and re-runs learn from this where a node goes. `onServers` provides it. */
  targets?(node: Node): DeclaredTarget[];
  /** What servers' outputs must have in common to be shown as one group; all of it by default. */
  sharedPartOf?(output: Json): Json;
  /** What runs inside it. Paths, previews and re-runs follow this. */
  children?(node: Node): Children | undefined;
  /**
   * True when the node hands itself on to one child for each server. Its `timeout` and `retries` then apply to each
   * child and not to the whole.
   */
  passesOptionsOn?(node: Node): boolean;
  /** Whether it may do something that is unsafe to repeat, as far as can be told before it runs. */
  hasOutsideEffect?(node: Node, services: NodeServices): boolean | Promise<boolean>;
  /** Gives the node's output, or throws an AppError. With `details.final` set, that error is never retried. */
  execute(node: Node, context: NodeContext): Promise<Json | Gathered>;
}

/** Infers the type of the node from its schema. */
export function defineNodeKind<Schema extends NodeKind['schema']>(
  kind: NodeKind<z.output<Schema>> & { schema: Schema },
): NodeKind<z.output<Schema>> & { schema: Schema } {
  return kind;
}
