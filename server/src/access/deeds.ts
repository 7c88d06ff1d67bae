import { isDeepStrictEqual } from 'node:util';

const MOST_LISTED = 10;

/** Something done, in the words of the audit log: `moved` the `workflow` `"Patch"`: `to ops/linux`. */
export interface Deed {
  /** In the past tense. */
  verb: string;
  /** What sort of thing it was done to, such as `script` or `mail settings`. `signed in` needs none. */
  kind?: string;
  /** Which one, by the name that people know it by. There is none where the team has only one of the kind. */
  target?: string | { id?: string; name: string };
  /** What changed. Never a secret, an input's value, a URL that may hold a key, or what people wrote in private. */
  detail?: string | (string | false | null | undefined)[];
}

export function sentenceOf({ verb, kind, target, detail }: Deed): string {
  const name = typeof target === 'string' ? target : target?.name;
  const details = [detail].flat().filter(Boolean).join(', ');
  return `${verb}${kind ? ` the ${kind}` : ''}${name ? ` "${name}"` : ''}${details && `: ${details}`}`;
}

/**
 * A deed's `detail`, from a thing before and after: `port from 22 to 2222`, `password`. Only the fields in `shown`
 * have their values given, and those in `named` are only said to have changed. A new thing has no `before`.
 */
export function changesIn<Thing extends object>(
  before: Partial<Thing> | null | undefined,
  after: Thing,
  shown: (keyof Thing & string)[],
  named: (keyof Thing & string)[] = [],
): string[] {
  return [...shown, ...named].flatMap((field) => {
    const [old, next] = [before?.[field], after[field]];
    if (isDeepStrictEqual(old, next) || (isEmpty(old) && isEmpty(next))) return [];
    const label = field.replaceAll(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
    if (named.includes(field)) return label;
    return before ? `${label} from ${inWords(old)} to ${inWords(next)}` : `${label} ${inWords(next)}`;
  });
}

/** For a `detail`: what has come into a list and what has gone from it. */
export function listChanges(label: string, before: string[] = [], after: string[] = []): string[] {
  const [old, next] = [new Set(before), new Set(after)];
  return Object.entries({ added: next.difference(old), removed: old.difference(next) })
    .filter(([, names]) => names.size > 0)
    .map(([verb, names]) => `${verb} ${label} [${someOf([...names])}]`);
}

/** With the address, since two people can share a name. */
export function personTarget({
  id,
  name,
  email,
}: {
  id: string;
  name: string;
  email: string;
}): Pick<Deed, 'kind' | 'target'> {
  return { kind: 'person', target: { id, name: `${name} <${email}>` } };
}

/** The first few of what may be thousands. */
export function someOf(names: string[]): string {
  const rest = names.length - MOST_LISTED;
  return names.slice(0, MOST_LISTED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

function isEmpty(value: unknown): boolean {
  return value == null || value === '' || (Array.isArray(value) && value.length === 0);
}

function inWords(value: unknown): string {
  if (isEmpty(value)) return 'none';
  if (Array.isArray(value)) return `[${someOf(value.map(inWords))}]`;
  if (value instanceof Date) return value.toISOString();
  return typeof value === 'string' ? value : JSON.stringify(value);
}
