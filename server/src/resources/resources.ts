import { fileOf, readFiles, type FileProblem, type FileSet, type ResourceFile } from './files.ts';
import type { ResourceDeps, Scope, Source, Stored, Wanted } from './kind.ts';
import { kindNamed } from './kinds/registry.ts';
import type { Managed } from './managed.ts';
import {
  carryOut,
  type Change,
  compare,
  differs,
  isValid,
  lockFor,
  type Plan,
  type PlanOptions,
  readById,
  saveAll,
} from './planner.ts';
import { firstBoot } from './first-boot.ts';
import type { Actor } from '../access/actor.ts';
import type { Store } from '../platform/database.ts';
import { audit } from '../access/audit.ts';
import { demand, may } from '../access/policy.ts';
import { DEFAULT_VAULT } from '../vault/names.ts';
import { AppError, notFound } from '../platform/errors.ts';
import type { Deed } from '../access/deeds.ts';

export interface Request extends Omit<PlanOptions, 'sources'> {
  sets: FileSet[];
  /** Beside those of the files. */
  wanted?: Wanted[];
}

export interface Outcome extends Plan {
  /** Of the files that are no resource. */
  strays: FileProblem[];
  isValid: boolean;
  isApplied: boolean;
}

export interface Shown extends ResourceFile {
  kind: string;
  id: string;
  etag: string;
  summary: string;
  managed: Managed | undefined;
}

export interface Resources {
  plan(actor: Actor, request: Request): Promise<Outcome>;
  /** All or nothing. Throws `plan_stale` unless its plan has the etag that is expected. */
  apply(actor: Actor, request: Request, expectedEtag?: string | null): Promise<Outcome>;
  /** In the caller's transaction. It throws the first problem. */
  save(tx: Store, actor: Actor, wanted: Wanted[]): Promise<Change[]>;
  read(store: Store, actor: Actor, kind: string, id: string): Promise<Stored | undefined>;
  /** By id. Without `ids`, all but the retired. */
  list(
    actor: Actor,
    kind: string,
    which: { ids?: string[] | null; after?: string | null; first: number },
  ): Promise<{ nodes: Shown[]; endCursor: string | null; hasNextPage: boolean }>;
  remove(actor: Actor, kind: string, id: string): Promise<void>;
  firstBoot(): Promise<void>;
}

class RolledBack extends Error {}

