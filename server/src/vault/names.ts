import { z } from 'zod';
import type { Sql, Store } from '../platform/database.ts';
import { AppError, notFound } from '../platform/errors.ts';
import { storableText } from '../platform/json.ts';

export const DEFAULT_VAULT = 'default';
/** The lock that all changes to the vaults take. */
export const VAULT_TURN = 'watchbill vault';

/** The order that people count in: web-2 comes before web-10. */
export const byName: (a: string, b: string) => number = new Intl.Collator('en', { numeric: true }).compare;

/** Each is also the name of its table. */
export type EntryKind = 'server' | 'credential' | 'secret' | 'variable';

export interface Entry {
  id: string;
  vault: string;
  name: string;
}

export const nameSchema = z
  .string()
  .trim()
  .regex(/^\w[\w.-]{0,252}$/, 'Use letters, digits, dots, dashes and underscores, such as web-1.');

/** For names that are written inside templates, where a dot would mean something else. */
export const plainNameSchema = z
  .string()
  .trim()
  .regex(/^\w[\w-]{0,99}$/, 'Use up to 100 letters, digits, dashes and underscores.');

export const vaultNameSchema = plainNameSchema.nullish().transform((name) => name ?? DEFAULT_VAULT);

export function qualifiedName({ vault, name }: Omit<Entry, 'id'>): string {
  return `${vault}/${name}`;
}

/** Splits `name` or `vault/name` into the parameters of a query. */
export function referenceParts(reference: string): [name: string, vault: string | null] {
  const text = storableText(reference.trim());
  const slash = text.indexOf('/');
  return slash < 0 ? [text, null] : [text.slice(slash + 1), text.slice(0, slash)];
}

/** SQL for the entries that answer to any name in the list `$1`. A server also answers to its aliases, in any case. */
export function answersTo(kind: EntryKind): string {
  const byName = 'name = ANY($1::text[])';
  return kind === 'server' ? `(${byName} OR aliases && ARRAY(SELECT lower(unnest($1::text[]))))` : byName;
}

/** For each name, those of the rows that answer to it. */
export function bearersOf<Row extends Entry & { aliases?: string[] }>(rows: Row[], names: string[]): Row[][] {
  const byName = Map.groupBy(rows, (row) => row.name);
  const aliased = rows.flatMap((row) => row.aliases?.map((alias) => ({ alias, row })) ?? []);
  const byAlias = Map.groupBy(aliased, ({ alias }) => alias);
  return names.map((name) => [
    ...new Set([
      ...(byName.get(name) ?? []),
      ...(byAlias.get(name.toLowerCase())?.map(({ row }) => row) ?? []),
    ]),
  ]);
}

export function onlyMatch<Row extends Entry>(kind: EntryKind, reference: string, matches: Row[]): Row {
  const [match, another] = matches;
  if (!match) throw notFound(kind, reference);
  if (!another) return match;
  const names = matches.map(qualifiedName).sort();
  throw new AppError(
    'ambiguous_name',
    `The ${kind} "${reference}" is ambiguous. Write ${names.join(' or ')}.`,
    {
      matches: names,
    },
  );
}

/** The entries that answer to each name, in one query. */
export async function entriesNamed(sql: Sql, kind: EntryKind, names: string[]): Promise<Entry[][]> {
  const rows = await sql.query<Entry>(
    `SELECT id, vault, name ${kind === 'server' ? ', aliases' : ''} FROM ${kind} WHERE ${answersTo(kind)}`,
    [names],
  );
  return bearersOf(rows, names);
}

/** One entry for each reference. With `vaults`, it is as if there were no others. */
export async function findEntries(
  sql: Sql,
  kind: EntryKind,
  references: string[],
  vaults?: readonly string[] | null,
): Promise<Entry[]> {
  const parts = references.map(referenceParts);
  const bearers = await entriesNamed(
    sql,
    kind,
    parts.map(([name]) => name),
  );
  return parts.map(([, vault], index) => {
    const isMeant = (entry: Entry) =>
      entry.vault === (vault ?? entry.vault) && vaults?.includes(entry.vault) !== false;
    return onlyMatch(kind, references[index] ?? '', bearers[index]?.filter(isMeant) ?? []);
  });
}

/** With `nearVault`, a bare name means that vault's entry if it has one. */
export async function findEntry(
  sql: Sql,
  kind: EntryKind,
  reference: string,
  nearVault?: string,
  within?: readonly string[] | null,
): Promise<Entry> {
  const [name, inVault] = referenceParts(reference);
  const named = await sql.query<Entry>(
    `SELECT id, vault, name FROM ${kind} WHERE ${answersTo(kind)} AND vault = coalesce($2, vault)`,
    [[name], inVault],
  );
  const matches = named.filter(({ vault }) => within?.includes(vault) ?? true);
  return matches.find(({ vault }) => vault === nearVault) ?? onlyMatch(kind, reference, matches);
}

export async function etagOf(
  sql: Sql,
  kind: EntryKind,
  { name, vault }: Omit<Entry, 'id'>,
): Promise<string | undefined> {
  const [row] = await sql.query<{ etag: string }>(
    `SELECT etag FROM ${kind} WHERE name = $1 AND vault = $2`,
    [name, vault].map(storableText),
  );
  return row?.etag;
}

/** Saving into a vault that does not exist yet makes it. */
export async function ensureVault(tx: Store, name: string): Promise<void> {
  await tx.prisma.vault.createMany({ data: { name }, skipDuplicates: true });
}
