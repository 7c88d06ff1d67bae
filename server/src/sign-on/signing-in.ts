// A sign-in is two requests. `begin` sends the browser to the provider with a sealed *ticket* in a cookie, and `finish`
// takes it back with the provider's answer. So the server stores nothing for a stranger, and any server can finish.
import ms from 'ms';
import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import { audit, type Trail } from '../access/audit.ts';
import { personTarget, someOf } from '../access/deeds.ts';
import { keepingAnAdmin, lockPeople } from '../access/people.ts';
import { type NewSession, openSession } from '../access/sessions.ts';
import type { Store } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import type { Identity, Person } from '../platform/generated/prisma/client.ts';
import type { Profile } from './claims.ts';
import { confirmation } from './confirming.ts';
import type { SignOnDeps } from './deps.ts';
import { type Entitlement, entitlementOf, type SignOnSettings, signOnSetting } from './settings.ts';
import { entitle, suspend } from './standing.ts';

const TICKET_MS = ms('15m');

const ticketSchema = z.object({
  state: z.string(),
  nonce: z.string(),
  verifier: z.string(),
  redirectUri: z.string(),
  next: z.string(),
  asksConsent: z.boolean(),
  expiresAt: z.number(),
});

export type Ticket = z.infer<typeof ticketSchema>;

export interface Departure {
  url: string;
  state: string;
  sealedTicket: string;
  expiresAt: Date;
}

export async function begin(
  { connect, keyring, clock }: SignOnDeps,
  { redirectUri, next, asksConsent = false }: { redirectUri: string; next: string; asksConsent?: boolean },
): Promise<Departure> {
  const { provider } = await connect();
  const { url, challenge } = await provider.challenge(redirectUri, asksConsent);
  const ticket: Ticket = { ...challenge, next, asksConsent, expiresAt: clock.now().getTime() + TICKET_MS };
  const sealedTicket = keyring.seal(JSON.stringify(ticket));
  return { url, state: ticket.state, sealedTicket, expiresAt: new Date(ticket.expiresAt) };
}

/** Null for one that is missing, altered or out of date. */
export function openTicket({ keyring, clock }: SignOnDeps, sealed = ''): Ticket | null {
  try {
    const ticket = ticketSchema.parse(JSON.parse(keyring.open(sealed)));
    return ticket.expiresAt > clock.now().getTime() ? ticket : null;
  } catch {
    return null;
  }
}

export async function finish(
  deps: SignOnDeps,
  trail: Trail,
  ticket: Ticket,
  answer: URLSearchParams,
): Promise<NewSession | Departure> {
  const { db, keyring, clock } = deps;
  const { settings, provider } = await deps.connect();
  const { issuer, clientId } = settings;
  const { refreshToken, profile: readProfile } = await provider.redeem(ticket, answer);
  const profile = await readProfile();
  const { subject } = profile;

  const outcome = await db.transaction(async (tx) => {
    await lockPeople(tx);
    const current = await signOnSetting.read(tx);
    if (current?.issuer !== issuer || current.clientId !== clientId)
      throw new AppError('sign_on_expired', 'The provider was changed during the sign-in.');
    const known = await tx.prisma.identity.findUnique({
      where: { issuer_subject: { issuer, subject } },
      include: { person: true },
    });
    const entitlement = entitlementOf(current.mappings, profile.groups);
    if (!entitlement) {
      if (known) await turnAway(deps, tx, known, profile);
      return 'unmapped';
    }
    // Google, and providers that keep strictly to the standard, give a refresh token only after a consent screen.
    // Others would show that screen at every sign-in, so it is asked for only when going without it did not work.
    if (!refreshToken && !known?.sealedRefreshToken && !ticket.asksConsent) return 'needs consent';

    const person = await admit(deps, tx, { trail, settings: current, profile, entitlement, known });
    const data = {
      issuer,
      clientId,
      subject,
      sealedRefreshToken: refreshToken ? keyring.seal(refreshToken) : (known?.sealedRefreshToken ?? null),
      ...confirmation(current, profile, clock.now()),
    };
    const personId = person.id;
    await tx.prisma.identity.upsert({ where: { personId }, create: { personId, ...data }, update: data });
    return openSession(tx, person, trail, `through ${current.name}`);
  });

  if (outcome === 'needs consent') return begin(deps, { ...ticket, asksConsent: true });
  if (outcome !== 'unmapped') return outcome;
  const groups = profile.groups.length > 0 ? `is only in ${someOf(profile.groups)}` : 'is in no group';
  throw new AppError(
    'not_mapped',
    `No mapping names ${whoIs(profile)}, who by the claim "${settings.groupsClaim}" ${groups}.`,
  );
}

