// The one way that a set of resources is compared with the store and saved.
//
// Comparing only reads. What differs is then saved through the same services as any other edit, so rights, validation and
// the audit log need no second telling. A plan does that too, and rolls back: what it shows is what an apply would do.
import { hash } from 'node:crypto';
import {
  blame,
  isSeenBy,
  textOf,
  type Kind,
  type Need,
  type Problem,
  type Saving,
  type Scope,
  type Source,
  type Stored,
  type Wanted,
} from './kind.ts';
import { KINDS } from './kinds/registry.ts';
import { type Managed, readManaged, recordManaged } from './managed.ts';
import { missingInWorkflows, missingOf, type Missing } from './needs.ts';
import type { Actor } from '../access/actor.ts';
import { describeProblem } from '../library/validation/problems.ts';
import { lockLibrary } from '../access/rights.ts';
import { referenceParts } from '../vault/names.ts';
import { plainText, unifiedDiff } from '../platform/diff.ts';
import { takeTurns } from '../platform/take-turns.ts';
import { AppError, failureOf, messageOf, notFound } from '../platform/errors.ts';
import { may } from '../access/policy.ts';
import { fillSecrets } from './secret-fields.ts';
import { storableText } from '../platform/json.ts';

export const EFFECTS = ['CREATE', 'UPDATE', 'DELETE', 'LEFT', 'HIDDEN', 'NONE'] as const;

export interface Change
  extends Pick<Wanted, 'kind' | 'id' | 'file'>, Pick<Saving, 'before' | 'problems' | 'document'> {
  effect: (typeof EFFECTS)[number];
  /** As text. */
  after: string | null;
  /** Once it is saved. */
  saved?: Stored;
  /** What the last apply noted of it. */
  managed?: Managed;
  /** It was changed or deleted by hand since then. */
  hasDrifted?: boolean;
  note?: string;
  /** Set for what is to be saved. */
  saving?: Saving;
}

export interface Plan {
  /** One for each that was wanted, in order, and then those that have left their files. */
  changes: Change[];
  missing: Missing[];
  /** Differs once the files, or anything that they were compared with, have changed. */
  etag: string;
}

export interface PlanOptions {
  /** Whose earlier resources are looked for among the wanted ones. */
  sources?: Source[];
  prune?: boolean;
  /** Also finds the problems of workflows that are stored as they are given. */
  checksUnchanged?: boolean;
}

export function isValid({ changes, missing }: Plan): boolean {
  return missing.length === 0 && changes.every(({ problems }) => problems.length === 0);
}

export function differs({ effect }: Change): boolean {
  return effect === 'CREATE' || effect === 'UPDATE' || effect === 'DELETE';
}

export function diffOf(change: Change): string {
  const { kind, id, before, after } = change;
  return differs(change)
    ? unifiedDiff(`${kind.name}s/${id}`, before ? textOf(kind, before.value) : null, after)
    : '';
}

/** Takes the locks under which nothing that `compare` reads can change, in the order that all writers keep. */
export async function lockFor(
  { store }: Scope,
  wanted: Pick<Wanted, 'kind'>[],
  { prune }: PlanOptions,
): Promise<void> {
  for (const turn of new Set(
    (prune ? KINDS : wanted.map(({ kind }) => kind)).flatMap(({ turn }) => turn ?? []),
  ))
    await takeTurns(store, turn);
  await lockLibrary(store);
}

/** It reads as the scope's actor. Secrets are looked up as `applier`, and only compared. */
export async function compare(
  scope: Scope,
  wanted: Wanted[],
  options: PlanOptions = {},
  applier: Actor = scope.actor,
): Promise<Plan> {
  const { sources = [], prune, checksUnchanged } = options;
  const managed = await readManaged(scope.store, sources, wanted);
  const changes = new Map<Wanted | Managed, Change>(
    wanted.map((one) => [one, { ...one, before: undefined, after: null, effect: 'NONE' }]),
  );
  const needs: [Change, Need][] = [];

  for (const kind of KINDS) {
    const [given, earlier] = [
      wanted.filter((one) => one.kind === kind),
      managed.filter((one) => one.kind === kind.name),
    ];
    if (given.length + earlier.length === 0) continue;
    const isHidden = !isSeenBy(scope.actor, kind);
    const stored = isHidden ? new Map<string, Stored>() : await readById(scope, kind, [...given, ...earlier]);
    const notes = new Map(earlier.map((one) => [one.id, one]));

    for (const one of given) {
      const [change, before, note] = [changes.get(one) as Change, stored.get(one.id), notes.get(one.id)];
      notes.delete(one.id);
      if (isHidden) change.effect = 'HIDDEN';
      if (isHidden || !one.value) continue;
      const filled = {
        ...kind.blank,
        ...Object.fromEntries(Object.entries(one.value).filter(([, value]) => value !== undefined)),
      };
      const value = kind.complete?.(filled, before?.value) ?? filled;
      const saving: Saving = { id: one.id, value, before, secrets: {}, problems: change.problems };
      for (const need of await fillSecrets({ ...scope, actor: applier }, kind, saving))
        needs.push([change, need]);
      Object.assign(change, { before, managed: note, saving });
      settle(change, value);
      change.hasDrifted =
        note &&
        change.effect !== 'NONE' &&
        note.etag !== before?.etag &&
        (before !== undefined || may(scope.actor, 'observe'));
      if (change.effect === 'NONE' && !(checksUnchanged && kind.name === 'workflow'))
        change.saving = undefined;
      else for (const need of kind.needsOf?.(value) ?? []) needs.push([change, need]);
    }

    for (const note of notes.values()) {
      const before = stored.get(note.id);
      if (!before || before.retired === 'archived') continue;
      const isOurs = note.birth === (before.birth ?? before.etag);
      const effect = prune && isOurs ? 'DELETE' : 'LEFT';
      changes.set(note, {
        kind,
        id: note.id,
        effect,
        before,
        after: null,
        problems: [],
        managed: note,
        note: isOurs ? undefined : 'It was not made by these files, so it is never pruned.',
      });
    }
  }

  const all = [...changes.values()];
  const facts = all.map(({ kind, id, effect, before, after }) => [
    kind.name,
    id,
    effect,
    before?.etag,
    before && textOf(kind, before.value),
    effect === 'NONE' || after,
  ]);
  return {
    changes: all,
    missing: await missingOf(scope, needs),
    etag: hash(
      'sha256',
      facts
        .map((fact) => JSON.stringify(fact))
        .sort()
        .join(),
    ).slice(0, 16),
  };
}

