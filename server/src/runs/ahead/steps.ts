// The work that lies ahead of a run, as far as it can be told without running anything. Previews list it, a wait names
// its servers, and an answer is tied to it (coverage.ts).
import type { NodeBody, WorkflowDocument } from '../../library/document.ts';
import type { Plan } from '../../library/plan.ts';
import { AppError } from '../../platform/errors.ts';
import type { Json, JsonObject } from '../../platform/json.ts';
import type { ServerSummary, Vault } from '../../vault/vault.ts';
import { fingerprintOf } from '../interpreter/fan-out.ts';
import { type Vertex, verticesOf } from '../interpreter/graph-rules.ts';
import { saysRepeatable } from '../interpreter/task.ts';
import { hasEnded } from '../ledger/events.ts';
import type { NodeRecord } from '../ledger/node-record.ts';
import type { DeclaredTarget, Repetition } from '../node-kind.ts';
import { paceOf, type PaceSettings, paceSettingsOf } from '../pace.ts';
import { childPath, documentIn, segmentsOf } from '../paths.ts';
import { childrenOf, targetsOf } from '../plan-tree.ts';
import type { RunTrigger } from '../run-request.ts';
import { isOnSeveral, isTemplated, type NodeTarget } from '../targets/fields.ts';
import { findServers, renderTarget } from '../targets/find-servers.ts';
import { foresee, type Known, knownInputs } from './foresee.ts';

/** Where a run stands. */
export interface Standing {
  plan: Plan;
  inputs: JsonObject;
  trigger: RunTrigger;
  /** Nodes that have ended here will not run. */
  root: NodeRecord;
}

/** A node that is still to run. Inside a map there is a step for each item, where the items are known. */
export interface Step {
  /** `[*]` stands for a map's item. */
  path: string;
  node: NodeBody;
  /** Undefined for a map's body. */
  vertex?: Vertex;
  /** The workflow whose inputs it reads. */
  document: WorkflowDocument;
  repeatable: boolean;
  /** In the body of a map over a tag, the server that it is for. */
  server?: ServerSummary;
  /** The servers that it connects to. */
  reaches: Reach[];
  /** Why its servers cannot be found, or its pace cannot be read. */
  problem?: AppError;
}

export interface Reach extends DeclaredTarget {
  servers: ServerSummary[];
  /** Only the run can tell which of them it goes to. */
  undecided?: boolean;
}

/** Narrows the walk to what a wait leads to. */
export interface From {
  path: string;
  /** In each graph around the wait: given the node that holds it, the nodes to visit. */
  select(holder: Vertex): Set<Vertex>;
}

interface StepAhead extends Pick<Step, 'path' | 'vertex' | 'document' | 'repeatable'> {
  record: NodeRecord | undefined;
  known: Known;
  /** How many times the maps around it repeat it. */
  repeats: number;
  /** The rest of the way to the wait, while the walk is on it. */
  route?: string[];
}

type Element = NonNullable<Known['element']> & { key: string };

/** Subgraphs that each use the next many times multiply, so a walk stops here. */
export const MAX_STEPS = 50_000;
/** A longer list is walked once, with its item unknown. */
const MAX_REPEATS = 5000;

export type Walk = (standing: Standing, from?: From) => Promise<Step[]>;

