import { lockLibrary } from '../../access/rights.ts';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Actor } from '../../access/actor.ts';
import type { AutomationInput } from '../../automations/definition.ts';
import type { WorkflowDocument } from '../../library/document.ts';
import type { ScriptInput } from '../../library/scripts.ts';
import { currentVersions } from '../../library/versions.ts';
import type { Store } from '../../platform/database.ts';
import { AppError } from '../../platform/errors.ts';
import type { Proposal } from '../../platform/generated/prisma/client.ts';
import { parseJson } from '../../platform/json.ts';
import type { CopilotDeps } from '../deps.ts';
import { noteSeen, type Reader } from './seen-versions.ts';

export interface SecretUse {
  /** Such as `inputs.token` or `secrets.db-password`. */
  source: string;
  /** Such as `release: env.TOKEN`. */
  destination: string;
}

interface Edit {
  id: string;
  /** The version that it was written against. Null for something new. */
  baseVersionId: string | null;
  /** What the person compares. Both show all that the change would save. */
  before: string;
  after: string;
  /** Filled in once the change is known to be valid. */
  secretUses?: SecretUse[];
}

export type Change =
  | (Edit & { kind: 'script'; input: ScriptInput })
  | (Edit & { kind: 'workflow' })
  | (Edit & { kind: 'automation'; input: AutomationInput });

/** Past this, comparing line by line would stall the server, and nobody would read the result. */
const MAX_EDITED_LINES = 2000;

export function changesOf(proposal: Pick<Proposal, 'changes'>): Change[] {
  return parseJson<Change[]>(proposal.changes);
}

export function nameOf({ kind, id }: Pick<Change, 'kind' | 'id'>): string {
  return `${kind} "${id}"`;
}

export function diffOf(changes: Change[]): string {
  return changes.map(patchOf).join('');
}

function patchOf({ kind, id, baseVersionId, ...texts }: Change): string {
  const name = `${kind}s/${id}`;
  const oldName = baseVersionId === null ? '/dev/null' : name;
  const [before, after] = [linesOf(texts.before), linesOf(texts.after)];
  const patch = createTwoFilesPatch(oldName, name, before.join(''), after.join(''), undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
    maxEditLength: MAX_EDITED_LINES,
  });
  if (patch !== undefined) return patch;
  const lines = [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)];
  return `--- ${oldName}\n+++ ${name}\n@@ -1,${before.length} +1,${after.length} @@\n${lines.join('')}`;
}

/** Characters that draw nothing, or reorder their neighbours, could make a diff read differently from how it runs. */
const INVISIBLE = /(?!\t)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Line ends and a byte-order mark are no change worth showing. */
function linesOf(text: string): string[] {
  if (text === '') return [];
  const spelledOut = (character: string) =>
    `<U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`;
  const lines = text.replaceAll(/^\uFEFF|\r?\n$/g, '').split(/\r?\n/);
  return lines.map((line) => `${line.replaceAll(INVISIBLE, spelledOut)}\n`);
}

/** Those whose original is no longer the version that they were written against. */
export async function staleChanges(store: Store, changes: Change[]): Promise<Change[]> {
  const current = await Promise.all(changes.map((change) => currentVersionId(store, change)));
  return changes.filter((change, index) => change.baseVersionId !== current[index]);
}

/** Saves a proposal, unless that would undo someone else's save. `author` is the model that wrote it. */
export async function applyChanges(
  deps: CopilotDeps,
  tx: Store,
  actor: Actor,
  author: Reader,
  changes: Change[],
): Promise<void> {
  await lockLibrary(tx);
  const [stale] = await staleChanges(tx, changes);
  if (stale) {
    throw new AppError(
      'proposal_stale',
      `The ${nameOf(stale)} changed after the copilot read it, so nothing was saved. Ask it to propose the change again.`,
    );
  }
  await saveChanges(deps, tx, actor, changes);
  // The model knows what it wrote, and may go on from that without reading it back.
  for (const change of changes) {
    const versionId = await currentVersionId(tx, change);
    if (versionId && change.kind !== 'automation') await noteSeen(tx, author, change, versionId);
  }
}

/** Saves all the changes through the same functions as the editor, or throws. */
export async function saveChanges(
  { library, automations }: CopilotDeps,
  tx: Store,
  actor: Actor,
  changes: Change[],
): Promise<void> {
  await lockLibrary(tx);
  for (const change of changes)
    if (change.kind === 'script') await library.saveScript(tx, actor, change.input);
  const documents = changes
    .filter(({ kind }) => kind === 'workflow')
    .map(({ after }) => ({ document: after }));
  if (documents.length > 0) await library.saveWorkflows(tx, actor, documents);
  for (const change of changes) {
    if (change.kind !== 'automation') continue;
    const unsaved = await savedDocuments(tx, [change.input.workflowId ?? '']);
    const checked = await automations.check(actor, change.input, { store: tx, unsaved });
    await automations.insert(tx, actor, checked, { paused: true });
  }
}

/** The workflows among these changes, parsed. One that has become invalid since is left out. */
export async function documentsOf(
  { db, library }: CopilotDeps,
  actor: Actor,
  changes: Change[],
): Promise<WorkflowDocument[]> {
  const ofKind = (wanted: Change['kind']) => changes.filter(({ kind }) => kind === wanted);
  const validations = await library.validateAll(
    db,
    actor,
    ofKind('workflow').map(({ after }) => after),
    { unsavedScripts: ofKind('script').map(({ id }) => id) },
  );
  return validations.flatMap(({ document }) => document ?? []);
}

/** The current versions of these workflows, as `store` sees them. */
export async function savedDocuments(store: Store, ids: string[]): Promise<WorkflowDocument[]> {
  const versions = currentVersions(store);
  const found = await Promise.all(ids.map((id) => versions.workflow(id)));
  return found.flatMap((workflow) => (workflow ? [parseJson<WorkflowDocument>(workflow.graph)] : []));
}

async function currentVersionId(store: Store, { kind, id }: Change): Promise<string | null> {
  return kind === 'automation' ? null : ((await currentVersions(store)[kind](id))?.versionId ?? null);
}
