// The work that lies ahead of a run, as far as it can be told without running anything. Previews list it, a wait names
// its servers, and an answer is tied to it (coverage.ts).
import type { NodeBody, WorkflowDocument } from '../../library/document.ts';
import type { Plan } from '../../library/plan.ts';
import { isTemplate } from '../../library/templates.ts';
import { AppError } from '../../platform/errors.ts';
import { asText, type Json, type JsonObject } from '../../platform/json.ts';
import type { ServerSummary, Vault } from '../../vault/vault.ts';
import { fingerprintOf } from '../interpreter/fan-out.ts';
import { type Vertex, verticesOf } from '../interpreter/graph-rules.ts';
import { saysRepeatable } from '../interpreter/task.ts';
import { hasEnded } from '../ledger/events.ts';
import type { NodeRecord } from '../ledger/node-record.ts';
import type { MapNode } from '../nodes/map.ts';
import type { ScriptNode } from '../nodes/script.ts';
import type { SubgraphNode } from '../nodes/subgraph.ts';
import { childPath, documentIn, segmentsOf, subgraphOf } from '../paths.ts';
import type { RunTrigger } from '../run-request.ts';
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
  /** Where a script runs. With `undecided`, it runs on one of them, which only the run can tell. */
  servers: ServerSummary[];
  undecided?: boolean;
  /** Why its servers cannot be found. */
  problem?: AppError;
}

/** Narrows the walk to what a wait leads to. */
export interface From {
  path: string;
  /** In each graph around the wait: given the node that holds it, the nodes to visit. */
  select(holder: Vertex): Set<Vertex>;
}

interface Place extends Pick<Step, 'path' | 'vertex' | 'document' | 'repeatable'> {
  record: NodeRecord | undefined;
  known: Known;
  /** How many times the maps around it repeat it. */
  repeats: number;
  /** The rest of the way to the wait, while the walk is on it. */
  route?: string[];
}

/** Subgraphs that each use the next many times multiply, so a walk stops here. */
export const MAX_STEPS = 50_000;
/** A longer list is walked once, with its item unknown. */
const MAX_REPEATS = 5000;

export type Walk = (standing: Standing, from?: From) => Promise<Step[]>;

/** Its walks share what they read from the vault, so make one for each request. */
export function createWalk(vault: Vault): Walk {
  const tags = new Map<string, Promise<ServerSummary[]>>();
  const names = new Map<string, Promise<ServerSummary>>();
  const tagged = (tag: string) => tags.get(tag) ?? remember(tags, tag, vault.serversTagged(tag));
  const named = (name: string) => names.get(name) ?? remember(names, name, vault.server(name));

  async function serversOf(node: ScriptNode, place: Place): Promise<Pick<Step, 'servers' | 'undecided'>> {
    const { tag, server = '', withinTag = '' } = node;
    if (tag !== undefined) {
      const isDone = ({ displayName }: ServerSummary) =>
        hasFinished(place.record?.children?.get(`[${displayName}]`));
      return { servers: (await tagged(tag)).filter((each) => !isDone(each)) };
    }
    if (!isTemplate(server)) return { servers: [await named(server)] };
    const candidates = await tagged(withinTag);
    const name = asText(foresee(server, place.known));
    const chosen = candidates.find((each) => each.displayName === name || each.qualifiedName === name);
    return chosen ? { servers: [chosen] } : { servers: candidates, undecided: true };
  }

  return async ({ plan, inputs, trigger, root }, from) => {
    const steps: Step[] = [];

    async function inGraph(document: WorkflowDocument, around: Omit<Place, 'document'>): Promise<void> {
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

    async function visit(node: NodeBody, place: Place): Promise<void> {
      if (steps.length >= MAX_STEPS) return;
      const { path, vertex, document } = place;
      const repeatable = place.repeatable || saysRepeatable(node);
      const step: Step = { path, node, vertex, document, repeatable, servers: [] };
      steps.push(step);
      try {
        if (node.kind === 'script') Object.assign(step, await serversOf(node as ScriptNode, place));
        else await inside(node, { ...place, repeatable });
      } catch (error) {
        if (!(error instanceof AppError)) throw error;
        step.problem = error;
      }
    }

    async function inside(node: NodeBody, place: Place): Promise<void> {
      if (place.route?.length === 0) return;
      if (node.kind === 'map') return inMap(node as MapNode, place);
      const graph = subgraphOf(node, plan);
      if (!graph) return;
      const given = (node as SubgraphNode).inputs;
      const valueOf = (id: string, fallback?: Json) =>
        Object.hasOwn(given, id) ? foresee(given[id] as Json, place.known) : fallback;
      await inGraph(graph, { ...place, known: { inputs: knownInputs(graph, valueOf) } });
    }

    async function inMap({ tag, items: template = [], body }: MapNode, around: Place): Promise<void> {
      const place = { ...around, path: `${around.path}[*]`, vertex: undefined };
      const itemPlace = (key: string, element?: Known['element']) => ({
        ...place,
        record: around.record?.children?.get(`[${key}]`),
        known: { ...around.known, element },
      });
      if (around.route) {
        const [segment = '', ...route] = around.route;
        const key = segment.slice(1, -1);
        const list = foresee(template, around.known);
        const item = tag ? key : Array.isArray(list) ? list[Number(key)] : undefined;
        return inside(body, { ...itemPlace(key, item === undefined ? undefined : { item }), route });
      }
      const items = tag
        ? (await tagged(tag)).map(({ displayName }) => displayName)
        : foresee(template, around.known);
      const repeats = Array.isArray(items) ? around.repeats * items.length : Infinity;
      if (!Array.isArray(items) || repeats > MAX_REPEATS) return visit(body, { ...place, record: undefined });
      const takeFinished = finishedItemsOf(around.record);
      for (const [index, item] of items.entries()) {
        if (takeFinished(item)) continue;
        const { record, ...rest } = itemPlace(tag ? asText(item) : String(index), { item, index });
        // A finished record at this position is another item's, which has moved or left the list.
        await visit(body, { ...rest, repeats, record: hasFinished(record) ? undefined : record });
      }
    }

    const document = documentIn(plan);
    const known = { inputs: knownInputs(document, (id) => inputs[id]), trigger };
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

function remember<Value>(cache: Map<string, Value>, key: string, value: Value): Value {
  cache.set(key, value);
  return value;
}
