// May they? Every decision about access is made here, from a person's role and their grants.
//
// - A role says what a person may do everywhere: a viewer sees all, an operator also edits, runs and uses all, and an
//   admin also manages the installation. A member's role gives nothing.
// - A grant adds VIEW, RUN or EDIT on one folder and all beneath it, or the use of one vault.
//
// `visible-rows.ts` answers "which rows?" from the same facts, and `reach.ts` keeps what a person saves within what
// they could do themselves. What someone may not see is reported as not existing; only what they can see is refused.
import { pathsDownTo } from './folder-path.ts';
import { AppError } from '../platform/errors.ts';
import { type Actor, type Role, ROLES } from './actor.ts';
import { FOLDER_ACCESSES, type FolderAccess, NO_RIGHTS, type Rights } from './rights.ts';

export type Subject = Pick<Actor, 'role' | 'rights'>;

export const rightsOf = (subject: Subject): Rights => subject.rights ?? NO_RIGHTS;
const isAtLeast = ({ role }: Subject, least: Role) => ROLES.indexOf(role) >= ROLES.indexOf(least);
const hasSomewhere = (subject: Subject, access: FolderAccess) =>
  isAtLeast(subject, 'OPERATOR') || grantedFolders(rightsOf(subject), access).paths.length > 0;
const usesAVault = (subject: Subject) =>
  isAtLeast(subject, 'OPERATOR') || rightsOf(subject).vaults.length > 0;

/** What can be asked without naming a folder or a vault, and how a refusal says what is missing. */
const ABILITIES = {
  /** Their own account, and lists, which hold only what they may see. */
  enter: { has: () => true, needs: 'you to be signed in' },
  /** See everything, and how the installation itself is doing. */
  observe: { has: (subject) => isAtLeast(subject, 'VIEWER'), needs: 'the viewer role' },
  /** Run or edit anything at all. */
  act: {
    has: (subject) => hasSomewhere(subject, 'RUN') || usesAVault(subject),
    needs: 'the operator role, or a grant to run something',
  },
  /** Edit anything at all. */
  author: {
    has: (subject) => hasSomewhere(subject, 'EDIT'),
    needs: 'the operator role, or a grant to edit a folder',
  },
  /** Run commands of their own on any server at all. */
  connect: { has: usesAVault, needs: 'the operator role, or the use of a vault' },
  /** Edit, run and use everything. */
  operate: { has: (subject) => isAtLeast(subject, 'OPERATOR'), needs: 'the operator role' },
  /** Manage people, grants, the vaults and the settings. */
  administer: { has: (subject) => isAtLeast(subject, 'ADMIN'), needs: 'the admin role' },
} satisfies Record<string, { has(subject: Subject): boolean; needs: string }>;

export type Ability = keyof typeof ABILITIES;
export const ALL_ABILITIES = Object.keys(ABILITIES) as Ability[];

export function may(subject: Subject, ability: Ability): boolean {
  return ABILITIES[ability].has(subject);
}

/** The most that they may do with what is in a folder. The top level is null, and only a role reaches it. */
export function accessTo(subject: Subject, folder: string | null | undefined): FolderAccess | null {
  if (isAtLeast(subject, 'OPERATOR')) return 'EDIT';
  const { folders } = rightsOf(subject);
  // A folder that is about to be made is covered by the nearest one above it.
  const held =
    folders.get(folder ?? '') ??
    pathsDownTo(folder ?? '')
      .map((path) => folders.get(path))
      .findLast(Boolean);
  return held?.access ?? (isAtLeast(subject, 'VIEWER') ? 'VIEW' : null);
}

export function mayIn(subject: Subject, access: FolderAccess, folder: string | null | undefined): boolean {
  const held = accessTo(subject, folder);
  return held !== null && FOLDER_ACCESSES.indexOf(held) >= FOLDER_ACCESSES.indexOf(access);
}

interface Reached {
  paths: string[];
  ids: Set<string>;
}

/** A page asks this for each of its rows, and a person may have thousands of folders. */
const reached = new WeakMap<Rights, Partial<Record<FolderAccess, Reached>>>();

