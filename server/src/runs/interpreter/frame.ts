import type { Journal } from '../../agents/journal.ts';
import type { WorkflowDocument, WorkflowNode } from '../../library/document.ts';
import { serverFitter } from '../../library/input-values.ts';
import { secretReferenceIn, type TemplateScope } from '../../library/templates.ts';
import { AppError } from '../../platform/errors.ts';
import { asText, type Json, type JsonObject } from '../../platform/json.ts';
import { MASK } from '../../vault/masker.ts';
import { droppedOutputError } from '../dropped-output.ts';
import { inputsOf, resolveInputs } from '../launch/inputs.ts';
import type { NodeState } from '../ledger/events.ts';
import type { RunTrigger } from '../run-request.ts';
import { addressOf } from '../words.ts';
import type { Marks } from './outputs.ts';
import type { Renderer } from './renderer.ts';
import type { Frame, Place, Task } from './task.ts';

type NodeView = TemplateScope['nodes'][string];

/** What templates see as `nodes.<id>`. */
function templateViewOf(nodeId: string, state: NodeState): NodeView {
  const view: NodeView = {
    output: state.output ?? null,
    status: state.status.toLowerCase(),
    error: state.error ? { ...state.error } : null,
    exitCode: state.exitCode ?? null,
    answeredBy: state.answers?.map(addressOf).join(', ') ?? null,
    answers: state.answers ?? [],
  };
  const { outputDropped } = state;
  if (!outputDropped) return view;
  return Object.defineProperty(view, 'output', {
    get() {
      throw droppedOutputError(nodeId, outputDropped);
    },
  });
}

/** Lets the frame's templates read a node that has settled. An input is there from the start. */
export function showToTemplates(frame: Frame, { id, kind }: WorkflowNode, state: NodeState): void {
  if (kind === 'input') return;
  frame.templates.nodes[id] = templateViewOf(id, state);
  noteResult(frame, `nodes.${id}`, state);
}

/** Notes what a view of a node lacks: a stored output, or the secrets that were masked in its error. */
function noteResult({ stored, marks }: Frame, name: string, state: NodeState): void {
  if (state.stored || 'parts' in state) stored.set(`${name}.output`, state);
  if (state.answers?.some(({ comment }) => comment?.includes(MASK)))
    marks.set(`${name}.answers`, { masks: true });
  if (state.error?.message.includes(MASK)) marks.set(`${name}.error`, { masks: true });
}

/** `values` has each password input's secret reference, or `*****` when `typed` has its value or nobody does. */
export function createFrame(
  { execution, previous }: Place,
  document: WorkflowDocument,
  { values, typed }: { values: JsonObject; typed: Record<string, string> },
  trigger: RunTrigger,
  marks: Frame['marks'],
): Frame {
  const frame: Frame = {
    templates: {
      inputs: {},
      nodes: {},
      run: execution.runView,
      vars: execution.run.plan.workflows[document.id]?.variables,
      trigger: { ...trigger, event: trigger.event ?? null, headers: trigger.headers ?? {} },
      previous: previous
        ? {
            output: previous.state.output ?? null,
            nodes: Object.fromEntries(
              [...(previous.children ?? [])].map(([id, { state }]) => [id, templateViewOf(id, state)]),
            ),
          }
        : null,
    },
    vaults: document.vaults,
    shownInputs: {},
    passwords: new Map(),
    stored: new Map(),
    marks,
  };
  if (previous) noteResult(frame, 'previous', previous.state);
  for (const [id, { state }] of previous?.children ?? []) noteResult(frame, `previous.nodes.${id}`, state);
  for (const { id, type } of inputsOf(document)) {
    const value: Json = values[id] ?? null;
    if (type === 'password') {
      const reference = typeof value === 'string' ? secretReferenceIn(value) : undefined;
      const password = Object.hasOwn(typed, id) ? typed[id] : undefined;
      if (password !== undefined) execution.masker.add(password);
      frame.passwords.set(
        id,
        reference ? execution.secret({ name: reference, vaults: document.vaults }) : password,
      );
    } else frame.templates.inputs[id] = value;
    frame.shownInputs[id] = type === 'password' ? MASK : value;
    // A node may read an input without an edge from it, and so before the input's own turn.
    frame.templates.nodes[id] = templateViewOf(id, { status: 'SUCCEEDED', output: frame.shownInputs[id] });
  }
  return frame;
}

/** `templates` are the subgraph node's fields. Each value takes the marks of what it was made from. */
export async function subgraphFrame(
  task: Task,
  renderer: Renderer,
  document: WorkflowDocument,
  templates: { inputs: JsonObject; input: string | undefined },
  journal: Journal,
): Promise<Frame> {
  const supplied = renderer.render(templates.inputs, 'run') as JsonObject;
  // Passwords arrive filled in. One that merely looks like a reference is data, and is not expanded again.
  const inputs = await resolveInputs(document, supplied, {
    references: false,
    // Asked once, so that a subgraph that has begun is not failed on resuming because its server has lost a tag.
    fitServer: (name, declared) =>
      journal.step(`server ${declared.id}`, () =>
        serverFitter(task.execution.engine.db, document.vaults)(name, declared),
      ),
  });
  const [problem] = inputs.problems;
  if (problem) throw new AppError(problem.code, problem.message);
  const input = templates.input === undefined ? null : asText(renderer.render(templates.input, 'run'));

  const marks = new Map([...task.frame.marks].filter(([name]) => name === 'trigger.payload'));
  const mark = (name: string, own: Marks) => (own.secret || own.masks) && marks.set(name, own);
  mark('trigger.input', renderer.marksOf(templates.input ?? null));
  for (const [id, template] of Object.entries(templates.inputs)) {
    const own = renderer.marksOf(template);
    mark(`inputs.${id}`, own);
    mark(`nodes.${id}.output`, own);
  }
  return createFrame(task, document, inputs, { ...task.frame.templates.trigger, input }, marks);
}
