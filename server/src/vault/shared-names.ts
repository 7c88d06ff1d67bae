// What a change of names does to the workflows, agents and automations that write them.
import type { Harm } from '../platform/breakage.ts';
import type { Store } from '../platform/database.ts';
import { storableText } from '../platform/json.ts';
import type { Resource } from '../platform/usage.ts';
import { entriesNamed, type EntryKind, qualifiedName } from './names.ts';

/** A name or an alias, and the `vault/name` of the entry that it means. */
export interface Meaning {
  name: string;
  entry: string;
}

/** The entries that these names mean today, and would no longer mean if `vault` had them too. */
export async function soleBearers(
  store: Store,
  kind: EntryKind,
  vault: string,
  given: string[],
): Promise<Meaning[]> {
  const names = given.map(storableText);
  return (await entriesNamed(store, kind, names)).flatMap(([bearer, another], index) =>
    bearer && !another && bearer.vault !== vault
      ? { name: names[index] as string, entry: qualifiedName(bearer) }
      : [],
  );
}

/** What giving these names to a second vault does to the workflows and automations that write them with no vault. */
export async function harmsOfSharing(
  store: Store,
  kind: EntryKind,
  vault: string,
  names: string[],
): Promise<Harm[]> {
  const writers = await writersOf(store, kind, await soleBearers(store, kind, vault, names), {
    isBare: true,
  });
  return writers.map(({ resource, name, entry }) => ({
    resource,
    why: `The ${kind} "${name}" would be ambiguous. Write "${entry}" in the ${resource.kind} "${resource.id}".`,
  }));
}

/** Those users of the entries that write these names. Usage is recorded by full name, so only a user's text can tell. */
export async function writersOf(
  store: Store,
  kind: EntryKind,
  meanings: Meaning[],
  { isBare }: { isBare: boolean },
): Promise<(Meaning & { resource: Resource })[]> {
  if (meanings.length === 0) return [];
  const byEntry = Map.groupBy(meanings, ({ entry }) => entry);
  const users = await store.query<Resource & { used: string; text: string }>(
    `SELECT user_kind AS kind, user_id AS id, used_id AS used,
       coalesce(version.graph, automation.definition, array_to_string(agent.servers, ' ')) AS text
     FROM usage
     LEFT JOIN workflow ON user_kind = 'workflow' AND workflow.id = user_id
     LEFT JOIN workflow_version version ON version.id = workflow.version_id
     LEFT JOIN automation ON user_kind = 'automation' AND automation.id = user_id
     LEFT JOIN agent ON user_kind = 'agent' AND agent.id = user_id
     WHERE used_kind = $1 AND used_id = ANY($2) AND user_kind IN ('workflow', 'automation', 'agent') ORDER BY 1, 2`,
    [kind, [...byEntry.keys()]],
  );
  return users.flatMap(({ used, text, ...resource }) => {
    // An automation that does not name it has it from a pinned version, which is assumed to write it in every way.
    const isHidden = resource.kind === 'automation' && !text.includes(used);
    const writes = (name: string) =>
      new RegExp(`(?<![\\w${isBare ? '/' : ''}-])${RegExp.escape(name)}(?![\\w/-]|\\.\\w)`, 'i').test(
        // A variable's name may be followed by a field of its value.
        kind === 'variable' ? text.replaceAll('.', ' ') : text,
      );
    return (byEntry.get(used) ?? []).flatMap((meaning) =>
      isHidden || writes(meaning.name) ? { ...meaning, resource } : [],
    );
  });
}
