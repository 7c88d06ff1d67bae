import { lockLibrary } from '../../access/rights.ts';
import { SYSTEM_ACTOR, type Actor } from '../../access/actor.ts';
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
import type { Change as Planned } from '../../resources/planner.ts';
import { want, wantWorkflow } from '../../resources/files.ts';
import { unifiedDiff } from '../../platform/diff.ts';
import { kindNamed } from '../../resources/kinds/registry.ts';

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
  | (Edit & { kind: 'automation'; input: AutomationInput & { paused?: boolean } });

export function changesOf(proposal: Pick<Proposal, 'changes'>): Change[] {
  return parseJson<Change[]>(proposal.changes);
}

export function isEdit({ baseVersionId }: Change): boolean {
  return baseVersionId !== null;
}

export function nameOf({ kind, id }: Pick<Change, 'kind' | 'id'>): string {
  return `${kind} "${id}"`;
}

export function diffOf(changes: Change[]): string {
  return changes
    .map(({ kind, id, baseVersionId, before, after }) =>
      unifiedDiff(`${kind}s/${id}`, baseVersionId === null ? null : before, after),
    )
    .join('');
}

/** Those whose original is no longer the version that they were written against. */
export async function staleChanges(
  { resources }: CopilotDeps,
  store: Store,
  changes: Change[],
): Promise<Change[]> {
  const current = await Promise.all(
    changes.map(({ kind, id }) => resources.read(store, SYSTEM_ACTOR, kind, id)),
  );
  return changes.filter((change, index) => change.baseVersionId !== (current[index]?.etag ?? null));
}

/** Saves a proposal, unless that would undo someone else's save. `author` is the model that wrote it. */
export async function applyChanges(
  deps: CopilotDeps,
  tx: Store,
  actor: Actor,
  author: Reader,
  changes: Change[],
  start: boolean,
): Promise<void> {
  await lockLibrary(tx);
  const [stale] = await staleChanges(deps, tx, changes);
  if (stale) {
    throw new AppError(
      'proposal_stale',
      `The ${nameOf(stale)} changed after the copilot read it, so nothing was saved. Ask it to propose the change again.`,
    );
  }
  // The model knows what it wrote, and may go on from that without reading it back.
  for (const { kind, id, saved } of await saveChanges(deps, tx, actor, changes, start))
    if (saved) await noteSeen(tx, author, { kind: kind.name, id }, saved.etag);
}

/** A new automation is paused, unless the person said to `start` it. */
export async function saveChanges(
  { resources }: CopilotDeps,
  tx: Store,
  actor: Actor,
  changes: Change[],
  start = false,
): Promise<Planned[]> {
  const wanted = changes.map(async (change) =>
    change.kind === 'workflow'
      ? wantWorkflow(change.after)
      : want(
          kindNamed(change.kind),
          change.kind === 'automation' && !isEdit(change)
            ? { ...change.input, paused: !start }
            : change.input,
        ),
  );
  return resources.save(tx, actor, await Promise.all(wanted));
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
