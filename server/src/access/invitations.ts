import ms from 'ms';
import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import type { Store } from '../platform/database.ts';
import { AppError, notFound } from '../platform/errors.ts';
import type { Invitation } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Platform } from '../platform/platform.ts';
import { type Actor, OWNER_ACTOR, type Role } from './actor.ts';
import { forgetAttempts } from './attempts.ts';
import { audit, type Trail } from './audit.ts';
import { personTarget } from './deeds.ts';
import { setProviderGroups } from './groups.ts';
import { hashPassword, passwordSchema, requirePasswordsOn } from './passwords.ts';
import { ACTIVE_ADMINS, emailSchema, lockPeople, nameSchema, releaseFromProvider } from './people.ts';
import { demand } from './policy.ts';
import { hashSecret, newSecret } from './secrets.ts';
import { type NewSession, openSession } from './sessions.ts';

const VALID_MS = ms('7d');

const acceptanceSchema = z.object({ name: nameSchema, email: emailSchema, password: passwordSchema });

export interface IssuedInvitation {
  invitation: Invitation;
  /** The link without its origin. It holds the secret, and cannot be read again. */
  path: string;
}

export interface Invitations {
  /** Null once there is an admin. */
  inviteFirstAdmin(): Promise<IssuedInvitation | null>;
  invite(issuer: Actor, email: string, role: Role): Promise<IssuedInvitation>;
  /** A link that lets a person choose a new password. The old one works until then. */
  invitePasswordReset(issuer: Actor, email: string): Promise<IssuedInvitation>;
  /** Null when the link is unknown, used, withdrawn or out of date. */
  findInvitation(secret: string): Promise<Invitation | null>;
  /**
   * Only the first admin chooses their email. A link from the server's owner is the way back in when single sign-on
   * is broken: it works while passwords are off, and frees its person from the provider.
   */
  acceptInvitation(
    trail: Trail,
    secret: string,
    details: { name: string; email?: string | null; password: string },
  ): Promise<NewSession>;
  withdrawInvitation(actor: Actor, id: string): Promise<void>;
}

export function createInvitations({ db, feed, clock }: Platform): Invitations {
  /** Holds the lock on people, so that no link slips past the change that would have ended it. */
  function issuing<T>(issuer: Actor, work: (tx: Store) => Promise<T>): Promise<T> {
    return db.transaction(async (tx) => {
      await lockPeople(tx);
      const current = await tx.prisma.person.findUnique({ where: { id: issuer.id, revokedAt: null } });
      demand({ ...issuer, role: current?.role ?? 'VIEWER' }, 'administer');
      return work(tx);
    });
  }

  /** A new link for an email replaces the one before. */
  async function issue(
    tx: Store,
    issuer: Actor,
    email: string | null,
    role: Role,
  ): Promise<IssuedInvitation> {
    const secret = newSecret('wbi');
    const expiresAt = new Date(clock.now().getTime() + VALID_MS);
    const data = { id: uuid(), secretHash: hashSecret(secret), email, role, issuedBy: issuer.id, expiresAt };
    const invitation = await (email
      ? tx.prisma.invitation.upsert({ where: { email }, create: data, update: data })
      : tx.prisma.invitation.create({ data }));
    feed.publish(tx, 'people', invitation.id);
    return { invitation, path: `/welcome?token=${secret}` };
  }

  const memberWith = (tx: Store, email: string) =>
    tx.prisma.person.findUnique({ where: { email, revokedAt: null } });
  const hasAdmin = async (tx: Store) => (await tx.prisma.person.count({ where: ACTIVE_ADMINS })) > 0;

  async function find(tx: Store, secret: string): Promise<Invitation | null> {
    const invitation = await tx.prisma.invitation.findUnique({
      where: { secretHash: hashSecret(secret), expiresAt: { gt: clock.now() } },
    });
    return invitation?.email === null && (await hasAdmin(tx)) ? null : invitation;
  }

  async function findOrRefuse(tx: Store, secret: string): Promise<Invitation> {
    const invitation = await find(tx, secret);
    if (invitation) return invitation;
    throw new AppError(
      'invitation_expired',
      'This link has been used or withdrawn, or has expired. Ask an admin for a new one.',
    );
  }

  return {
    inviteFirstAdmin: async () => ((await hasAdmin(db)) ? null : issue(db, OWNER_ACTOR, null, 'ADMIN')),

    invite: (issuer, typed, role) =>
      issuing(issuer, async (tx) => {
        const email = parseOrRefuse(emailSchema, typed);
        if (await memberWith(tx, email))
          throw new AppError('already_exists', `${email} is already on the team.`);
        await audit(tx, issuer, { verb: 'invited', kind: 'person', target: email, detail: `role ${role}` });
        return issue(tx, issuer, email, role);
      }),

    invitePasswordReset: (issuer, typed) =>
      issuing(issuer, async (tx) => {
        const email = parseOrRefuse(emailSchema, typed);
        const person = await tx.prisma.person.findUnique({ where: { email } });
        const isOwner = issuer.id === OWNER_ACTOR.id;
        if (!person || (person.revokedAt && !(isOwner && person.suspension))) throw notFound('person', email);
        if (!isOwner) await requirePasswordsOn(tx);
        await audit(tx, issuer, { verb: 'made a password link for', ...personTarget(person) });
        return issue(tx, issuer, email, person.role);
      }),

    findInvitation: (secret) => find(db, secret),

    async acceptInvitation(trail, secret, typed) {
      const invited = await findOrRefuse(db, secret);
      const { name, email, password } = parseOrRefuse(acceptanceSchema, {
        ...typed,
        email: invited.email ?? typed.email ?? '',
      });
      const passwordHash = await hashPassword(password);
      return db.transaction(async (tx) => {
        await lockPeople(tx);
        const { id, role, issuedBy } = await findOrRefuse(tx, secret);
        const isFromOwner = issuedBy === OWNER_ACTOR.id;
        if (!isFromOwner) await requirePasswordsOn(tx);
        // Each start without an admin printed a link, and those must not work again if the provider suspends every admin.
        await tx.prisma.invitation.deleteMany({ where: { OR: [{ id }, { email: null }] } });
        // A reset link never changes a role.
        const isReset = invited.email && (await memberWith(tx, email));
        const person = await tx.prisma.person.upsert({
          where: { email },
          create: { id: uuid(), name, email, role, passwordHash },
          update: {
            name,
            passwordHash,
            revokedAt: null,
            suspension: null,
            sessions: { deleteMany: {} },
            ...(!isReset && { role }),
          },
        });
        if (isFromOwner || !isReset) {
          await releaseFromProvider(tx, person.id);
          await setProviderGroups(feed, tx, person.id, []);
        }
        await forgetAttempts(tx, email);
        feed.publish(tx, 'people', person.id);
        return openSession(
          tx,
          person,
          trail,
          isReset ? 'with a link, and set a new password' : `with an invitation, as ${role}`,
        );
      });
    },

    withdrawInvitation: (actor, id) =>
      issuing(actor, async (tx) => {
        const invitation = await tx.prisma.invitation.findUnique({ where: { id } });
        if (!invitation) throw notFound('invitation', id);
        await tx.prisma.invitation.delete({ where: { id } });
        const target = { id, name: invitation.email ?? 'the first admin' };
        await audit(tx, actor, { verb: 'withdrew', kind: 'link for', target });
        feed.publish(tx, 'people', id);
      }),
  };
}
