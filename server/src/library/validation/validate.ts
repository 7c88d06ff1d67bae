import type { Store } from '../../platform/database.ts';
import { parseJson } from '../../platform/json.ts';
import { type Resource, usersOf } from '../../platform/usage.ts';
import type { WorkflowDocument } from '../document.ts';
import { currentVersions } from '../versions.ts';
import {
  type Catalog,
  type CatalogDeps,
  createCatalog,
  type Outline,
  outlineOf,
  type Pending,
} from './catalog.ts';
import { checkDocument } from './check.ts';
import { describeProblem, type Finding, type Problem, problemsOf } from './problems.ts';
import { readSourceAside } from './source-thread.ts';
import { readStructure } from './structure.ts';

export interface Validation {
  /** Set whenever the text names one, valid or not. */
  id: string | undefined;
  /** Set when there are no problems. */
  document?: WorkflowDocument;
  problems: Problem[];
  uses: Resource[];
}

/** Validates documents as if they were all saved at once, so they may use each other. Gives one result for each. */
export async function validateTogether(
  deps: CatalogDeps,
  store: Store,
  texts: string[],
  pending: Omit<Pending, 'workflows'> = {},
): Promise<Validation[]> {
  const outlines = new Map<string, Outline>();
  const drafts = (await Promise.all(texts.map(readSourceAside))).map((source) => {
    const structure = readStructure(source.value, deps.shapes);
    const { id } = structure.header;
    if (id !== undefined && outlines.has(id)) {
      source.findings.push({ path: ['id'], message: `Another of these documents also has the id "${id}".` });
    } else if (id !== undefined) outlines.set(id, outlineOf(structure.nodes, deps.shapes));
    return { id, source, structure };
  });
  const before = createCatalog(deps, store, pending);
  const after = createCatalog(deps, store, { ...pending, workflows: outlines });

  const results: Validation[] = [];
  for (const { id, source, structure } of drafts) {
    const checked =
      source.value === undefined ? undefined : await checkDocument(structure, deps.shapes, after);
    const misread = new Set(source.findings.map(({ path }) => path.join()));
    const findings = [
      ...source.findings,
      ...(checked?.findings.filter(({ path }) => !misread.has(path.join())) ?? []),
      ...(checked?.saveOnly ?? []),
    ];
    if (id !== undefined && findings.length === 0) {
      findings.push(...(await harmToParents(deps, store, id, outlines, { before, after })));
    }
    const problems = problemsOf(findings, source.value, source.places);
    const document = problems.length === 0 ? checked?.document : undefined;
    results.push({ id, document, problems, uses: checked?.uses ?? [] });
  }
  return results;
}

/** The problems that stored workflows would gain, at any height above this one. */
async function harmToParents(
  { shapes }: CatalogDeps,
  store: Store,
  childId: string,
  replaced: ReadonlyMap<string, Outline>,
  catalogs: Record<'before' | 'after', Catalog>,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  const reached = new Set([childId]);
  for (const id of reached) {
    for (const user of await usersOf(store, { kind: 'workflow', id })) {
      if (user.kind !== 'workflow' || reached.has(user.id) || replaced.has(user.id)) continue;
      reached.add(user.id);
      const stored = await currentVersions(store).workflow(user.id);
      if (!stored) continue;
      const value: unknown = parseJson(stored.graph);
      const structure = readStructure(value, shapes);
      const problemsWith = async (catalog: Catalog) =>
        problemsOf((await checkDocument(structure, shapes, catalog)).findings, value).map(describeProblem);
      const problems = await problemsWith(catalogs.after);
      const old = new Set(problems.length > 0 ? await problemsWith(catalogs.before) : []);
      for (const problem of problems.filter((problem) => !old.has(problem))) {
        findings.push({ path: ['id'], message: `This would break the workflow "${user.id}", at ${problem}` });
      }
    }
  }
  return findings;
}
