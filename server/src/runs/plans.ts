import type { VaultNames } from '../vault/targets.ts';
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

/** A secret as a document writes it, with that document's `vaults`. */
export interface SecretName {
  name: string;
  vaults?: VaultNames;
}

export const keyOfSecret = ({ name, vaults }: SecretName): string =>
  vaults ? `${name} ${vaults.join()}` : name;

/** What a holder must fetch before it interprets a plan. */
interface PlanNeeds {
  secrets: SecretName[];
  previous: boolean;
  startedBy: boolean;
}

/** Plans never change, so each is stored once and cached by every process. */
export interface Plans {
  load(planId: string): Promise<Plan>;
  store(tx: Sql, plans: Plan[]): Promise<void>;
  needsOf(plan: Plan): PlanNeeds;
  outputsReadBy: Engine['outputsReadBy'];
}

const CACHE_CHARACTERS = 32_000_000;
const MARK_INTERVAL_MS = 600_000;

export function createPlans(db: Database, library: Library): Plans {
  const needs = new WeakMap<Plan, PlanNeeds>();
  const reads = new WeakMap<NodeBody, ReturnType<Plans['outputsReadBy']>>();
  /** Plans that this process marked as used so lately that retention cannot have deleted them. */
  const marked = new LRUCache<string, true>({ max: 100_000, ttl: MARK_INTERVAL_MS });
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
      const fresh = [...new Set(plans)].filter((plan) => !marked.has(plan.id));
      if (fresh.length === 0) return;
      await tx.query(
        `INSERT INTO run_plan (id, body) SELECT * FROM unnest($1::text[], $2::text[]) ORDER BY 1
         ON CONFLICT (id) DO UPDATE SET used_at = now()`,
        [fresh.map((plan) => plan.id), fresh.map((plan) => JSON.stringify(plan))],
      );
      tx.afterCommit(() => {
        for (const plan of fresh) {
          stored.set(plan.id, plan);
          marked.set(plan.id, true);
        }
      });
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

/**
 * `before` must be well over MARK_INTERVAL_MS ago. Runs have no index by plan, so the caller names the plans that it
 * knows to be in use, and the search through all runs is made only when there are others.
 */
export async function deleteUnusedPlans(sql: Sql, before: Date, inUse: string[]): Promise<void> {
  const old = await sql.query<{ id: string }>(
    'SELECT id FROM run_plan WHERE used_at < $1 EXCEPT SELECT unnest($2::text[])',
    [before, inUse],
  );
  if (old.length === 0) return;
  await sql.query(
    `DELETE FROM run_plan WHERE used_at < $1 AND id IN (SELECT unnest($2::text[]) EXCEPT SELECT plan_id FROM run)`,
    [before, old.map(({ id }) => id)],
  );
}

function findNeeds(plan: Plan, library: Library): PlanNeeds {
  const documents = Object.values(plan.workflows).map(({ document }) => document);
  const secrets = new Map<string, SecretName>();
  let [previous, startedBy] = [false, false];
  for (const document of documents) {
    const reads = document.nodes.map((node) => library.readsOf(node));
    const passwords = inputsOf(document).filter(({ type }) => type === 'password');
    for (const name of [
      ...reads.flatMap((read) => read.secrets.map(({ name }) => name)),
      ...passwords.flatMap((input) => secretReferenceIn(asText(input.default)) ?? []),
    ]) {
      const secret = { name, vaults: document.vaults };
      secrets.set(keyOfSecret(secret), secret);
    }
    previous ||= reads.some((read) => read.previous);
    startedBy ||= reads.some((read) => read.startedBy);
  }
  return { secrets: [...secrets.values()], previous, startedBy };
}
