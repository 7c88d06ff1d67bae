import type { Agents } from '../agents/agents.ts';
import type { ToolRegistry } from '../agents/tool.ts';
import type { Platform } from '../platform/platform.ts';
import { unbuilt } from '../platform/unbuilt.ts';
import type { Vault } from '../vault/vault.ts';
import type { NodeBody, WorkflowDocument } from './document.ts';
import type { FieldPath, NodeShape } from './node-shape.ts';
import type { Plan } from './plan.ts';

/** What a node's templates and conditions read, its body's included. */
export interface NodeReads {
  /** With `name: null`, all of them, as in `{{ inputs | json }}`. */
  inputs: { name: string | null; field: FieldPath }[];
  secrets: { name: string; field: FieldPath }[];
  previous: boolean;
}

export interface Library {
  /**
   * Validates the workflow and fixes its versions; throws `not_found` or `invalid_workflow`. Called for every launch,
   * so calls in one tick share one query, and an unchanged workflow gives the same Plan object.
   */
  plan(workflowId: string, version?: number): Promise<Plan>;
  /** The same for a workflow that is not stored, such as a one-off script run's. */
  planUnsaved(document: WorkflowDocument): Promise<Plan>;
  readsOf(node: NodeBody): NodeReads;
}

export async function createLibrary(
  _deps: Platform & { vault: Vault; agents: Agents; tools: ToolRegistry; nodeShapes: NodeShape[] },
): Promise<Library> {
  return unbuilt<Library>('library');
}
