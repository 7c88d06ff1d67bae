import type { WorkflowDocument } from '../../library/document.ts';
import { secretReferenceIn, type TemplateScope } from '../../library/templates.ts';
import { AppError } from '../../platform/errors.ts';
import type { Json, JsonObject } from '../../platform/json.ts';
import { MASK } from '../../vault/masker.ts';
import { droppedOutputError } from '../dropped-output.ts';
import { inputsOf, resolveInputs } from '../launch/inputs.ts';
import type { NodeState } from '../ledger/events.ts';
import type { RunTrigger } from '../run-request.ts';
import type { Frame, Place, Task } from './task.ts';

type NodeView = TemplateScope['nodes'][string];

/** What templates see as `nodes.<id>`. */
export function templateViewOf(nodeId: string, state: NodeState): NodeView {
  const view: NodeView = {
    output: state.output ?? null,
    status: state.status.toLowerCase(),
    error: state.error ? { ...state.error } : null,
    exitCode: state.exitCode ?? null,
  };
  const { outputDropped } = state;
  if (!outputDropped) return view;
  return Object.defineProperty(view, 'output', {
    get() {
      throw droppedOutputError(nodeId, outputDropped);
    },
  });
}

/** `values` has each password input's secret reference, or `*****` when `typed` has its value or nobody does. */
export function createFrame(
  { execution, previous }: Place,
  document: WorkflowDocument,
  { values, typed }: { values: JsonObject; typed: Record<string, string> },
  trigger: RunTrigger,
): Frame {
  const frame: Frame = {
    templates: {
      inputs: {},
      nodes: {},
      trigger,
      previous: previous
        ? {
            output: previous.state.output ?? null,
            nodes: Object.fromEntries(
              [...(previous.children ?? [])].map(([id, { state }]) => [id, templateViewOf(id, state)]),
            ),
          }
        : null,
    },
    shownInputs: {},
    passwords: new Map(),
  };
  for (const { id, type } of inputsOf(document)) {
    const value: Json = values[id] ?? null;
    if (type === 'password') {
      const reference = typeof value === 'string' ? secretReferenceIn(value) : undefined;
      const password = Object.hasOwn(typed, id) ? typed[id] : undefined;
      if (password !== undefined) execution.masker.add(password);
      frame.passwords.set(id, reference ? execution.secret(reference) : password);
    } else frame.templates.inputs[id] = value;
    frame.shownInputs[id] = type === 'password' ? MASK : value;
    // A node may read an input without an edge from it, and so before the input's own turn.
    frame.templates.nodes[id] = templateViewOf(id, { status: 'SUCCEEDED', output: frame.shownInputs[id] });
  }
  return frame;
}

export function subgraphFrame(
  task: Task,
  document: WorkflowDocument,
  supplied: JsonObject,
  input: string | null,
): Frame {
  // Passwords arrive filled in. One that merely looks like a reference is data, and is not expanded again.
  const inputs = resolveInputs(document, supplied, { references: false });
  const [problem] = inputs.problems;
  if (problem) throw new AppError(problem.code, problem.message);
  return createFrame(task, document, inputs, { ...task.frame.templates.trigger, input });
}
