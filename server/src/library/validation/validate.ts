import { factsOf } from './facts.ts';
import { withVaults } from '../with-folder.ts';
import { AppError } from '../../platform/errors.ts';
import { demandEdit, vaultOf } from '../../access/reach.ts';
import { usableVaults } from '../../access/policy.ts';
import type { Actor } from '../../access/actor.ts';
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
import { checkDocument, type Checked } from './check.ts';
import { describeProblem, type Finding, type Problem, problemsOf } from './problems.ts';
import { readSourceAside } from './source-thread.ts';
import { readStructure, type Shapes, type Structure } from './structure.ts';
import type { Source } from './source.ts';
import type { NamedNode } from '../secret-flows.ts';

export interface Validation {
  /** Set whenever the text names one, valid or not. */
  id: string | undefined;
  /** Set when there are no problems. */
  document?: WorkflowDocument;
  /** What would be stored. It differs from what was written only by a `vaults` line. */
  text: string;
  problems: Problem[];
  /** Set when the person may not save it there at all. It is among the problems too. */
  refusal?: AppError;
  uses: Resource[];
  /** Those that could be read, whatever is wrong with the rest. */
  nodes: NamedNode[];
}

/** Validates documents as if they were all saved at once, so they may use each other. Gives one result for each. */
export async function validateTogether(
  deps: CatalogDeps,
  store: Store,
  texts: string[],
  pending: Omit<Pending, 'workflows'> = {},
): Promise<Validation[]> {
  const outlines = new Map<string, Outline>();
  const drafts = (await Promise.all(texts.map(readSourceAside))).map((source, index) => {
    const structure = readStructure(source.value, deps.shapes);
    const { id } = structure.header;
    if (id !== undefined && outlines.has(id)) {
      source.findings.push({ path: ['id'], message: `Another of these documents also has the id "${id}".` });
    } else if (id !== undefined) outlines.set(id, outlineOf(structure.nodes, deps.shapes));
    return { id, source, structure, text: texts[index] ?? '' };
  });
  const before = createCatalog(deps, store, pending);
  const after = createCatalog(deps, store, { ...pending, workflows: outlines });

  const results: Validation[] = [];
  for (const { id, source, structure, text } of drafts) {
    const { grantee } = pending;
    const written = structure.header.vaults;
    const usable = grantee && usableVaults(grantee);
    const barred = written?.find((vault) => usable?.includes(vault) === false);
    if (usable) structure.header.vaults = written?.filter((vault) => usable.includes(vault)) ?? [...usable];
    const { findings: own, checked } = await findingsIn(source, structure, deps.shapes, after);
    const refusal = grantee && (await refusalToSave(store, grantee, structure.header));
    const findings = [
      ...own,
      ...(barred ? [{ path: ['vaults'], message: `You may not use the vault "${barred}".` }] : []),
      ...(refusal ? [{ path: ['folder'], message: refusal.message }] : []),
    ];
    if (id !== undefined && findings.length === 0) {
      // A grantee who got this far may run every parent, so no hidden one is named.
      findings.push(...(await harmToParents(deps, store, id, outlines, { before, after })));
    }
    const problems = problemsOf(findings, source.value, source.places);
    const document = problems.length === 0 ? checked?.document : undefined;
    const nodes = structure.nodes.flatMap((node) =>
      node.id && node.body ? { ...node.body, id: node.id } : [],
    );
    const result = { id, document, text, problems, refusal, nodes, uses: checked?.uses ?? [] };
    results.push(usable && !written ? confined(result, deps.shapes) : result);
  }
  return results;
}

/** What stops one document from being saved, whoever saves it. */
export async function findingsIn(
  source: Source,
  structure: Structure,
  shapes: Shapes,
  catalog: Catalog,
): Promise<{ findings: Finding[]; checked?: Checked }> {
  if (source.value === undefined) return { findings: source.findings };
  const checked = await checkDocument(structure, shapes, catalog);
  const misread = new Set(source.findings.map(({ path }) => path.join()));
  return {
    checked,
    findings: [
      ...source.findings,
      ...checked.findings.filter(({ path }) => !misread.has(path.join())),
      ...checked.saveOnly,
    ],
  };
}

async function refusalToSave(
  store: Store,
  grantee: Actor,
  { id, folder, name }: Structure['header'],
): Promise<AppError | undefined> {
  // Without a name, the header could not be read and its folder is unknown.
  if (id === undefined || name === undefined) return undefined;
  return demandEdit(store, grantee, { kind: 'workflow', id }, folder || null).then(
    () => undefined,
    (error: unknown) => (error instanceof AppError ? error : Promise.reject(error)),
  );
}

/**
 * Writes a grantee's reach into the document. There it is plain to see, and it outlasts an operator's edit, a restore
 * and an export, any of which would otherwise let a tag that was meant for one vault match in all.
 */
function confined(result: Validation, shapes: Shapes): Validation {
  const { document, text, uses } = result;
  if (!document) return result;
  const vaults = [...new Set(uses.flatMap((used) => vaultOf(used) ?? []))].sort();
  const picksServers = document.nodes.some((node) => factsOf(node, shapes).picksServers);
  if (vaults.length === 0 && !picksServers)
    return { ...result, document: { ...document, vaults: undefined } };
  return { ...result, document: { ...document, vaults }, text: withVaults(text, vaults) };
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
