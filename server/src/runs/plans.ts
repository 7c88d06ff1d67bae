import { LRUCache } from 'lru-cache';
import type { NodeBody } from '../library/document.ts';
import type { Library } from '../library/library.ts';
import type { Plan } from '../library/plan.ts';
import { secretReferenceIn } from '../library/templates.ts';
import type { Database, Sql } from '../platform/database.ts';
import { notFound } from '../platform/errors.ts';
import { asText, parseJson } from '../platform/json.ts';
import type { Engine } from './interpreter/execution.ts';
import { inputsOf } from './launch/inputs.ts';

/** What a holder must fetch before it interprets a plan. */
interface PlanNeeds {
  secrets: string[];
  previous: boolean;
}

/** Plans never change, so each is stored once and cached by every process. */
export interface Plans {
  load(planId: string): Promise<Plan>;
  store(tx: Sql, plans: Plan[]): Promise<void>;
  needsOf(plan: Plan): PlanNeeds;
  outputsReadBy: Engine['outputsReadBy'];
}

const CACHE_CHARACTERS = 32_000_000;

export function createPlans(db: Database, library: Library): Plans {
  const needs = new WeakMap<Plan, PlanNeeds>();
  const reads = new WeakMap<NodeBody, ReturnType<Plans['outputsReadBy']>>();
  /** Only plans that are known to be in the database. */
  const stored = new LRUCache<string, Plan>({
    maxSize: CACHE_CHARACTERS,
    sizeCalculation: (plan) => JSON.stringify(plan).length,
    ignoreFetchAbort: true,
    async fetchMethod(id) {
      const [row] = await db.query<{ body: string }>('SELECT body FROM run_plan WHERE id = $1', [id]);
      if (!row) throw notFound('plan', id);
      return parseJson<Plan>(row.body);
    },
  });

  return {
    load: (planId) => stored.forceFetch(planId),
    async store(tx, plans) {
      const fresh = [...new Set(plans)].filter((plan) => !stored.has(plan.id));
      if (fresh.length === 0) return;
      await tx.query(
        `INSERT INTO run_plan (id, body) SELECT * FROM unnest($1::text[], $2::text[]) ORDER BY 1 ON CONFLICT DO NOTHING`,
        [fresh.map((plan) => plan.id), fresh.map((plan) => JSON.stringify(plan))],
      );
      tx.afterCommit(() => fresh.forEach((plan) => stored.set(plan.id, plan)));
    },
    outputsReadBy(node) {
      let found = reads.get(node);
      if (!found) reads.set(node, (found = library.readsOf(node).results));
      return found;
    },
    needsOf(plan) {
      let found = needs.get(plan);
      if (!found) needs.set(plan, (found = findNeeds(plan, library)));
      return found;
    },
  };
}

function findNeeds(plan: Plan, library: Library): PlanNeeds {
  const documents = Object.values(plan.workflows).map(({ document }) => document);
  const reads = documents.flatMap(({ nodes }) => nodes.map((node) => library.readsOf(node)));
  const defaults = documents.flatMap(inputsOf).filter(({ type }) => type === 'password');
  const secrets = [
    ...reads.flatMap(({ secrets }) => secrets.map(({ name }) => name)),
    ...defaults.flatMap((input) => secretReferenceIn(asText(input.default)) ?? []),
  ];
  return { secrets: [...new Set(secrets)], previous: reads.some(({ previous }) => previous) };
}
