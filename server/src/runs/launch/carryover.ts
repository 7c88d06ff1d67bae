// What a re-run from failure keeps. A node keeps its result if it succeeded with no failure inside, is unchanged, was not
// undone, and all its ancestors and the inputs and variables that it reads kept theirs. Items and servers that succeeded may have changed.
//
// A question that is asked again is the exception among ancestors: it holds back what is still to run, and what was done
// after the earlier answer stays done, unless it read that answer.
import type { NodeBody, WorkflowDocument, WorkflowNode } from '../../library/document.ts';
import type { Library } from '../../library/library.ts';
import type { Plan } from '../../library/plan.ts';
import { canonicalJson, type JsonObject } from '../../platform/json.ts';
import { inRunningOrder, undoneIn, type Vertex, verticesOf } from '../interpreter/graph-rules.ts';
import { toleratedInside } from '../interpreter/shortfalls.ts';
import type { NodeState } from '../ledger/events.ts';
import { NodeRecord } from '../ledger/node-record.ts';
import { PACE_FIELDS } from '../pace.ts';
import { childPath, documentIn, isKey, pathsDownTo } from '../paths.ts';
import { bodyOf, subgraphOf } from '../plan-tree.ts';
import { inputsOf } from './inputs.ts';

/** One of the two runs that are compared. */
interface RunVersion {
  plan: Plan;
  inputs: JsonObject;
}

export interface Carryover {
  /** The results that the new run starts with. `whole` is false for those inside another kept node. */
  kept: { path: string; state: NodeState; whole: boolean }[];
  /** All that will not run again: what is kept, and the branches that a kept conditional left out. */
  finished: NodeRecord;
}

export interface CarryoverQuestion {
  before: RunVersion & { runId: string; root: NodeRecord };
  after: RunVersion;
  /** An automation's retry also keeps tolerated failures, since running them again would repeat their children. */
  keepTolerated: boolean;
  /** The paths of the nodes whose answers no longer hold. */
  askAgain: string[];
  readsOf: Library['readsOf'];
}

/** A node as the two runs have it. */
interface Pair<Definition> {
  old: Definition;
  now: Definition;
  record: NodeRecord;
  path: string;
  /** It is kept, and is entered only to reach a question that is asked again. */
  isDone: boolean;
}

const NEVER_RAN = new NodeRecord();
/** These change which items or servers there are and how fast they go, and not what the result of each is. */
const STEERING_FIELDS = new Set<unknown>(['items', 'tag', 'servers', ...PACE_FIELDS]);

