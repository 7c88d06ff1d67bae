import { z } from 'zod';
import type { Sql, Store } from '../platform/database.ts';
import { AppError, notFound } from '../platform/errors.ts';
import { storableText } from '../platform/json.ts';

export const DEFAULT_VAULT = 'default';

/** Each is also the name of its table. */
export type EntryKind = 'server' | 'credential' | 'secret';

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

/** With `nearVault`, a bare name means that vault's entry if it has one. */
export async function findEntry(
  sql: Sql,
  kind: EntryKind,
  reference: string,
  nearVault?: string,
): Promise<Entry> {
  const matches = await sql.query<Entry>(
    `SELECT id, vault, name FROM ${kind} WHERE name = $1 AND vault = coalesce($2, vault)`,
    referenceParts(reference),
  );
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
