import type { Harm } from '../platform/breakage.ts';
import type { Store } from '../platform/database.ts';
import { storableText } from '../platform/json.ts';
import type { Resource } from '../platform/usage.ts';
import { type Entry, type EntryKind, qualifiedName } from './names.ts';

/** The entries that these names mean today, and would no longer mean if `vault` had them too. */
export function soleBearers(
  store: Store,
  kind: EntryKind,
  vault: string,
  names: string[],
): Promise<Omit<Entry, 'id'>[]> {
  return store.query(
    `SELECT name, min(vault) AS vault FROM ${kind} WHERE name = ANY($1)
     GROUP BY name HAVING count(*) = 1 AND min(vault) <> $2`,
    [names.map(storableText), storableText(vault)],
  );
}

/** What giving these names to a second vault does to the workflows and automations that write them with no vault. */
export async function harmsOfSharing(
  store: Store,
  kind: EntryKind,
  vault: string,
  names: string[],
): Promise<Harm[]> {
  const bearers = await soleBearers(store, kind, vault, names);
  const nameOf = new Map(bearers.map((entry) => [qualifiedName(entry), entry.name]));
  // Usage is recorded by full name, so only the user's own text says how it was written.
  const users = await store.query<Resource & { used: string; text: string }>(
    `SELECT user_kind AS kind, user_id AS id, used_id AS used, coalesce(version.graph, automation.definition) AS text
     FROM usage
     LEFT JOIN workflow ON user_kind = 'workflow' AND workflow.id = user_id
     LEFT JOIN workflow_version version ON version.id = workflow.version_id
     LEFT JOIN automation ON user_kind = 'automation' AND automation.id = user_id
     WHERE used_kind = $1 AND used_id = ANY($2) AND user_kind IN ('workflow', 'automation')`,
    [kind, [...nameOf.keys()]],
  );
  return users.flatMap(({ used, text, ...resource }) => {
    const name = nameOf.get(used) ?? '';
    // An automation that names it in neither way has it from a pinned version, which is assumed to write it bare.
    const isBare =
      !text.includes(used) || new RegExp(`(?<![\\w/-])${RegExp.escape(name)}(?![\\w/-])`).test(text);
    const why = `The ${kind} "${name}" would be ambiguous. Write "${used}" in the ${resource.kind} "${resource.id}".`;
    return isBare ? [{ resource, why }] : [];
  });
}