export function carryoverOf({
  before,
  after,
  keepTolerated,
  askAgain,
  readsOf,
}: CarryoverQuestion): Carryover {
  const carryover: Carryover = { kept: [], finished: new NodeRecord() };
  const asking = new Set(askAgain.flatMap(pathsDownTo));

  function keep(record: NodeRecord, path: string, whole = true): void {
    if (record.state.status === 'PENDING') return;
    const origin = record.state.keptFrom ? {} : { keptFrom: before.runId, keptFromPath: path };
    carryover.kept.push({ path, state: { ...record.state, ...origin }, whole });
    carryover.finished.descend(path).state = record.state;
    for (const [segment, child] of record.children ?? []) keep(child, childPath(path, segment), false);
  }

  function needsNoRerun({ now, record, isDone }: Pair<NodeBody>): boolean {
    const { status, tolerated = toleratedInside(record) } = record.state;
    if (status === 'SUCCEEDED') return isDone || keepTolerated || !tolerated;
    return status === 'FAILED' && (isDone || (keepTolerated && now.onError === 'continue'));
  }

  function keepOrAskAgain(pair: Pair<NodeBody>): void {
    if (asking.has(pair.path)) inside({ ...pair, old: pair.now, isDone: true }, true);
    else keep(pair.record, pair.path);
  }

  function hasSameValue(input: WorkflowNode, { old, path }: Pair<WorkflowDocument>): boolean {
    if (path !== '') return old.nodes.some((node) => isEqual(definitionOf(node), definitionOf(input)));
    const isPassword = 'type' in input && input.type === 'password';
    return isPassword || isEqual(before.inputs[input.id], after.inputs[input.id]);
  }

  function inGraph(graph: Pair<WorkflowDocument>): void {
    const { old, now, isDone } = graph;
    const oldVertices = new Map(verticesOf(old).map((vertex) => [vertex.node.id, vertex]));
    const recordOf = (id: string) => graph.record.children?.get(id) ?? NEVER_RAN;
    const undone = isDone ? new Set() : undoneIn(verticesOf(old), (id) => recordOf(id).state);
    const changedInputs = new Set(
      inputsOf(now).flatMap((input) => (hasSameValue(input, graph) ? [] : input.id)),
    );
    const oldVariables = before.plan.workflows[old.id]?.variables;
    const variables = after.plan.workflows[now.id]?.variables;
    /** The inputs and answers that may differ this time. */
    const changedValues = new Set(changedInputs);
    /** The nodes whose children may keep their results. */
    const sound = new Set(inputsOf(now).flatMap(({ id }) => (changedInputs.has(id) ? [] : id)));
    /** Those of them that did not succeed, and all below these. */
    const unfinished = new Set<string>();

    for (const vertex of inRunningOrder(verticesOf(now))) {
      const { node, parents } = vertex;
      const oldVertex = oldVertices.get(node.id);
      if (node.kind === 'input' || !oldVertex || undone.has(node.id)) continue;
      if (!isEqual(incomingOf(oldVertex), incomingOf(vertex))) continue;
      if (!parents.every((parent) => sound.has(parent.node.id))) continue;
      const reads = readsOf(node);
      const changedReads = [
        ...among(reads.inputs, changedInputs),
        ...among(reads.nodes, changedValues),
        ...reads.variables.filter(({ name }) => !isEqual(oldVariables?.[name], variables?.[name])),
      ];
      if (changedReads.some(({ field }) => !STEERING_FIELDS.has(field[0]))) continue;

      // Below a question that was asked again and got no yes, the old run still has what it had kept itself.
      if (parents.some((parent) => unfinished.has(parent.node.id))) unfinished.add(node.id);
      const record = unfinished.has(node.id) ? keptPartOf(recordOf(node.id)) : recordOf(node.id);
      const path = childPath(graph.path, node.id);
      const pair = { old: oldVertex.node, now: node, record, path, isDone };
      const sameInputs = changedReads.length === 0;
      const isUnchanged =
        sameInputs &&
        (isDone || isEqual(contentOf(oldVertex.node, before.plan), contentOf(node, after.plan)));

      if (record.state.status === 'SKIPPED' && !record.state.blocked) {
        sound.add(node.id);
        carryover.finished.descend(path).state = record.state;
      } else if (isUnchanged && needsNoRerun(pair)) {
        sound.add(node.id);
        if (asking.has(path)) changedValues.add(node.id);
        keepOrAskAgain(pair);
      } else {
        if (isUnchanged && record.state.status !== 'SUCCEEDED' && !record.state.keptFrom) {
          sound.add(node.id);
          unfinished.add(node.id);
        }
        inside(pair, sameInputs);
      }
    }
  }

  /** Keeps what it can inside a node that runs again. */
  function inside({ old, now, record, path, isDone }: Pair<NodeBody>, sameInputs: boolean): void {
    const isGivenTheSame = sameInputs && isEqual(definitionOf(old), definitionOf(now));
    const [oldGraph, graph] = [
      subgraphOf(old, isDone ? after.plan : before.plan),
      subgraphOf(now, after.plan),
    ];
    if (oldGraph && graph && isGivenTheSame) inGraph({ old: oldGraph, now: graph, record, path, isDone });
    const [oldBody, body] = [bodyOf(old), bodyOf(now)];
    if (!oldBody || !body || old.kind !== now.kind) return;
    for (const [segment, child] of record.children ?? []) {
      if (!isKey(segment)) continue;
      const item = { old: oldBody, now: body, record: child, path: childPath(path, segment), isDone };
      if ((isDone || child.state.status === 'SUCCEEDED') && needsNoRerun(item)) keepOrAskAgain(item);
      else inside(item, isGivenTheSame);
    }
  }

  inGraph({
    old: documentIn(before.plan),
    now: documentIn(after.plan),
    record: before.root,
    path: '',
    isDone: false,
  });
  return carryover;
}

/** The reads of any of these names. A read with no name is of all there are. */
function among<Read extends { name: string | null }>(reads: Read[], names: Set<string>): Read[] {
  return reads.filter(({ name }) => (name === null ? names.size > 0 : names.has(name)));
}

function keptPartOf(record: NodeRecord): NodeRecord {
  if (record.state.keptFrom) return record;
  const part = new NodeRecord();
  for (const [segment, child] of record.children ?? [])
    (part.children ??= new Map()).set(segment, keptPartOf(child));
  return part;
}

function isEqual(a: unknown, b: unknown): boolean {
  return canonicalJson([a]) === canonicalJson([b]);
}

export function incomingOf({ parents, activators }: Vertex): string[] {
  return [
    ...parents.map(({ node }) => node.id),
    ...activators.map(({ edge }) => `${edge.from} ${edge.label}`),
  ].sort();
}

/** Renaming or moving a node does not change it. */
export function definitionOf({ name: _name, position: _position, ...definition }: NodeBody): object {
  return definition;
}

/** The node with the scripts and subgraphs that it runs. */
function contentOf(node: NodeBody, plan: Plan): unknown {
  const script = 'script' in node ? plan.scripts[String(node.script)] : undefined;
  const body = bodyOf(node);
  const graph = subgraphOf(node, plan);
  return [
    definitionOf(node),
    script && [script.language, script.source],
    body && contentOf(body, plan),
    graph && [
      graph.edges,
      plan.workflows[graph.id]?.variables,
      graph.nodes.map((inner) => contentOf(inner, plan)),
    ],
  ];
}