/** Its walks share what they read from the vault, so make one for each request. */
export function createWalk(vault: Vault): Walk {
  const found = new Map<string, Promise<ServerSummary[]>>();

  function find(target: NodeTarget, { vaults }: WorkflowDocument): Promise<ServerSummary[]> {
    const key = JSON.stringify([target, vaults]);
    const servers = found.get(key) ?? findServers(vault.within(vaults), target);
    found.set(key, servers);
    return servers;
  }

  async function serversOf(
    target: NodeTarget,
    { known, document }: StepAhead,
  ): Promise<Pick<Reach, 'servers' | 'undecided'>> {
    const choice = foresee(target.tag ?? target.servers ?? target.server ?? null, known);
    // A preview has no trigger yet, so a template that gives nothing now may still give a server in the run.
    if (isTemplated(target) && !choice)
      return { servers: await find({ tag: target.withinTag }, document), undecided: true };
    return {
      servers: await find(
        renderTarget(target, () => choice ?? null),
        document,
      ),
    };
  }

  async function reachOf({ target, field }: DeclaredTarget, place: StepAhead): Promise<Reach> {
    const { servers, undecided } = await serversOf(target, place);
    const isToRun = ({ displayName }: ServerSummary) =>
      !hasFinished(place.record?.children?.get(`[${displayName}]`));
    return { target, field, undecided, servers: isOnSeveral(target) ? servers.filter(isToRun) : servers };
  }

  /** Undefined when only the run can tell. */
  async function elementsOf(
    { items = null, servers: target }: Repetition,
    place: StepAhead,
  ): Promise<Element[] | undefined> {
    if (!target) {
      const list = foresee(items, place.known);
      return Array.isArray(list)
        ? list.map((item, index) => ({ key: String(index), item, index }))
        : undefined;
    }
    const { servers, undecided } = await serversOf(target, place);
    if (undecided) return undefined;
    return servers.map((each, index) => ({
      key: each.displayName,
      item: each.displayName,
      index,
      server: each,
    }));
  }

  return async ({ plan, inputs, trigger, root }, from) => {
    const steps: Step[] = [];

    async function inGraph(document: WorkflowDocument, around: Omit<StepAhead, 'document'>): Promise<void> {
      const vertices = verticesOf(document);
      const known = { ...around.known, nodes: around.record };
      const [holderId, ...route] = around.route ?? [];
      const holder = vertices.find(({ node }) => node.id === holderId);
      const selected = holder && from?.select(holder);
      for (const vertex of vertices) {
        const { node } = vertex;
        const record = around.record?.children?.get(node.id);
        const place = { ...around, path: childPath(around.path, node.id), vertex, document, record, known };
        if (vertex === holder) await inside(node, { ...place, route });
        else if (node.kind !== 'input' && !hasFinished(record) && selected?.has(vertex) !== false)
          await visit(node, { ...place, route: undefined });
      }
    }

    async function visit(node: NodeBody, place: StepAhead): Promise<void> {
      if (steps.length >= MAX_STEPS) return;
      const { path, vertex, document } = place;
      const repeatable = place.repeatable || saysRepeatable(node);
      const step: Step = {
        path,
        node,
        vertex,
        document,
        repeatable,
        server: place.known.element?.server,
        reaches: [],
      };
      steps.push(step);
      try {
        for (const declared of targetsOf(node)) step.reaches.push(await reachOf(declared, place));
        // A node that hands itself on to its servers is one step, however many there are.
        if (step.reaches.length === 0) await inside(node, { ...place, repeatable });
        checkPace(node, place.known);
      } catch (error) {
        if (!(error instanceof AppError)) throw error;
        step.problem = error;
      }
    }

    async function inside(node: NodeBody, place: StepAhead): Promise<void> {
      if (place.route?.length === 0) return;
      const children = childrenOf(node);
      if (!children) return;
      if ('body' in children) return inRepetition(children, place);
      const graph = documentIn(plan, children.workflow);
      const given = children.inputs;
      const valueOf = (id: string, fallback?: Json) =>
        Object.hasOwn(given, id) ? foresee(given[id] as Json, place.known) : fallback;
      await inGraph(graph, {
        ...place,
        known: { inputs: knownInputs(graph, valueOf), vars: plan.workflows[graph.id]?.variables },
      });
    }

    async function inRepetition(repetition: Repetition, around: StepAhead): Promise<void> {
      const { body, servers } = repetition;
      const place = { ...around, path: `${around.path}[*]`, vertex: undefined };
      const itemPlace = (key: string, element?: Known['element']) => ({
        ...place,
        record: around.record?.children?.get(`[${key}]`),
        known: { ...around.known, element },
      });
      if (around.route) {
        const [segment = '', ...route] = around.route;
        const key = segment.slice(1, -1);
        // The run has fixed its servers, whatever the tag matches by now.
        const element = servers ? { item: key } : (await elementsOf(repetition, around))?.[Number(key)];
        return inside(body, { ...itemPlace(key, element), route });
      }
      const elements = await elementsOf(repetition, around);
      const repeats = elements ? around.repeats * elements.length : Infinity;
      if (!elements || repeats > MAX_REPEATS) return visit(body, { ...place, record: undefined });
      const takeFinished = finishedItemsOf(around.record);
      for (const { key, ...element } of elements) {
        if (takeFinished(element.item)) continue;
        const { record, ...rest } = itemPlace(key, element);
        // A finished record at this position is another item's, which has moved or left the list.
        await visit(body, { ...rest, repeats, record: hasFinished(record) ? undefined : record });
      }
    }

    const document = documentIn(plan);
    const known = {
      inputs: knownInputs(document, (id) => inputs[id]),
      vars: plan.workflows[plan.root]?.variables,
      trigger,
    };
    const route = from && segmentsOf(from.path);
    await inGraph(document, { path: '', record: root, known, repeatable: false, repeats: 1, route });
    return steps;
  };
}

function hasFinished(record: NodeRecord | undefined): boolean {
  return record !== undefined && hasEnded(record.state.status);
}

/** Items are matched by value, as a re-run matches them. Each finished one accounts for one item of the list. */
function finishedItemsOf(map: NodeRecord | undefined): (item: Json) => boolean {
  const finished = Map.groupBy(map?.children?.values().filter(hasFinished) ?? [], ({ state }) => state.item);
  return (item) => finished.size > 0 && finished.get(fingerprintOf(item))?.pop() !== undefined;
}

function checkPace(node: NodeBody, known: Known): void {
  const children = childrenOf(node);
  if (children && 'pace' in children)
    paceOf((foresee(paceSettingsOf(children.pace), known) ?? {}) as PaceSettings, 1, 1);
}
