// What importing a server again would change.
//
// People tag and annotate servers by hand too, so the file's silence is not enough to remove anything. Each server keeps
// a note of what the last import brought, and only that goes when the file no longer has it.
import type { Server } from '../../platform/generated/prisma/client.ts';
import { asText, canonicalJson, type Json, type JsonObject, parseJson } from '../../platform/json.ts';
import { without } from '../bulk.ts';
import type { ServerInput } from '../servers.ts';

export type ImportFormat = 'OPENSSH' | 'ANSIBLE';

/** The fields of a server that a file can give. */
export interface Fields {
  host: string;
  port: number | null;
  tags: string[];
  aliases: string[];
  vars: JsonObject;
  /** The name of a server in the same vault, or else `vault/name`. */
  jumpHost: string | null;
  /** `vault/name`. */
  credential: string | null;
}

export interface FieldChange {
  /** Such as `host`, `tags` or `vars.zone`. */
  field: string;
  before: string | null;
  after: string | null;
}

/** What `Server.imported` holds. */
export interface Brought {
  format: ImportFormat;
  tags: string[];
  aliases: string[];
  vars: string[];
  jumpHost: boolean;
}

const MAX_SHOWN_LENGTH = 200;
/** The same host and port behind another jump host is another machine. */
const ADDRESS = ['host', 'port', 'jumpHost'];

export function broughtBy(format: ImportFormat, { tags, aliases, vars, jumpHost }: Fields): Brought {
  return { format, tags, aliases, vars: Object.keys(vars), jumpHost: jumpHost !== null };
}

export function broughtTo({ imported }: Server): Brought | undefined {
  return imported === null ? undefined : parseJson<Brought>(imported);
}

export function merged(stored: Fields, listed: Fields, earlier: Brought | undefined): Fields {
  const list = (field: 'tags' | 'aliases') => {
    const stays = (item: string) => listed[field].includes(item) || !earlier?.[field].includes(item);
    return [...new Set([...stored[field].filter(stays), ...listed[field]])];
  };
  const goneVars = earlier?.vars.filter((name) => !Object.hasOwn(listed.vars, name)) ?? [];
  return {
    host: stored.host.toLowerCase() === listed.host.toLowerCase() ? stored.host : listed.host,
    port: listed.port,
    tags: list('tags'),
    aliases: list('aliases'),
    vars: { ...without(stored.vars, goneVars), ...listed.vars },
    jumpHost: listed.jumpHost ?? (earlier?.jumpHost ? null : stored.jumpHost),
    credential: listed.credential ?? stored.credential,
  };
}

export function changesBetween(before: Fields, after: Fields): FieldChange[] {
  const flat = ({ vars, ...rest }: Fields) =>
    new Map<string, Json>([
      ...Object.entries(rest),
      ...Object.entries(vars).map(([name, value]) => [`vars.${name}`, value] as const),
    ]);
  const [old, next] = [flat(before), flat(after)];
  return [...new Set([...old.keys(), ...next.keys()])]
    .filter((field) => canonicalJson(old.get(field)) !== canonicalJson(next.get(field)))
    .map((field) => ({ field, before: shown(field, old.get(field)), after: shown(field, next.get(field)) }));
}

export function movesServer(changes: FieldChange[]): boolean {
  return changes.some(({ field }) => ADDRESS.includes(field));
}

/** Nobody has checked the key of the machine at a new address. */
export function inputFor(vault: string, name: string, fields: Fields, changes: FieldChange[]): ServerInput {
  return { vault, name, ...fields, hostKey: movesServer(changes) ? null : undefined };
}

function shown(field: string, value: Json | undefined): string | null {
  if (field.startsWith('vars.')) return value === undefined ? null : clipped(JSON.stringify(value));
  return clipped(Array.isArray(value) ? value.map(asText).join(', ') : asText(value)) || null;
}

function clipped(text: string): string {
  return text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH).toWellFormed()}…` : text;
}
