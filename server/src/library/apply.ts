import { mayIn } from '../access/policy.ts';
import { lockLibrary } from '../access/rights.ts';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Actor } from '../access/actor.ts';
import type { Store } from '../platform/database.ts';
import type { WorkflowDocument } from './document.ts';
import { type ScriptInput, scriptInputSchema, type Scripts } from './scripts.ts';
import type { Problem } from './validation/problems.ts';
import type { Workflows } from './workflows.ts';

/** Files that are kept outside Watchbill, as in git. */
export interface LibraryFiles {
  workflows: string[];
  scripts: ScriptInput[];
}

export const CHANGE_EFFECTS = ['CREATE', 'UPDATE', 'NONE'] as const;

export interface LibraryChange {
  kind: 'workflow' | 'script';
  id: string | undefined;
  effect: (typeof CHANGE_EFFECTS)[number];
  /** What is stored and what would be, as text to compare. */
  before: string;
  after: string;
  problems: Problem[];
  /** Set for a valid workflow. */
  document?: WorkflowDocument;
}

const DIFF_PATIENCE_MS = 1000;

/** What applying the files would do: one change for each script, then one for each workflow, in the order given. */
export async function compareFiles(
  library: Workflows,
  store: Store,
  actor: Actor,
  files: LibraryFiles,
): Promise<LibraryChange[]> {
  const changes: LibraryChange[] = [];
  const unsavedScripts: string[] = [];
  const ifSeen = <Row extends { folder: string | null }>(row: Row | null) =>
    row && mayIn(actor, 'VIEW', row.folder) ? row : null;
  for (const input of files.scripts) {
    const { data, error } = scriptInputSchema.safeParse(input);
    const problems = error?.issues.map(({ path, message }) => problemIn(path.join('.'), message)) ?? [];
    if (unsavedScripts.includes(input.id))
      problems.push(problemIn('id', `Another script also has the id "${input.id}".`));
    unsavedScripts.push(input.id);
    const head = data && ifSeen(await store.prisma.script.findUnique({ where: { id: data.id } }));
    const old = head && (await store.prisma.scriptVersion.findUnique({ where: { id: head.versionId } }));
    const before = head && old ? scriptText(head.language, head.description, old.source) : undefined;
    const after = scriptText(
      data?.language ?? head?.language,
      data?.description ?? head?.description,
      input.source,
    );
    changes.push(changeOf('script', input.id, before, after, problems));
  }
  const validations = await library.validateAll(store, actor, files.workflows, { unsavedScripts });
  for (const { id, problems, document, text } of validations) {
    const head =
      id && !id.includes('\0') ? ifSeen(await store.prisma.workflow.findUnique({ where: { id } })) : null;
    const old = head && (await store.prisma.workflowVersion.findUnique({ where: { id: head.versionId } }));
    changes.push({
      ...changeOf('workflow', id, old?.document, text, problems),
      document,
    });
  }
  return changes;
}

/** Saves whatever differs, unless anything has a problem. It never deletes. */
export async function applyFiles(
  library: Workflows & Scripts,
  tx: Store,
  actor: Actor,
  files: LibraryFiles,
): Promise<LibraryChange[]> {
  await lockLibrary(tx);
  const changes = await compareFiles(library, tx, actor, files);
  if (changes.some(({ problems }) => problems.length > 0)) return changes;
  const differs = (index: number) => changes[index]?.effect !== 'NONE';
  for (const [index, script] of files.scripts.entries())
    if (differs(index)) await library.saveScript(tx, actor, script);
  const documents = files.workflows.filter((_text, index) => differs(files.scripts.length + index));
  if (documents.length === 0) return changes;
  await library.saveWorkflows(
    tx,
    actor,
    documents.map((document) => ({ document })),
  );
  return changes;
}

export function diffOf({ kind, id = '', effect, before, after }: LibraryChange): string {
  if (effect === 'NONE') return '';
  const name = `${kind}s/${id}`;
  const options = { context: 3, timeout: DIFF_PATIENCE_MS, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(
    effect === 'CREATE' ? '/dev/null' : name,
    name,
    before,
    after,
    undefined,
    undefined,
    options,
  );
  return patch ?? `${name} differs in too many places to list.\n`;
}

function changeOf(
  kind: LibraryChange['kind'],
  id: string | undefined,
  stored: string | undefined,
  given: string,
  problems: Problem[],
): LibraryChange {
  const [before, after] = [plain(stored ?? ''), plain(given)];
  const effect = stored === undefined ? 'CREATE' : before === after ? 'NONE' : 'UPDATE';
  return { kind, id, effect, before, after, problems };
}

/** A checkout on Windows must not make a new version of everything. */
function plain(text: string): string {
  return text.replaceAll('\uFEFF', '').replaceAll('\r\n', '\n');
}

function scriptText(
  language: string | undefined,
  description: string | null | undefined,
  source: string,
): string {
  return `language: ${language ?? 'bash'}\n${description ? `description: ${description}\n` : ''}\n${source}`;
}

function problemIn(field: string, message: string): Problem {
  return { node: null, field, line: null, column: null, message };
}
