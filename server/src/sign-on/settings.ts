import { z } from 'zod';
import { ROLES, type Role } from '../access/actor.ts';
import { groupNameSchema } from '../access/groups.ts';
import { endpointField, lineField, tokenField } from '../agents/fields.ts';
import { isPrivateWay } from '../platform/private-way.ts';
import { defineSetting } from '../platform/settings.ts';

const GRACE_ADVICE = 'Choose 1 to 720 hours.';

const mappingSchema = z.object({
  providerGroup: lineField,
  role: z
    .enum(ROLES)
    .nullish()
    .transform((role) => role ?? 'MEMBER'),
  group: groupNameSchema.nullish().transform((group) => group ?? null),
});

export const signOnInput = z.object({
  name: lineField,
  issuer: z
    .string()
    .trim()
    // People paste the address of the discovery document, for which openid-client would not check the issuer.
    .transform((url) => url.replace(/\/\.well-known\/openid-configuration\/?$/, ''))
    .pipe(endpointField)
    .refine((url) => isPrivateWay(new URL(url)), 'Use an https:// address.'),
  clientId: lineField,
  clientSecret: tokenField.nullish(),
  scopes: z
    .string()
    .trim()
    .max(1000)
    .nullish()
    .transform((scopes) => scopes || null),
  groupsClaim: z
    .string()
    .trim()
    .max(200)
    .nullish()
    .transform((claim) => claim || 'groups'),
  graceHours: z
    .int(GRACE_ADVICE)
    .min(1, GRACE_ADVICE)
    .max(720, GRACE_ADVICE)
    .nullish()
    .transform((hours) => hours ?? 24),
  mappings: z.array(mappingSchema).max(500),
});

const storedSchema = z.object({
  name: z.string(),
  issuer: z.string(),
  clientId: z.string(),
  sealedClientSecret: z.string().nullable(),
  scopes: z.string().nullable(),
  groupsClaim: z.string(),
  graceHours: z.int(),
  mappings: z.array(mappingSchema),
});

export type SignOnInput = z.input<typeof signOnInput>;
export type SignOnSettings = z.output<typeof storedSchema>;
export type Mapping = z.output<typeof mappingSchema>;

export const signOnSetting = defineSetting<SignOnSettings | null>('sign-on', storedSchema.nullable(), null);

/** What a person's groups at the provider give them here. */
export interface Entitlement {
  role: Role;
  groups: string[];
}

/** Null when no mapping names them. Names match letter for letter, since anyone may be able to make `ADMINS`. */
export function entitlementOf(mappings: Mapping[], providerGroups: string[]): Entitlement | null {
  const held = new Set(providerGroups);
  const matches = mappings.filter(({ providerGroup }) => held.has(providerGroup));
  const role = ROLES.findLast((each) => matches.some((match) => match.role === each));
  if (!role) return null;
  return { role, groups: [...new Set(matches.flatMap(({ group }) => group ?? []))].toSorted() };
}
