// A few resources have a secret of their own, such as a channel's address. A file names a vault's secret in its place, and
// an apply copies the value. An export cannot know which secret that was, so it writes a *stand-in*: a name made from the
// resource's own. Where no such secret exists, the stand-in means "as it is".
import { hash } from 'node:crypto';
import { z } from 'zod';
import { blame, type Kind, type Need, type Saving, type Scope } from './kind.ts';
import { failureOf } from '../platform/errors.ts';
import { secretReferenceIn } from '../library/templates.ts';
import { revealSecret } from '../vault/secrets.ts';
import { usableVaults } from '../access/policy.ts';

export const secretField = z
  .string()
  .refine(
    (text) => secretReferenceIn(text),
    'A file holds no secret. Save it in the vault, and write "{{ secrets.<name> }}".',
  )
  .optional()
  .describe('`{{ secrets.<name> }}`. Its value is copied at each apply.');

export function standInFor(kind: string, id: string, field: string): string {
  const plain = id.replaceAll(/[^\w-]/g, '-').slice(0, 60);
  const name = [kind, plain, plain !== id && hash('sha256', id).slice(0, 6), field].filter(Boolean).join('-');
  return `{{ secrets.${name} }}`;
}

/** Fills in the change's `secrets`, leaves stand-ins in its value, and gives the secrets that are missing. */
export async function fillSecrets(
  { store, keyring, actor }: Scope,
  kind: Kind,
  change: Saving,
): Promise<Need[]> {
  const value = change.value as Record<string, string | undefined>;
  const missing: Need[] = [];
  for (const field of kind.secretFields ?? []) {
    const [name, old] = [secretReferenceIn(value[field] ?? ''), change.before?.secrets?.[field]];
    const standIn = standInFor(kind.name, change.id, field);
    value[field] = name || old ? standIn : undefined;
    if (!name) continue;
    try {
      const secret = (await revealSecret(store, keyring, name, usableVaults(actor))).trim();
      if (secret !== old) change.secrets[field] = secret;
    } catch (error) {
      if (failureOf(error).code !== 'not_found') blame(change, error);
      else if (!old || name !== secretReferenceIn(standIn)) missing.push({ kind: 'secret', name });
    }
  }
  return missing;
}