/** Their other sessions and their tokens need not wait for the next confirmation. */
async function turnAway(deps: SignOnDeps, tx: Store, { person }: Known, { groups }: Profile): Promise<void> {
  const governed = { personId: person.id, validUntil: { not: null } };
  const { count } = await tx.prisma.identity.updateMany({
    where: governed,
    data: { providerGroups: groups },
  });
  if (count > 0) await suspend(deps, tx, person, 'UNMAPPED');
}

type Known = Identity & { person: Person };

interface Arrival {
  trail: Trail;
  settings: SignOnSettings;
  profile: Profile;
  entitlement: Entitlement;
  known: Known | null;
}

/** Finds, links or makes the person, and brings them in line with the provider. */
async function admit(deps: SignOnDeps, tx: Store, arrival: Arrival): Promise<Person> {
  const { trail, settings, profile, entitlement, known } = arrival;
  const person = known?.person ?? (await personWithAddress(deps, tx, arrival));
  const { id } = person;
  const actor = { id, name: person.name, role: person.role, trail };
  if (person.revokedAt && !person.suspension && !(await isInvited(deps, tx, person)))
    throw new AppError(
      'access_revoked',
      `An admin revoked ${person.email}. A new invitation lets them back in.`,
    );

  const follow = () => entitle(deps, tx, person, entitlement, actor);
  // An admin who tries out a mapping must not lock the team out. Later the provider decides, even about the last admin.
  await (known?.validUntil ? follow() : keepingAnAdmin(tx, follow));
  if (entitlement.role === 'ADMIN') await tx.prisma.invitation.deleteMany({ where: { email: null } });
  if (!known?.validUntil) {
    await tx.prisma.invitation.deleteMany({ where: { email: person.email } });
    await audit(tx, actor, { verb: 'linked', ...personTarget(person), detail: `to ${settings.name}` });
    deps.feed.publish(tx, 'people', id);
  }

  const { email } = profile;
  if (email && email !== person.email && !(await tx.prisma.person.findUnique({ where: { email } }))) {
    await tx.prisma.invitation.deleteMany({ where: { email: person.email } });
    await tx.prisma.person.update({ where: { id }, data: { email } });
    await audit(tx, actor, { verb: 'changed', ...personTarget(person), detail: `address to ${email}` });
    deps.feed.publish(tx, 'people', id);
  }
  return tx.prisma.person.findUniqueOrThrow({ where: { id } });
}

/** Even a new person needs a verified address, because an approval can name its approvers by theirs. */
async function personWithAddress(deps: SignOnDeps, tx: Store, arrival: Arrival): Promise<Person> {
  const { settings, profile, entitlement, trail } = arrival;
  const { email } = profile;
  if (!email)
    throw new AppError(
      'address_unverified',
      `The provider sent no verified email address for ${whoIs(profile)}.`,
    );
  const existing = await tx.prisma.person.findUnique({ where: { email }, include: { identity: true } });
  if (!existing) {
    const { role } = entitlement;
    const person = await tx.prisma.person.create({
      data: { id: uuid(), name: profile.name ?? email, email, role },
    });
    await audit(tx, { ...person, trail }, { verb: 'joined', detail: `role ${role}` });
    return person;
  }
  const { identity, ...person } = existing;
  // Providers give a leaver's address to the next person of that name, who must not come into the leaver's account.
  const isAnothers = identity?.issuer === settings.issuer && identity.clientId === settings.clientId;
  if (isAnothers && !(person.revokedAt && !person.suspension && (await isInvited(deps, tx, person)))) {
    throw new AppError(
      'address_taken',
      `${email} is linked to another account at the provider. To hand it over, revoke that person and invite them again.`,
    );
  }
  return person;
}

async function isInvited({ clock }: SignOnDeps, tx: Store, { email }: Person): Promise<boolean> {
  return (await tx.prisma.invitation.count({ where: { email, expiresAt: { gt: clock.now() } } })) > 0;
}

function whoIs({ email, name, subject }: Profile): string {
  return email ?? `${name ?? 'someone'} (subject ${subject})`;
}