export function createResources(deps: ResourceDeps): Resources {
  const { db, library } = deps;
  const scopeOf = (store: Store, actor: Actor): Scope => ({ ...deps, store, actor });

  async function understood({ sets, wanted: given = [], ...options }: Request) {
    const { wanted, strays } = await readFiles(sets);
    return {
      wanted: [...given, ...wanted],
      strays,
      options: { ...options, sources: sets.flatMap(({ source }) => source ?? []) },
    };
  }

  /** Commits only if `work` says so. */
  async function tentatively(actor: Actor, work: (scope: Scope) => Promise<boolean>): Promise<void> {
    await library
      .change(async (tx) => {
        if (!(await work(scopeOf(tx, actor)))) throw new RolledBack();
      })
      .catch((error: unknown) => {
        if (!(error instanceof RolledBack)) throw error;
      });
  }

  async function stored(scope: Scope, name: string, ids: string[]): Promise<Stored[]> {
    const kind = kindNamed(name);
    if (kind.seenWith) demand(scope.actor, kind.seenWith);
    const full = ids.map((id) =>
      kind.path.includes('{vault}') && !id.includes('/')
        ? `${DEFAULT_VAULT}/${id}`
        : kind.name === 'group'
          ? id.toLowerCase()
          : id,
    );
    const found = await readById(
      scope,
      kind,
      full.map((id) => ({ id })),
    );
    return full.flatMap((id) => found.get(id) ?? []);
  }

  return {
    async plan(actor, request) {
      const { wanted, strays, options } = await understood(request);
      // Someone who sees all and edits nothing is asking what an admin's apply would do.
      const asking: Actor =
        may(actor, 'observe') && !may(actor, 'author') ? { ...actor, role: 'ADMIN' } : actor;

      const plan = await compare(scopeOf(db, actor), wanted, options, asking);
      const hasWork = plan.changes.some((change) => change.saving ?? differs(change));
      if (hasWork && (may(asking, 'author') || options.checksUnchanged)) {
        await tentatively(asking, async (scope) => {
          await lockFor(scope, wanted, options);
          await carryOut(scope, plan, options);
          return false;
        });
      }
      return { ...plan, strays, isValid: isValid(plan) && strays.length === 0, isApplied: false };
    },

    async apply(actor, request, expectedEtag) {
      demand(actor, 'author');
      const { wanted, strays, options } = await understood(request);
      for (const { kind } of wanted) if (kind.seenWith) demand(actor, kind.seenWith);
      let outcome: Outcome | undefined;
      await tentatively(actor, async (scope) => {
        await lockFor(scope, wanted, options);
        const plan = await compare(scope, wanted, options);
        if (expectedEtag != null && expectedEtag !== plan.etag)
          throw new AppError(
            'plan_stale',
            'The files or the installation have changed since that plan, so nothing was saved. Plan again.',
          );
        await carryOut(scope, plan, options);
        const isGood = isValid(plan) && strays.length === 0;
        outcome = { ...plan, strays, isValid: isGood, isApplied: isGood };
        if (isGood && options.sources.length > 0)
          await audit(scope.store, actor, deedOf(options.sources, plan.changes));
        return isGood;
      });
      return outcome as Outcome;
    },

    save: (tx, actor, wanted) => saveAll(scopeOf(tx, actor), wanted),
    read: async (store, actor, kind, id) => (await stored(scopeOf(store, actor), kind, [id]))[0],

    async list(actor, name, { ids, after, first }) {
      const [scope, kind] = [scopeOf(db, actor), kindNamed(name)];
      if (kind.seenWith) demand(actor, kind.seenWith);
      const all =
        ids ??
        (await kind.ids?.(scope)) ??
        (await kind.read(scope)).flatMap(({ id, retired }) => (retired ? [] : id));
      const rest = all.filter((id) => after == null || id > after).sort();
      const page = await stored(scope, name, rest.slice(0, first));
      const notes = await db.prisma.managedResource.findMany({
        where: { kind: name, id: { in: page.map(({ id }) => id) } },
      });
      const nodes = page.map(({ id, etag, value, retired }) => ({
        ...fileOf(kind, value),
        kind: name,
        id,
        etag,
        summary: kind.summaryOf(value),
        managed: retired === 'archived' ? undefined : notes.find((note) => note.id === id),
      }));
      return { nodes, endCursor: rest.slice(0, first).at(-1) ?? null, hasNextPage: rest.length > first };
    },

    remove: (actor, name, id) =>
      tentatively(actor, async (scope) => {
        const kind = kindNamed(name);
        await lockFor(scope, [{ kind }], {});
        const [found] = await stored(scope, name, [id]);
        if (!found) throw notFound(name, id);
        await kind.remove(scope, found);
        return true;
      }),

    firstBoot: () => firstBoot(deps),
  };
}

function deedOf(sources: Source[], changes: Change[]): Deed {
  const counts = Object.entries({ CREATE: 'created', UPDATE: 'changed', DELETE: 'pruned' }).map(
    ([effect, verb]) => `${changes.filter((change) => change.effect === effect).length} ${verb}`,
  );
  const commits = [...new Set(sources.flatMap(({ commit }) => commit ?? []))].map(
    (commit) => `commit ${commit}`,
  );
  return {
    verb: 'applied the files of',
    target: [...new Set(sources.map(({ name }) => name))].join(', '),
    detail: [...commits, ...counts],
  };
}
