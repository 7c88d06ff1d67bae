// Changes to many servers at once. Each is one transaction, with a fixed number of statements however many there are.
import { z } from 'zod';
import type { Actor } from '../access/actor.ts';
import { audit } from '../access/audit.ts';
import { changesIn, type Deed } from '../access/deeds.ts';
import type { Store } from '../platform/database.ts';
import { isJsonObject, type JsonObject, parseJson } from '../platform/json.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import { refuseIfUsed } from '../platform/usage.ts';
import { parseHostKey } from './host-key.ts';
import { type Entry, findEntries, nameSchema, qualifiedName } from './names.ts';
import { deedOn, type Selection, selectServers } from './selection.ts';
import { readServers, saveServers, serverSchema, varsSchema } from './servers.ts';

const changeSchema = serverSchema.pick({ port: true, credential: true, jumpHost: true }).extend({
  addTags: z.array(nameSchema).nullish(),
  removeTags: z.array(z.string().trim()).nullish(),
  setVars: varsSchema.nullish(),
  removeVars: z.array(z.string().trim()).nullish(),
});

/** A field that is left out stays as it is, and null clears it. */
export type ServerChange = Omit<z.input<typeof changeSchema>, 'setVars'> & { setVars?: unknown };

/** Each is all or nothing, and gives the number of servers that it changed. */
export interface BulkChanges {
  changeServers(actor: Actor, selection: Selection, change: ServerChange): Promise<number>;
  deleteServers(actor: Actor, selection: Selection): Promise<number>;
  trustHostKeys(actor: Actor, keys: { server: string; hostKey: string }[]): Promise<number>;
}

export function createBulkChanges(
  inTurn: (actor: Actor, work: (tx: Store) => Promise<Entry[]>) => Promise<Entry[]>,
): BulkChanges {
  async function asAdmin(
    actor: Actor,
    work: (tx: Store) => Promise<Entry[]>,
    verb: string,
    detail?: Deed['detail'],
  ) {
    const changed = await inTurn(actor, async (tx) => {
      const servers = await work(tx);
      if (servers.length > 0) await audit(tx, actor, deedOn(servers, verb, detail));
      return servers;
    });
    return changed.length;
  }

  return {
    changeServers: (actor, selection, change) =>
      asAdmin(
        actor,
        async (tx) => changeServers(tx, await selectServers(tx, actor, selection), change),
        'changed',
        inWords(change),
      ),
    deleteServers: (actor, selection) =>
      asAdmin(actor, async (tx) => deleteServers(tx, await selectServers(tx, actor, selection)), 'deleted'),
    trustHostKeys: (actor, keys) => asAdmin(actor, (tx) => trustHostKeys(tx, keys), 'pinned a host key for'),
  };
}

/** Variables are only named, since the audit log holds no values that people typed. */
function inWords({ setVars, ...change }: ServerChange): string[] {
  const fields = { ...change, setVars: isJsonObject(setVars) ? Object.keys(setVars) : undefined };
  const cleared = Object.entries(change).flatMap(([field, value]) => (value === null ? `no ${field}` : []));
  return [...changesIn(null, fields, Object.keys(fields) as (keyof ServerChange)[]), ...cleared];
}

async function changeServers(tx: Store, servers: Entry[], change: ServerChange): Promise<Entry[]> {
  const { addTags, removeTags, setVars, removeVars, ...fields } = parseOrRefuse(changeSchema, change);
  const before = await readServers(tx, servers);
  const inputs = before.map(({ vault, name, host, tags, vars }) => ({
    ...fields,
    vault,
    name,
    host,
    tags: [...tags.filter((tag) => !removeTags?.includes(tag)), ...(addTags ?? [])],
    vars: { ...without(parseJson<JsonObject>(vars), removeVars ?? []), ...setVars },
  }));
  const etags = new Set(before.map(({ etag }) => etag));
  return (await saveServers(tx, inputs)).filter(({ etag }) => !etags.has(etag));
}

export function without(vars: JsonObject, names: string[]): JsonObject {
  return Object.fromEntries(Object.entries(vars).filter(([name]) => !names.includes(name)));
}

/** A jump host may go together with all that is behind it. Any other use refuses the whole. */
export async function deleteServers(tx: Store, servers: Entry[]): Promise<Entry[]> {
  const names = servers.map(qualifiedName);
  await tx.query(`DELETE FROM usage WHERE user_kind = 'server' AND user_id = ANY($1::text[])`, [names]);
  const [used] = await tx.query<{ id: string }>(
    `SELECT used_id AS id FROM usage WHERE used_kind = 'server' AND used_id = ANY($1::text[]) ORDER BY 1 LIMIT 1`,
    [names],
  );
  if (used) await refuseIfUsed(tx, { kind: 'server', id: used.id });
  await tx.query('DELETE FROM server WHERE id = ANY($1::text[])', [servers.map(({ id }) => id)]);
  return servers;
}

async function trustHostKeys(tx: Store, keys: { server: string; hostKey: string }[]): Promise<Entry[]> {
  // Checked here, since saving would take empty text for "no key".
  for (const { hostKey } of keys) parseHostKey(hostKey);
  const servers = await findEntries(
    tx,
    'server',
    keys.map(({ server }) => server),
  );
  const keyOf = new Map(servers.map(({ id }, index) => [id, keys[index]?.hostKey]));
  const stored = await readServers(tx, servers);
  return saveServers(
    tx,
    stored.map(({ id, vault, name, host }) => ({ vault, name, host, hostKey: keyOf.get(id) })),
  );
}
