import type { NodeBody } from '../../library/document.ts';
import type { TemplateScope } from '../../library/templates.ts';
import { AppError, type Failure } from '../../platform/errors.ts';
import type { JsonObject } from '../../platform/json.ts';
import type { NodeRecord } from '../ledger/node-record.ts';
import type { OutputRef } from '../ledger/outputs.ts';
import { childPath } from '../paths.ts';
import type { Execution } from './execution.ts';
import type { Marks } from './outputs.ts';
import type { Scope } from './scope.ts';

/** What a workflow's nodes can see. */
export interface Frame {
  templates: TemplateScope;
  vaults: string[] | undefined;
  /** With passwords as `*****`. */
  shownInputs: JsonObject;
  /** A password input's value is undefined when a re-run was not given it. */
  passwords: Map<string, string | undefined>;
  /** The outputs that `templates` lacks until a node loads them, by names such as `nodes.a.output`. */
  stored: Map<string, OutputRef>;
  /** What is known of the values in `templates` that need care, by the same names. */
  marks: Map<string, Marks>;
}

/** A place in the run's tree. */
export interface Place {
  execution: Execution;
  path: string;
  record: NodeRecord;
  /** The same place in the automation's last successful run. */
  previous: NodeRecord | undefined;
  /** Set on the node, or on one around it. */
  repeatable: boolean;
  /** What it runs inside. */
  scope: Scope;
}

/** One node to run, at any depth. */
export interface Task extends Place {
  node: NodeBody;
  frame: Frame;
  /** A fingerprint of a map child's item. */
  item?: string;
}

/** Runs a task to its end, leaving the result in its record. It never rejects. */
export type RunTask = (task: Task) => Promise<void>;

/** Carries the failure of a node up to the map, subgraph or run around it. */
export class InnerFailure extends AppError {
  readonly failedPath: string;
  readonly seq: number;
  readonly unsafeToRepeat: boolean;

  constructor(record: NodeRecord, path: string, unsafeToRepeat: boolean) {
    const { code, message } = record.state.error as Failure;
    super(code, message);
    this.failedPath = record.state.failedPath ?? path;
    this.seq = record.seq;
    this.unsafeToRepeat = unsafeToRepeat;
  }
}

/** A group of nodes that was stopped from outside before all of it had run. */
export class Interrupted extends AppError {
  readonly unsafeToRepeat: boolean;

  constructor(unsafeToRepeat: boolean) {
    super('cancelled', 'The run was cancelled or stopped.');
    this.unsafeToRepeat = unsafeToRepeat;
  }
}

export function isUntoleratedFailure(node: NodeBody, record: NodeRecord): boolean {
  return record.state.status === 'FAILED' && node.onError !== 'continue';
}

export function childTask(parent: Place, segment: string, node: NodeBody, frame: Frame, scope: Scope): Task {
  return {
    execution: parent.execution,
    path: childPath(parent.path, segment),
    record: parent.record.child(segment),
    previous: parent.previous?.children?.get(segment),
    repeatable: parent.repeatable || saysRepeatable(node),
    scope,
    node,
    frame,
  };
}

export function saysRepeatable(node: NodeBody): boolean {
  return node.repeatable === true || (node.retries ?? 0) > 0;
}
