import { outerReachOf } from '../access/reach.ts';
import { resourcesOf } from '../agents/agent-store.ts';
import type { Resource } from '../platform/usage.ts';
import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { createBatcher } from '../platform/batcher.ts';
import { notFound } from '../platform/errors.ts';
import { type Json, type JsonObject, parseJson } from '../platform/json.ts';
import type { Platform } from '../platform/platform.ts';
import { readVariable } from '../vault/variables.ts';
import type { WorkflowDocument } from './document.ts';
import type { Plan } from './plan.ts';
import { type CatalogDeps, createCatalog } from './validation/catalog.ts';
import { checkDocument } from './validation/check.ts';
import { invalidWorkflow, problemsOf } from './validation/problems.ts';
import { readSourceAside } from './validation/source-thread.ts';
import { readStructure } from './validation/structure.ts';
import { currentVersions, stillCurrent, type StoredWorkflow } from './versions.ts';

export interface Planner {
  /**
   * Validates the workflow and fixes its versions; throws `not_found` or `invalid_workflow`. Called for every launch,
   * so calls in one tick share one query, and an unchanged workflow gives the same Plan object.
   */
  plan(workflowId: string, version?: number): Promise<Plan>;
  /** The same for a workflow that is not stored, such as a one-off script run's. */
  planUnsaved(document: WorkflowDocument, granteeId: string | null): Promise<Plan>;
}

interface Built {
  plan: Plan;
  /** The plan holds while all of these are current. */
  versionIds: string[];
  size: number;
  /** How many changes to the vault and agents had been heard of when it was validated. */
  outsideChanges: number;
}

const CACHE_CHARACTERS = 32_000_000;

export function createPlanner(deps: CatalogDeps & Pick<Platform, 'db' | 'feed'>): Planner {
  const { db, feed, shapes } = deps;
  const versions = currentVersions(db);
  const cache = new LRUCache<string, Built>({
    maxSize: CACHE_CHARACTERS,
    sizeCalculation: ({ size }) => size,
  });
  const building = new Map<string, Promise<Built>>();
  // A name can become ambiguous and a tool can vanish. A missed hint only delays the error until the node runs.
  let outsideChanges = 0;
  for (const topic of ['vault', 'agents'] as const) feed.subscribe(topic, null, () => outsideChanges++);

  const isCurrent = createBatcher<Built, boolean>(async (batch) => {
    const current = await stillCurrent(
      db,
      [...new Set(batch)].flatMap(({ versionIds }) => versionIds),
    );
    return batch.map(({ versionIds }) => versionIds.every((id) => current.has(id)));
  }, 5000);

  async function build(root: StoredWorkflow, versionIds: string[]): Promise<Built> {
    const seenChanges = outsideChanges;
    const catalog = createCatalog(deps, db, {}, versions);
    const workflows = new Map([[root.id, root]]);
    const content: Omit<Plan, 'id'> = { root: root.id, workflows: {}, scripts: {} };

    async function fixScript(id: string): Promise<void> {
      if (Object.hasOwn(content.scripts, id)) return;
      const { version, versionId, language, source } = found('script', id, await versions.script(id));
      content.scripts[id] = { version, language, source };
      versionIds.push(versionId);
    }

    async function fixVariables(names: Map<string, string>): Promise<JsonObject | undefined> {
      const values: [string, Json][] = [];
      for (const [written, name] of names) {
        const { value, etag } = await readVariable(db, name);
        values.push([written, value]);
        versionIds.push(etag);
      }
      return values.length > 0 ? Object.fromEntries(values) : undefined;
    }

    const allUses: Resource[] = [];
    function noteUses(thing: Resource, granteeId: string | null, uses: Resource[]): void {
      allUses.push(...uses);
      const isNoted = content.granted?.some(({ kind, id }) => kind === thing.kind && id === thing.id);
      if (granteeId && !isNoted) (content.granted ??= []).push({ ...thing, granteeId, uses });
    }

    async function fixAgent(id: string): Promise<void> {
      const agent = await deps.agents.get(db, id);
      for (const scriptId of agent.scripts) await fixScript(scriptId);
      noteUses({ kind: 'agent', id }, agent.granteeId, resourcesOf(agent));
      for (const skill of await deps.agents.skills.getMany(db, agent.skills))
        noteUses({ kind: 'skill', id: skill.id }, skill.granteeId, []);
    }

    for (const { id, version, versionId, graph, granteeId } of workflows.values()) {
      const value: unknown = parseJson(graph);
      const { document, findings, uses, variables } = await checkDocument(
        readStructure(value, shapes),
        shapes,
        catalog,
      );
      if (findings.length > 0) {
        const written = await db.prisma.workflowVersion.findUnique({ where: { id: versionId } });
        const source = written && (await readSourceAside(written.document));
        throw invalidWorkflow(id, problemsOf(findings, value, source?.places));
      }
      content.workflows[id] = { version, document, variables: await fixVariables(variables) };
      noteUses({ kind: 'workflow', id }, granteeId, uses);
      for (const used of uses) {
        if (used.kind === 'workflow' && !workflows.has(used.id)) {
          const child = found('workflow', used.id, await versions.workflow(used.id));
          workflows.set(child.id, child);
          versionIds.push(child.versionId);
        } else if (used.kind === 'script') await fixScript(used.id);
        else if (used.kind === 'agent') await fixAgent(used.id);
      }
    }
    if (allUses.some(({ kind }) => kind === 'agent')) content.reach = outerReachOf(allUses);

    const json = JSON.stringify(content);
    const plan = { id: hash('sha256', json, 'base64url'), ...content };
    return { plan, versionIds, size: json.length, outsideChanges: seenChanges };
  }

  async function buildStored(id: string, version: number | undefined, key: string): Promise<Built> {
    const head = found('workflow', id, await versions.workflow(id));
    let root = head;
    if (version !== undefined && version !== head.version) {
      const row = await db.prisma.workflowVersion.findFirst({ where: { workflowId: id, version } });
      if (!row) throw notFound(`version ${version} of the workflow`, id);
      root = { id, version, versionId: row.id, graph: row.graph, granteeId: row.granteeId };
    }
    // A pinned plan watches the current version too, which is how it learns that the workflow was deleted.
    const built = await build(root, [head.versionId]);
    const old = cache.peek(key)?.plan;
    if (old?.id === built.plan.id) built.plan = old;
    cache.set(key, built);
    return built;
  }

  return {
    async plan(workflowId, version) {
      const key = `${version ?? ''} ${workflowId}`;
      // A build that is under way may have read before the caller's own save, so it is checked like any other.
      const underWay = building.get(key);
      const known = underWay ? await underWay.catch(() => undefined) : cache.get(key);
      if (known?.outsideChanges === outsideChanges && (await isCurrent(known))) return known.plan;
      // Any build that is under way now began after this call did, and so can be shared as it is.
      const fresh =
        building.get(key) ?? buildStored(workflowId, version, key).finally(() => building.delete(key));
      building.set(key, fresh);
      return (await fresh).plan;
    },
    async planUnsaved(document, granteeId) {
      const root = { id: document.id, version: 0, versionId: '', graph: JSON.stringify(document), granteeId };
      return (await build(root, [])).plan;
    },
  };
}

function found<Stored>(kind: string, id: string, stored: Stored | undefined): Stored {
  if (!stored) throw notFound(kind, id);
  return stored;
}
