import type { Actor } from '../access/actor.ts';
import type { InputType } from '../library/document.ts';
import type { Library } from '../library/library.ts';
import type { Background } from '../platform/background.ts';
import type { Command, Commands, Receipt } from '../platform/commands.ts';
import type { Sql, Store } from '../platform/database.ts';
import type { Failure } from '../platform/errors.ts';
import type { Json, JsonObject } from '../platform/json.ts';
import type { Platform } from '../platform/platform.ts';
import { unbuilt } from '../platform/unbuilt.ts';
import type { Keyring } from '../vault/keyring.ts';
import type { NodeKind, NodeServices } from './node-kind.ts';
import type { RunChange, RunRequest } from './run-request.ts';

/** A checked run that does not exist until it is inserted. */
export interface PreparedRun {
  id: string;
  planId: string;
}

export interface PreviewField {
  id: string;
  type: InputType;
  label: string;
  /** `*****` for a password that has a value; null when there is no value. */
  value: Json;
  missing: boolean;
  /** Where a password goes, such as `release: env.TOKEN`. */
  destinations: string[];
}

export interface RunPreview {
  name: string;
  planId: string | null;
  nodeCount: number;
  targets: {
    path: string;
    servers: string[];
    credentials: string[];
    timeout: string;
    decidedAtRunTime: boolean;
  }[];
  inputs: JsonObject;
  fields: PreviewField[];
  /** What scripts take from earlier nodes. */
  derived: { path: string; name: string; template: string }[];
  /** For a re-run from failure, the paths that keep their results. */
  kept: string[];
  /** The top-level nodes that keep no result. */
  toRun: string[];
  /** Nodes that an automation would not retry once they have had an effect. */
  notRepeatable: string[];
  ready: boolean;
  /** A password with no value is `password_required`; another input, `input_required`. */
  blockers: Failure[];
}

export interface NodeRun {
  /** A node id, or the key of a map item or server. */
  nodeId: string;
  path: string;
  kind: string;
  status: 'PENDING' | 'RUNNING' | 'WAITING' | 'SUCCEEDED' | 'FAILED' | 'SKIPPED' | 'CANCELLED';
  output: Json;
  exitCode: number | null;
  error: Failure | null;
}

/** A higher part's interest in runs. Every member is optional. */
export interface RunListener {
  /** Called in the commit that ends these runs or opens their waits. Queue jobs here and do little else. */
  runsChanged?(tx: Sql, changes: RunChange[]): Promise<void>;
  /** Called in the commit that creates a person's re-run of an automation's run. Throw to refuse it. */
  admitRerun?(tx: Store, rerun: { runId: string; rerunOf: string; automationId: string }): Promise<void>;
}

export interface Runs {
  /** Checks a request without writing anything. Throws the preview's first blocker. Call it outside transactions. */
  prepare(request: RunRequest): Promise<PreparedRun>;
  /** Creates the runs and queues their jobs, in a few statements however many there are. */
  insert(tx: Sql, runs: PreparedRun[]): Promise<void>;
  /** Like `insert`, for a re-run that a person asked for: listeners may refuse it. */
  insertRerun(tx: Store, run: PreparedRun): Promise<void>;
  /** `prepare` and `insert` as a command. The result is the run's id. */
  launch(actor: Actor, commandId: string, request: RunRequest): Promise<Receipt<string>>;
  preview(request: RunRequest): Promise<RunPreview>;
  /** Does nothing to a run that has ended. */
  cancel(tx: Sql, runId: string): Promise<void>;
  cancelCommand(command: Pick<Command, 'personId' | 'commandId'>, runId: string): Promise<Receipt<string>>;
  /** The top-level nodes in declaration order, or the children of the node at `path`. */
  nodes(runId: string, path?: string): Promise<NodeRun[]>;
  /** The last `chars` characters of each stream of the node at `path` and of the nodes inside it. */
  logTail(runId: string, path: string, chars: number): Promise<{ stdout: string; stderr: string }>;
  /** Deletes ended runs with all that they own. */
  delete(tx: Sql, runIds: string[]): Promise<void>;
  background: Background[];
}

export async function createRuns(
  _deps: Platform &
    NodeServices & {
      keyring: Keyring;
      commands: Commands;
      library: Library;
      nodeKinds: NodeKind[];
      listeners: RunListener[];
    },
): Promise<Runs> {
  return unbuilt<Runs>('runs', { background: [] });
}
