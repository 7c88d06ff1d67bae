import { emailSchema, nameSchema } from '../access/people.ts';
import { AppError } from '../platform/errors.ts';
import { isJsonObject, storableText } from '../platform/json.ts';

export type Claims = Record<string, unknown>;

/** Who the provider says that someone is. */
export interface Profile {
  subject: string;
  name: string | undefined;
  /** Set only when the provider has verified it. */
  email: string | undefined;
  groups: string[];
}

/** Whether these claims leave nothing to ask the UserInfo endpoint for. */
export function isComplete(claims: Claims, groupsClaim: string): boolean {
  return verifiedEmailIn(claims) !== undefined && groupsIn(claims, groupsClaim) !== undefined;
}

/** From an ID token and the UserInfo endpoint, in that order of trust. */
export function profileOf(subject: string, sources: Claims[], groupsClaim: string): Profile {
  const first = <Value>(read: (claims: Claims) => Value | undefined) =>
    sources.map(read).find((value) => value !== undefined);
  const groups = first((claims) => groupsIn(claims, groupsClaim));
  // Past 200 groups, Entra ID sends a pointer to them instead. That must not be read as having none.
  if (!groups && first(({ _claim_names: elsewhere }) => valueAt(elsewhere, [groupsClaim]))) {
    throw new AppError(
      'too_many_groups',
      'The provider left out the groups, because there are too many. Have it send only those of this application.',
    );
  }
  return {
    subject,
    name: first(({ name }) => nameSchema.safeParse(name).data),
    email: first(verifiedEmailIn),
    groups: groups ?? [],
  };
}

/** Entra ID says it with `xms_edov`, and some providers write either as text. */
function verifiedEmailIn({ email, email_verified, xms_edov }: Claims): string | undefined {
  return /^(true|1)$/i.test(String(email_verified ?? xms_edov))
    ? emailSchema.safeParse(email).data
    : undefined;
}

function groupsIn(claims: Claims, name: string): string[] | undefined {
  // A claim's own name may have dots, as a URL does. Otherwise they lead inside, as in `realm_access.roles`.
  const value =
    name === 'email' ? verifiedEmailIn(claims) : (claims[name] ?? valueAt(claims, name.split('.')));
  if (value == null) return undefined;
  return [value].flat().flatMap((group) => (typeof group === 'string' ? storableText(group) : []));
}

function valueAt(start: unknown, path: string[]): unknown {
  return path.reduce((value, key) => (isJsonObject(value) ? value[key] : undefined), start);
}
