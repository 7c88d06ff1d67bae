// A server answers to its name and to its aliases, which share one namespace: within a vault each means one server,
// and across vaults a bare one can be ambiguous. So neither a new server nor a new alias ever takes a name over silently.
import { type Harm, refuseIfBreaking } from '../platform/breakage.ts';
import type { Store } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import type { Server } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import { type Entry, nameSchema, qualifiedName } from './names.ts';
import { harmsOfSharing, writersOf } from './shared-names.ts';

type Named = Entry & { aliases: string[] };

/** Call it before the servers are written. `before` is undefined for a new one. */
export async function refuseIfNamesBreak(
  tx: Store,
  changes: { before: Named | undefined; after: Named }[],
  force?: boolean | null,
): Promise<void> {
  const namesOf = (server?: Named) => (server ? [server.name, ...server.aliases] : []);
  const lacking = (server: Named | undefined, other: Named | undefined) =>
    namesOf(server).filter((name) => other?.name !== name && !other?.aliases.includes(name.toLowerCase()));

  const lost = changes.flatMap(({ before, after }) =>
    before ? lacking(before, after).map((name) => ({ name, entry: qualifiedName(before) })) : [],
  );
  const harms: Harm[] = [];
  for (const { resource, name, entry } of await writersOf(tx, 'server', lost, { isBare: false })) {
    const why = `The ${resource.kind} "${resource.id}" reaches ${entry} by the alias "${name}". Change it there first.`;
    if (resource.kind !== 'automation') throw new AppError('in_use', why, { users: [resource] });
    harms.push({ resource, why });
  }
  for (const [vault, inVault] of Map.groupBy(changes, ({ after }) => after.vault)) {
    const gained = inVault.flatMap(({ before, after }) => lacking(after, before));
    if (gained.length > 0) harms.push(...(await harmsOfSharing(tx, 'server', vault, gained)));
  }
  await refuseIfBreaking(tx, harms, force);
}

/** Call it once the servers are written, so that two of them can swap an alias. */
export async function refuseIfNamesClash(tx: Store, serverIds: string[]): Promise<void> {
  const [clash] = await tx.query<{ vault: string; alias: string; names: string[] }>(
    `SELECT vault, word AS alias, array_agg(DISTINCT name) AS names
     FROM server, unnest(aliases || lower(name)) WITH ORDINALITY AS words(word, place)
     WHERE vault IN (SELECT vault FROM server WHERE id = ANY($1::text[]))
     GROUP BY vault, word HAVING count(DISTINCT id) > 1 AND bool_or(place <= cardinality(aliases)) LIMIT 1`,
    [serverIds],
  );
  if (!clash) return;
  throw new AppError(
    'name_taken',
    `In the vault "${clash.vault}", "${clash.alias}" would mean both ${clash.names.join(' and ')}. ` +
      'Remove that alias, or choose another name.',
  );
}

/** The old name stays as an alias, so all that reaches the server by it goes on working, runs in progress included. */
export async function renameServer(
  tx: Store,
  id: string,
  given: string,
  force?: boolean | null,
): Promise<Server> {
  const name = parseOrRefuse(nameSchema, given);
  const before = await tx.prisma.server.findUniqueOrThrow({ where: { id } });
  if (name === before.name) return before;
  if (await tx.prisma.server.findFirst({ where: { vault: before.vault, name } }))
    throw new AppError(
      'name_taken',
      `The vault "${before.vault}" already has a server "${name}". Choose another name.`,
    );
  const aliases = [
    ...new Set([...before.aliases.filter((alias) => alias !== name), before.name.toLowerCase()]),
  ];
  const after = { ...before, name, aliases };

  await refuseIfNamesBreak(tx, [{ before, after }], force);
  await refuseIfBreaking(tx, await harmsOfRenaming(tx, before.name, name), force);
  const renamed = await tx.prisma.server.update({ where: { id }, data: { name, aliases } });
  await refuseIfNamesClash(tx, [id]);
  for (const side of ['user', 'used']) {
    await tx.query(`UPDATE usage SET ${side}_id = $2 WHERE ${side}_kind = 'server' AND ${side}_id = $1`, [
      qualifiedName(before),
      qualifiedName(after),
    ]);
  }
  return renamed;
}

/** No alias helps a template that compares `item` with the name, or picks the server's result out of a tagged node's. */
async function harmsOfRenaming(tx: Store, old: string, name: string): Promise<Harm[]> {
  const workflows = await tx.query<{ id: string; graph: string }>(
    `SELECT workflow.id, graph FROM workflow JOIN workflow_version version ON version.id = workflow.version_id
     WHERE strpos(graph, $1) > 0`,
    [old],
  );
  // The graph is JSON, so a double quote inside a template is escaped, and one around a whole field is not.
  const asData = new RegExp(String.raw`(?:'|\\"|output\.)(?:[\w-]+/)?${RegExp.escape(old)}(?![\w-])`);
  return workflows
    .filter(({ graph }) => asData.test(graph))
    .map(({ id }) => ({
      resource: { kind: 'workflow', id },
      why: `The workflow "${id}" has "${old}" as text, but \`item\`, \`server.name\` and results by server will say "${name}".`,
    }));
}
