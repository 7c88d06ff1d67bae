// A *resource* is something that people define and can keep in a file: a workflow, a server, a grant. Its kind says here,
// once, how it is written, read, saved and removed. Files, plans, proposals, first boot and the CLI all work from that.
import { stringify } from 'yaml';
import type { z } from 'zod';
import type { Actor } from '../access/actor.ts';
import { may, visibleVaults, type Ability } from '../access/policy.ts';
import type { Automations, AutomationsDeps } from '../automations/automations.ts';
import type { WorkflowDocument } from '../library/document.ts';
import type { Problem as DocumentProblem } from '../library/validation/problems.ts';
import type { Store } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import { canonicalJson, Numeral } from '../platform/json.ts';
import { referenceParts } from '../vault/names.ts';

export interface Problem extends DocumentProblem {
  /** The error that it stands for, for a caller that would rather throw. */
  refusal?: AppError;
}

export interface ResourceDeps extends AutomationsDeps {
  automations: Automations;
}

export interface Scope extends ResourceDeps {
  /** A transaction, wherever anything is written. */
  store: Store;
  actor: Actor;
}

export interface Stored<Value = object> {
  id: string;
  value: Value;
  etag: string;
  /** Stays through edits, and differs for a namesake that is made later. The etag stands in where there is none. */
  birth?: string;
  /** Set for the kinds that sit in folders. The rest are the admins' to change. */
  folder?: string | null;
  /** The true values of its `secretFields`. They are only compared, and never leave the planner. */
  secrets?: Record<string, string | undefined>;
  /** It has nothing more to do, so an export leaves it out. What is `archived` also counts as removed. */
  retired?: 'completed' | 'archived';
}

/** What someone wants a resource to be. */
export interface Wanted<Value = object> {
  kind: Kind<Value>;
  id: string;
  /** Undefined when it is too broken to read. */
  value: Value | undefined;
  problems: Problem[];
  /** Where it was written. `source` is the set of files that then manages it. */
  file?: { path: string; source?: Source };
}

export interface Source {
  name: string;
  commit?: string | null;
}

export interface Saving<Value = object> {
  id: string;
  value: Value;
  before: Stored<Value> | undefined;
  /** The `secretFields` that are to change, with their true values. */
  secrets: Record<string, string>;
  problems: Problem[];
  /** Set once a workflow is known to be valid. */
  document?: WorkflowDocument;
}

/** Something that is never in a file, and must be there before one that names it is applied. */
export interface Need {
  kind: 'secret' | 'credential' | 'model key';
  name: string;
  /** The vault to suggest, when the name has none. */
  vault?: string;
}

export interface Kind<Value = object> {
  name: string;
  /** Its file, less the extension. A field in braces may be left out of the file. */
  path: string;
  /** The API's input for it. */
  schema: z.ZodType;
  /** What it takes to see any. Without it, `read` leaves out what the actor may not see. */
  seenWith?: Ability;
  /** A lock that its writers take before the library's. */
  turn?: string;
  /** What a field is when a file leaves it out, in the order in which files are written. Undefined keeps what is stored. */
  blank: Partial<Record<keyof Value, unknown>>;
  /** Fields that a file gives only as `{{ secrets.<name> }}`. */
  secretFields?: string[];

  idOf(value: Value): string;
  /** A few words for a list. */
  summaryOf(value: Value): string;
  /** What is compared and shown, for a kind whose files are not YAML of its fields. */
  textOf?(value: Value): string;
  /** Writes what was given as `read` would give it back, so that equal things compare equal. */
  complete?(given: Value, stored: Value | undefined): Value;
  needsOf?(value: Value): Need[];

  /** Those that exist and the actor may see. Without `ids`, all of them. */
  read(scope: Scope, ids?: string[]): Promise<Stored<Value>[]>;
  /** For a kind that is too large to read whole just to list it. */
  ids?(scope: Scope): Promise<string[]>;
  /** Saves what it can, and adds to the `problems` of the rest. */
  save(scope: Scope, changes: Saving<Value>[]): Promise<void>;
  /** Throws `in_use`. */
  remove(scope: Scope, stored: Stored<Value>): Promise<void>;
}

const NUMERAL = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  identify: (value: unknown) => value instanceof Numeral,
  resolve: String,
  stringify: ({ value }: { value: unknown }) => String(value),
};

export function yamlOf(value: unknown): string {
  return stringify(value, {
    lineWidth: 0,
    aliasDuplicateObjects: false,
    customTags: (tags) => [NUMERAL, ...tags],
  });
}

/** Without the fields that say nothing, unless its kind has a form of its own. */
export function textOf<Value extends object>(kind: Kind<Value>, value: Value): string {
  if (kind.textOf) return kind.textOf(value);
  const said = Object.entries(kind.blank).flatMap(([field, blank]) => {
    const given = value[field as keyof Value];
    return given == null || canonicalJson(given) === canonicalJson(blank) ? [] : [[field, given] as const];
  });
  return yamlOf(Object.fromEntries(said));
}

export function problemOf(message: string, field: string | null = null): Problem {
  return { node: null, field, line: null, column: null, message };
}

/** Makes a `save` out of a function that saves one, or throws. */
export function oneByOne<Value>(
  save: (scope: Scope, change: Saving<Value>) => Promise<unknown>,
): Kind<Value>['save'] {
  return async (scope, changes) => {
    for (const change of changes) await save(scope, change).catch((error: unknown) => blame(change, error));
  };
}

export function blame({ problems }: Pick<Saving, 'problems'>, error: unknown): void {
  if (!(error instanceof AppError)) throw error;
  problems.push({ ...problemOf(error.message), refusal: error });
}

/** A Prisma condition that covers these entries of the vaults that the actor may see. It may cover namesakes too. */
export function entriesAmong(
  actor: Actor,
  ids: string[] | undefined,
): Record<'name' | 'vault', { in: string[] | undefined }> {
  return {
    name: { in: ids?.map((id) => referenceParts(id)[0]) },
    vault: { in: visibleVaults(actor)?.slice() },
  };
}

export function isSeenBy(actor: Actor, { seenWith = 'enter' }: Kind): boolean {
  return may(actor, seenWith);
}