function grantedFolders(rights: Rights, access: FolderAccess): Reached {
  const known = reached.get(rights) ?? {};
  reached.set(rights, known);
  if (known[access]) return known[access];
  const folders = [...rights.folders].filter(([folder]) => mayIn({ role: 'MEMBER', rights }, access, folder));
  return (known[access] = {
    paths: folders.map(([path]) => path),
    ids: new Set(folders.map(([, { id }]) => id)),
  });
}

/** The paths of the folders in which they have this access, or null for everywhere. In SQL: `$1 IS NULL OR folder = ANY($1)`. */
export function foldersWith(subject: Subject, access: FolderAccess): string[] | null {
  return mayIn(subject, access, null) ? null : grantedFolders(rightsOf(subject), access).paths;
}

/** The same for a run's `filed_under`: the ids of those folders, and their own id, under which one-off runs are filed. */
export function runFilesWith(actor: Actor, access: FolderAccess): string[] | null {
  if (mayIn(actor, access, null)) return null;
  return [...grantedFolders(rightsOf(actor), access).ids, ...(usesAVault(actor) ? [actor.id] : [])];
}

export function mayOnRun(
  actor: Actor,
  access: FolderAccess,
  { filedUnder }: { filedUnder: string | null },
): boolean {
  if (mayIn(actor, access, null)) return true;
  return filedUnder === actor.id
    ? usesAVault(actor)
    : grantedFolders(rightsOf(actor), access).ids.has(filedUnder ?? '');
}

/** The vaults whose servers, credentials, secrets and variables they may use, or null for all. */
export function usableVaults(subject: Subject): readonly string[] | null {
  return isAtLeast(subject, 'OPERATOR') ? null : rightsOf(subject).vaults;
}

/** The vaults that they may look into, or null for all. */
export function visibleVaults(subject: Subject): readonly string[] | null {
  return isAtLeast(subject, 'VIEWER') ? null : rightsOf(subject).vaults;
}

export function mayUse(subject: Subject, vault: string): boolean {
  return usableVaults(subject)?.includes(vault) ?? true;
}

export function groupsOf(subject: Subject): readonly string[] {
  return rightsOf(subject).groups;
}

/** Whether anything that was allowed before is no longer. */
export function hasLostRights(before: Subject, now: Subject): boolean {
  if (before.role !== now.role) return true;
  if (before.rights === now.rights) return false;
  const { groups, vaults, folders } = rightsOf(before);
  // By id, since a folder that was renamed is no loss.
  const pathNow = new Map(
    rightsOf(now)
      .folders.entries()
      .map(([path, { id }]) => [id, path]),
  );
  return (
    groups.some((group) => !groupsOf(now).includes(group)) ||
    vaults.some((vault) => !mayUse(now, vault)) ||
    folders.values().some(({ id, access }) => !mayIn(now, access, pathNow.get(id)))
  );
}

export function refusal(needs: string): AppError {
  return new AppError('forbidden', `This needs ${needs}. Ask an admin for it.`);
}

export const needsOf = (ability: Ability): string => ABILITIES[ability].needs;

export function refusalOf(ability: Ability): AppError {
  return refusal(needsOf(ability));
}

export function demand(subject: Subject, ability: Ability): void {
  if (!may(subject, ability)) throw refusalOf(ability);
}

/** Only for a folder that they named or can see, since the refusal names it. */
export function demandIn(subject: Subject, access: FolderAccess, folder: string | null | undefined): void {
  if (mayIn(subject, access, folder)) return;
  throw refusal(
    folder
      ? `the right to ${access.toLowerCase()} in the folder "${folder}"`
      : 'the operator role, because grants cover only what is in a folder',
  );
}

export function demandUse(subject: Subject, vault: string): void {
  if (!mayUse(subject, vault)) throw refusal(`the use of the vault "${vault}"`);
}

/** What was typed for a one-off run may be a password, so it is only for those who could repeat the run. */
export function mayReadTyped(
  actor: Actor,
  run: { workflowId: string | null; filedUnder: string | null },
): boolean {
  return run.workflowId !== null || mayOnRun(actor, 'RUN', run);
}