/** Saves what differs, as far as it can. The caller rolls back unless the plan is valid then. */
export async function carryOut(scope: Scope, plan: Plan, { prune }: PlanOptions = {}): Promise<void> {
  for (const kind of KINDS) {
    const changes = plan.changes.filter(
      (change) => change.kind === kind && change.saving && change.problems.length === 0,
    );
    if (changes.length === 0) continue;
    await kind.save(
      scope,
      changes.map(({ saving }) => saving as Saving),
    );
    const saved = await readById(scope, kind, changes);
    for (const change of changes) {
      change.document = change.saving?.document;
      change.saved = change.problems.length === 0 ? saved.get(change.id) : undefined;
      if (change.saved) settle(change, change.saved.value);
    }
  }
  plan.missing = [...plan.missing, ...(await missingInWorkflows(scope, plan))];
  dropEchoes(plan);
  if (!isValid(plan)) return;
  for (const kind of KINDS.toReversed())
    await removeAll(
      scope,
      plan.changes.filter((change) => change.kind === kind && change.effect === 'DELETE'),
    );
  await recordManaged(scope, plan.changes, Boolean(prune));
}

/** For a caller with no use for a plan. It throws the first problem, with `naming` around it. */
export async function saveAll(
  scope: Scope,
  wanted: Wanted[],
  naming = (_change: Change, error: AppError): AppError => error,
): Promise<Change[]> {
  await lockFor(scope, wanted, {});
  const plan = { ...(await compare(scope, wanted)), missing: [] };
  await carryOut(scope, plan);
  for (const change of plan.changes) {
    const [problem] = change.problems;
    if (problem)
      throw naming(change, problem.refusal ?? new AppError('invalid_input', describeProblem(problem)));
  }
  return plan.changes;
}

export async function readById(
  scope: Scope,
  kind: Kind,
  named: { id: string }[],
): Promise<Map<string, Stored>> {
  const stored = await kind.read(
    scope,
    named.map(({ id }) => storableText(id)),
  );
  return new Map(stored.map((one) => [one.id, one]));
}

function settle(change: Change, value: object): void {
  const { kind, before, saving } = change;
  const newSecrets = Object.keys(before ? (saving?.secrets ?? {}) : {}).map(
    (field) => `# ${field} gets a new value.\n`,
  );
  change.after = textOf(kind, value) + newSecrets.join('');
  change.effect = !before
    ? 'CREATE'
    : plainText(textOf(kind, before.value)) === plainText(change.after)
      ? 'NONE'
      : 'UPDATE';
}

/** One mistake must not be reported again by all that uses the thing that has it. */
function dropEchoes({ changes, missing }: Plan): void {
  const failedKinds = new Set(changes.flatMap(({ kind, problems }) => (problems.length > 0 ? kind : [])));
  const unsaved = changes.filter(({ kind, saved, before }) => failedKinds.has(kind) && !saved && !before);
  const namesOf = (kind: string, id: string) =>
    [id, referenceParts(id)[0]].map((name) => notFound(kind, name).message);
  const excuses = new Set(unsaved.flatMap(({ kind, id }) => namesOf(kind.name, id)));
  const isEcho = ({ message }: Problem) =>
    excuses.has(/There is no [a-z ]+ "[^"]*"\./.exec(message)?.[0] ?? '');
  const hasCause = missing.length > 0 || changes.some(({ problems }) => !problems.every(isEcho));
  if (hasCause)
    for (const change of changes) change.problems = change.problems.filter((problem) => !isEcho(problem));
}

/** They may use each other, so those in use are tried again for as long as any other goes. The rest stay. */
async function removeAll(scope: Scope, changes: Change[]): Promise<void> {
  const inUse: Change[] = [];
  for (const change of changes) {
    change.note = undefined;
    await change.kind.remove(scope, change.before as Stored).catch((error: unknown) => {
      if (failureOf(error).code !== 'in_use') return blame(change, error);
      change.note = messageOf(error);
      inUse.push(change);
    });
  }
  if (inUse.length < changes.length) return removeAll(scope, inUse);
  for (const change of inUse) change.effect = 'LEFT';
}
