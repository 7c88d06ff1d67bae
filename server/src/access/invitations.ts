import ms from 'ms';
import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import type { Store } from '../platform/database.ts';
import { AppError, notFound } from '../platform/errors.ts';
import type { Invitation } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Platform } from '../platform/platform.ts';
import type { Role } from './actor.ts';
import { forgetAttempts } from './attempts.ts';
import { hashPassword, passwordSchema } from './passwords.ts';
import { ACTIVE_ADMINS, emailSchema, lockPeople, nameSchema } from './people.ts';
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
  invite(email: string, role: Role): Promise<IssuedInvitation>;
  /** A link that lets a person choose a new password. The old one works until then. */
  invitePasswordReset(email: string): Promise<IssuedInvitation>;
  /** Null when the link is unknown, used or out of date. */
  findInvitation(secret: string): Promise<Invitation | null>;
  /** Only the first admin chooses their email. */
  acceptInvitation(
    secret: string,
    details: { name: string; email?: string | null; password: string },
  ): Promise<NewSession>;
  withdrawInvitation(id: string): Promise<void>;
}

export function createInvitations({ db, feed, clock }: Platform): Invitations {
  /** A new link for an email replaces the one before. */
  async function issue(email: string | null, role: Role): Promise<IssuedInvitation> {
    const secret = newSecret('wbi');
    const expiresAt = new Date(clock.now().getTime() + VALID_MS);
    const data = { id: uuid(), secretHash: hashSecret(secret), email, role, expiresAt };
    const invitation = await (email
      ? db.prisma.invitation.upsert({ where: { email }, create: data, update: data })
      : db.prisma.invitation.create({ data }));
    feed.publish(db, 'people', invitation.id);
    return { invitation, path: `/welcome?token=${secret}` };
  }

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
      'This link has been used or has expired. Ask an admin for a new one.',
    );
  }

  return {
    inviteFirstAdmin: async () => ((await hasAdmin(db)) ? null : issue(null, 'ADMIN')),

    async invite(typed, role) {
      const email = parseOrRefuse(emailSchema, typed);
      if (await db.prisma.person.findUnique({ where: { email, revokedAt: null } })) {
        throw new AppError('already_exists', `${email} is already on the team.`);
      }
      return issue(email, role);
    },

    async invitePasswordReset(typed) {
      const email = parseOrRefuse(emailSchema, typed);
      const person = await db.prisma.person.findUnique({ where: { email, revokedAt: null } });
      if (!person) throw notFound('person', email);
      return issue(email, person.role);
    },

    findInvitation: (secret) => find(db, secret),

    async acceptInvitation(secret, typed) {
      const invited = await findOrRefuse(db, secret);
      const { name, email, password } = parseOrRefuse(acceptanceSchema, {
        ...typed,
        email: invited.email ?? typed.email ?? '',
      });
      const passwordHash = await hashPassword(password);
      return db.transaction(async (tx) => {
        await lockPeople(tx);
        const { id, role } = await findOrRefuse(tx, secret);
        await tx.prisma.invitation.delete({ where: { id } });
        // A reset link must not undo a change of role made since it was issued.
        const isReset =
          invited.email && (await tx.prisma.person.count({ where: { email, revokedAt: null } }));
        const person = await tx.prisma.person.upsert({
          where: { email },
          create: { id: uuid(), name, email, role, passwordHash },
          update: {
            name,
            passwordHash,
            revokedAt: null,
            sessions: { deleteMany: {} },
            ...(!isReset && { role }),
          },
        });
        await forgetAttempts(tx, email);
        feed.publish(tx, 'people', person.id);
        return openSession(tx, person, clock.now());
      });
    },

    async withdrawInvitation(id) {
      const { count } = await db.prisma.invitation.deleteMany({ where: { id } });
      if (count === 0) throw notFound('invitation', id);
      feed.publish(db, 'people', id);
    },
  };
}
