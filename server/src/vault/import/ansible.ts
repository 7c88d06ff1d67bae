import { z } from 'zod';
import { asText, isJsonObject, type Json, reviveNumeral } from '../../platform/json.ts';
import {
  badListing,
  type ListedServer,
  type Listing,
  refuseIfTooMany,
  unreadableListing,
} from './listing.ts';
import { plainVarsOf } from './plain-vars.ts';
import { endpointOf } from './route.ts';
import { readSshArguments, shellWords } from './ssh-arguments.ts';

const varsSchema = z.record(z.string(), z.custom<Json>());
const groupSchema = z.preprocess(
  // Inventory scripts may give a group as just the list of its hosts.
  (group) => (Array.isArray(group) ? { hosts: group } : group),
  z.strictObject({
    hosts: z.array(z.string()).default([]),
    children: z.array(z.string()).default([]),
    vars: varsSchema.default({}),
  }),
);
const inventorySchema = z
  .object({ _meta: z.object({ hostvars: z.record(z.string(), varsSchema) }).optional() })
  .catchall(groupSchema);

type Vars = z.infer<typeof varsSchema>;
type Group = z.infer<typeof groupSchema>;

const IMPLICIT_GROUPS = ['all', 'ungrouped'];
const SSH_CONNECTION = /(^|\.)(ssh|paramiko|paramiko_ssh|smart|libssh)$/;

/** Reads what `ansible-inventory --list` prints, with or without `--export`. Groups become tags. */
export function readAnsibleInventory(text: string): Listing {
  const { data, error } = inventorySchema.safeParse(parseJson(text));
  if (error)
    throw unreadableListing(`This JSON is no inventory listing, at ${error.issues[0]?.path.join('.')}.`);
  const { _meta, ...rest } = data;
  const groups = new Map(Object.entries<Group>(rest));
  const hostVars = new Map(Object.entries(_meta?.hostvars ?? {}));
  const groupsOfHost = parentsBy(groups, 'hosts');
  const parents = parentsBy(groups, 'children');
  const depthOf = depthMeter(parents);
  const names = new Set([...groupsOfHost.keys(), ...hostVars.keys()]);
  refuseIfTooMany(names.size);

  const priorityOf = (group: string) => Number(groups.get(group)?.vars.ansible_group_priority ?? 1);
  function describe(name: string): ListedServer {
    const memberships = new Set(['all', ...(groupsOfHost.get(name) ?? [])]);
    for (const group of memberships) parents.get(group)?.forEach((parent) => memberships.add(parent));
    // Ansible's order: a deeper group wins, then the higher priority, then the later name, and the host over all.
    const ranked = [...memberships]
      .sort()
      .sort((a, b) => depthOf(a) - depthOf(b) || priorityOf(a) - priorityOf(b));
    const vars: Vars = Object.assign(
      {},
      ...ranked.map((group) => groups.get(group)?.vars),
      hostVars.get(name),
    );
    return serverOf(name, vars, ranked.filter((group) => !IMPLICIT_GROUPS.includes(group)).sort());
  }
  const servers = [...names].sort().map(describe);
  const { vars, warnings } = plainVarsOf(servers.map((server) => server.vars ?? {}));
  if (!_meta) warnings.unshift('The listing has no `_meta.hostvars`, so no host has settings of its own.');
  return {
    servers: servers.map((server, index) => ({ ...server, vars: vars[index] })),
    warnings,
    // ssh, which follows the jump, knows nothing of the inventory.
    describe: (name) => ({ name, host: name, tags: [], hops: [] }),
  };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.trim(), (key, value: Json, context?: { source?: string }) =>
      isJsonObject(value) ? (value.__ansible_unsafe ?? value) : reviveNumeral(key, value, context),
    );
  } catch (error) {
    // The parser's own message may quote the text, and inventories hold passwords.
    const place = /\(line \d+ column \d+\)/.exec(String(error))?.[0];
    throw unreadableListing(`The inventory is not valid JSON${place ? ` ${place}` : ''}.`);
  }
}

function parentsBy(groups: Map<string, Group>, member: 'hosts' | 'children'): Map<string, string[]> {
  const pairs = [...groups].flatMap(([parent, group]) => group[member].map((name) => ({ name, parent })));
  const grouped = Map.groupBy(pairs, ({ name }) => name);
  return new Map(grouped.entries().map(([name, found]) => [name, found.map(({ parent }) => parent)]));
}

function depthMeter(parents: Map<string, string[]>): (group: string) => number {
  const depths = new Map<string, number | null>([['all', 0]]);
  return function depthOf(group): number {
    let depth = depths.get(group);
    if (depth === null) throw badListing(`The group "${group}" contains itself.`);
    if (depth !== undefined) return depth;
    depths.set(group, null);
    depths.set(group, (depth = 1 + Math.max(0, ...(parents.get(group) ?? []).map(depthOf))));
    return depth;
  };
}

function serverOf(name: string, vars: Vars, tags: string[]): ListedServer {
  let problem: string | undefined;
  function read(...keys: string[]): string | undefined {
    const key = keys.find((candidate) => vars[candidate] != null);
    if (!key) return undefined;
    const value = asText(vars[key]).trim();
    if (typeof vars[key] === 'object' || /\{[{%]/.test(value)) {
      problem ??= `Its ${key} is a template or encrypted, which only Ansible can work out.`;
    }
    return value || undefined;
  }
  function wordsIn(key: string): string[] {
    const words = shellWords(read(key) ?? '');
    if (!words) problem ??= `Its ${key} has a quote that is not closed.`;
    return words ?? [];
  }
  const option = (flag: string, value: string | undefined) => (value ? [flag, value] : []);
  // In the order that Ansible gives them to ssh, where the first value of each wins.
  const { settings } = readSshArguments([
    ...wordsIn('ansible_ssh_args'),
    ...option('-p', read('ansible_ssh_port', 'ansible_port')),
    ...option('-l', read('ansible_ssh_user', 'ansible_user')),
    ...wordsIn('ansible_ssh_common_args'),
    ...wordsIn('ansible_ssh_extra_args'),
  ]);
  const endpoint = endpointOf(read('ansible_ssh_host', 'ansible_host') ?? name, settings);
  const connection = read('ansible_connection') ?? 'ssh';
  if (!SSH_CONNECTION.test(connection)) problem ??= `Ansible reaches it by "${connection}", not by SSH.`;
  if (!['/dev/null', 'none', undefined].includes(settings.get('configfile'))) {
    problem ??= 'It has an ssh config file of its own. Import that.';
  }
  return { name, tags, vars, ...endpoint, problem: problem ?? endpoint.problem };
}
