// What files name and cannot hold, and how to put it there.
import type { Need, Scope } from './kind.ts';
import { DEFAULT_VAULT } from '../vault/names.ts';
import { quote } from '../ssh/program.ts';
import { visibleVaults } from '../access/policy.ts';
import { SHARED } from '../agents/model/model-keys.ts';
import { failureOf } from '../platform/errors.ts';

export interface Missing extends Need {
  /** Such as `workflow "backup"`. */
  neededBy: string[];
  /** What follows `watchbill`. */
  command: string;
}

interface Needer {
  kind: { name: string };
  id: string;
}

const COMMANDS: Record<Need['kind'], (name: string) => string> = {
  secret: (name) => `secret set ${name}`,
  credential: (name) => `credential set ${name} --username USER --key-file FILE`,
  'model key': (name) => `key set ${name} --model MODEL`,
};

export async function missingOf({ store, vault, actor }: Scope, needs: [Needer, Need][]): Promise<Missing[]> {
  async function exists({ kind, name }: Need): Promise<boolean> {
    if (kind === 'model key')
      return (await store.prisma.modelKey.count({ where: { owner: SHARED, name } })) > 0;
    // One that is ambiguous is there, and its save says what to write.
    return vault.qualify(kind, name, store, visibleVaults(actor)).then(
      () => true,
      (error: unknown) => failureOf(error).code !== 'not_found',
    );
  }

  const missing: Missing[] = [];
  for (const same of Map.groupBy(needs, ([, { kind, name }]) => `${kind} ${name}`).values()) {
    const [, need] = same[0] as [Needer, Need];
    if (await exists(need)) continue;
    const name =
      need.vault && need.vault !== DEFAULT_VAULT && !need.name.includes('/')
        ? `${need.vault}/${need.name}`
        : need.name;
    const neededBy = [...new Set(same.map(([{ kind, id }]) => `${kind.name} "${id}"`))];
    missing.push({
      ...need,
      neededBy,
      command: COMMANDS[need.kind](/^[\w./-]+$/.test(name) ? name : quote(name)),
    });
  }
  return missing;
}

/** A workflow can name a secret or credential in many places, and its validator has looked in them all. */
export async function missingInWorkflows(
  scope: Scope,
  { changes, missing }: { changes: (Needer & { problems: { message: string }[] })[]; missing: Missing[] },
): Promise<Missing[]> {
  const needs = changes.flatMap((change) =>
    change.problems.flatMap(({ message }): [Needer, Need][] => {
      const [, kind, name] = /^There is no (secret|credential) "([^"]+)"/.exec(message) ?? [];
      const isKnown = missing.some((one) => one.kind === kind && one.name === name);
      return name && !isKnown ? [[change, { kind: kind as Need['kind'], name }]] : [];
    }),
  );
  return missingOf(scope, needs);
}
