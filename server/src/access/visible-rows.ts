// Which rows? A person's reads go through a Prisma client that adds these conditions to every query's SQL.
import type { Database, Store } from '../platform/database.ts';
import { notFound } from '../platform/errors.ts';
import type { Automation, Prisma, Run } from '../platform/generated/prisma/client.ts';
import type { Actor } from './actor.ts';
import { namedIn } from './answering.ts';
import {
  demandIn,
  foldersWith,
  groupsOf,
  may,
  mayIn,
  mayOnRun,
  refusal,
  rightsOf,
  runFilesWith,
} from './policy.ts';
import type { FolderAccess, Rights } from './rights.ts';

/**
 * Only the query's own model is filtered, not the relations that it selects. Follow a relation only to what is seen
 * with its parent, such as a workflow's versions.
 */
export type Rows = Omit<Prisma.TransactionClient, `$${string}`>;

/** No list of these is open to a member, who reaches one only through a row that they may see. */
const WITH_PARENT = 'with parent';

/** For someone who sees only what is granted. A model that is not here cannot be read for them at all. */
function conditionsFor(actor: Actor): Partial<Record<Prisma.ModelName, object | typeof WITH_PARENT>> {
  const folders = { in: foldersWith(actor, 'VIEW') ?? [] };
  const vaults = { in: [...rightsOf(actor).vaults] };
  const filed = { folder: folders };
  const run = { filedUnder: { in: runFilesWith(actor, 'VIEW') ?? [] } };
  return {
    Folder: { path: folders },
    Workflow: filed,
    WorkflowVersion: WITH_PARENT,
    Script: filed,
    ScriptVersion: WITH_PARENT,
    Agent: filed,
    Skill: filed,
    Automation: filed,
    AutomationRevision: WITH_PARENT,
    Suppression: WITH_PARENT,
    WorkspaceFile: WITH_PARENT,
    Occurrence: WITH_PARENT,
    Run: run,
    RunLock: { run },
    Wait: { OR: [{ run }, namedIn(actor)] },
    Notice: { OR: [{ automation: filed }, { automationId: null, run }, { wait: namedIn(actor) }] },
    Vault: { name: vaults },
    Server: { vault: vaults },
    Credential: { vault: vaults },
    Secret: { vault: vaults },
    Variable: { vault: vaults },
    Person: WITH_PARENT,
    Token: { personId: actor.id },
    Thread: { ownerId: actor.id },
    ThreadEntry: WITH_PARENT,
    Proposal: WITH_PARENT,
    Offer: WITH_PARENT,
    Group: { name: { in: [...groupsOf(actor)] } },
  };
}

const clients = new WeakMap<Rights, { id: string; rows: Rows }>();

export function rowsFor({ prisma }: Database, actor: Actor): Rows {
  if (may(actor, 'observe')) return prisma;
  const known = clients.get(rightsOf(actor));
  if (known?.id === actor.id) return known.rows;
  const conditions = conditionsFor(actor);
  const rows = prisma.$extends({
    query: {
      $allModels: {
        async $allOperations({ model, operation, args, query }) {
          const condition = conditions[model];
          if (!condition) throw new Error(`Nothing says which rows of ${model} a member may see.`);
          if (condition === WITH_PARENT) return query(args);
          // Prisma gathers the lookups of one tick into one query, but only those with no other condition.
          if (model === 'Run' && operation === 'findUnique') {
            const select = args.select && { ...args.select, filedUnder: true };
            const run = (await query({
              ...args,
              select,
              omit: args.omit && { ...args.omit, filedUnder: false },
            })) as Run | null;
            return run && mayOnRun(actor, 'VIEW', run) ? run : null;
          }
          if (model === 'Automation' && operation === 'findUnique') {
            const automation = (await query({
              ...args,
              select: args.select && { ...args.select, folder: true },
            })) as Automation | null;
            return automation && mayIn(actor, 'VIEW', automation.folder) ? automation : null;
          }
          const { where = {} } = args as { where?: { AND?: object } };
          return query({ ...args, where: { ...where, AND: [where.AND ?? [], condition].flat() } } as never);
        },
      },
    },
  }) as unknown as Rows;
  clients.set(rightsOf(actor), { id: actor.id, rows });
  return rows;
}

/** The kinds of thing that sit in folders. Each is also the name of its table. */
export const FILED_KINDS = ['workflow', 'script', 'agent', 'skill', 'automation'] as const;
export type FiledKind = (typeof FILED_KINDS)[number];
export interface Filed {
  kind: FiledKind;
  id: string;
}

/** Throws `not_found` for what they may not see, and `forbidden` for too little access. A role that suffices costs no query. */
export async function demandOn(
  sql: Pick<Store, 'query'>,
  actor: Actor,
  access: FolderAccess,
  { kind, id }: Filed,
): Promise<void> {
  if (mayIn(actor, access, null)) return;
  const [row] = id.includes('\0')
    ? []
    : await sql.query<{ folder: string | null }>(`SELECT folder FROM ${kind} WHERE id = $1`, [id]);
  if (!row || !mayIn(actor, 'VIEW', row.folder)) throw notFound(kind, id);
  demandIn(actor, access, row.folder);
}

/** The same for a run, which stays with the folder that it was started in. */
export async function demandOnRun(
  sql: Pick<Store, 'query'>,
  actor: Actor,
  access: FolderAccess,
  id: string,
): Promise<void> {
  if (mayIn(actor, access, null)) return;
  const [run] = id.includes('\0')
    ? []
    : await sql.query<{ filedUnder: string | null }>(
        'SELECT filed_under AS "filedUnder" FROM run WHERE id = $1',
        [id],
      );
  if (!run || !mayOnRun(actor, 'VIEW', run)) throw notFound('run', id);
  if (!mayOnRun(actor, access, run))
    throw refusal(`the right to ${access.toLowerCase()} in this run's folder`);
}

/** The condition for things in folders on which they have this access. */
export function filedWith(actor: Actor, access: FolderAccess): { folder: { in: string[] | undefined } } {
  return { folder: { in: foldersWith(actor, access) ?? undefined } };
}
