import type { z } from 'zod';
import type { Json, JsonObject } from '../platform/json.ts';
import type { JsonNumber } from '../platform/numbers.ts';
import type { ResourceKind } from '../platform/usage.ts';
import type { InputType, NodeBody } from './document.ts';

/** A route to a field inside a node, such as `['branches', 0, 'when']`. */
export type FieldPath = (string | number)[];

export interface InputDeclaration {
  type: InputType;
  label?: string;
  description?: string;
  default?: Json;
  options?: Json[];
  pattern?: string;
  min?: JsonNumber;
  max?: JsonNumber;
  withinTag?: string;
}

/** A node kind tells a surveyor what its fields mean. Validation, plans and re-runs all learn about nodes this way. */
export interface Survey {
  /** Every string inside `value` is a template. With `secrets`, bare passwords and secrets are allowed there. */
  template(field: FieldPath, value: unknown, options?: { secrets?: boolean }): void;
  condition(field: FieldPath, expression: string): void;
  /** Something that must exist. A server name with a template in it is decided at run time. */
  uses(field: FieldPath, kind: ResourceKind, name: string | undefined): void;
  /** It finds servers by tag, and so may reach any in the workflow's vaults. */
  picksServers(): void;
  /** The labels that its outgoing edges may carry. */
  branches(labels: string[]): void;
  /** An inline node that runs with `item` and `index` in scope. */
  body(field: FieldPath, body: NodeBody): void;
  /** For the fields whose templates can read `server`. */
  withServer(): Survey;
  /** The node is an input of its workflow. */
  input(declaration: InputDeclaration): void;
  /** The node's `tool` and `args` fields. The tool says which arguments exist and which may hold secrets. */
  toolCall(tool: string, args: JsonObject): void;
  /** The node's `workflow` and `inputs` fields. Only the child's password inputs may be given secrets. */
  subgraph(workflowId: string, inputs: JsonObject): void;
  problem(field: FieldPath, message: string): void;
}

/** What the library needs to know of a node kind. The root hands these down from `runs/nodes`. */
export interface NodeShape<Node extends NodeBody = NodeBody> {
  kind: string;
  /**
   * A strict object with `kind`, the kind's fields and `nodeOptions`, but no `id`; described, with no refinements.
   * Field metadata drives the editor. Which control: `picker` (workflow, script, server, credential, tag, agent or
   * tool), `template`, `secrets`, `condition`, `multiline` and `code`. When it shows: a node has one field of each
   * `choice.group`, `onlyWith` names the choices that a field belongs to, and `confines` the fields whose templates
   * call for it.
   */
  schema: z.ZodType<Node> & { shape: z.ZodRawShape };
  /** Its `lock` can read more than its other options can, so the kind surveys and takes that itself. */
  takesOwnLock?: boolean;
  survey(node: Node, survey: Survey): void;
}
