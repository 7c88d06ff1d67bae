import ms from 'ms';
import type { Store } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import type { Person } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Platform } from '../platform/platform.ts';
import type { Actor } from './actor.ts';
import { limitAttempts } from './attempts.ts';
import { audit, type Trail } from './audit.ts';
import { hashPassword, passwordMatches, passwordSchema, requirePasswordsOn } from './passwords.ts';
import { emailSchema, lockPeople } from './people.ts';
import { hashSecret, newSecret } from './secrets.ts';

const SESSION_MS = ms('30d');

export interface NewSession {
  person: Person;
  secret: string;
  expiresAt: Date;
}

export interface Sessions {
  signIn(trail: Trail, attempt: { email: string; password: string }): Promise<NewSession>;
  signOut(actor: Actor, session: string): Promise<void>;
  /** For a session that a new sign-in has replaced. */
  endSession(session: string): Promise<void>;
  /** Ends every session but the caller's own, and any reset link. */
  changePassword(actor: Actor, change: PasswordChange): Promise<Person>;
}

interface PasswordChange {
  currentPassword: string;
  newPassword: string;
  address: string;
  session?: string | null;
}

/** `how` is for the audit log, such as `with a password`. */
export async function openSession(tx: Store, person: Person, trail: Trail, how: string): Promise<NewSession> {
  const secret = newSecret('wbs');
  const expiresAt = new Date(trail.origin.at.getTime() + SESSION_MS);
  await tx.prisma.session.create({
    data: { secretHash: hashSecret(secret), personId: person.id, expiresAt },
  });
  await audit(tx, { ...person, trail }, { verb: `signed in ${how}` });
  return { person, secret, expiresAt };
}

export function createSessions({ db, feed }: Platform): Sessions {
  function personWithPassword(email: string, password: string, address: string): Promise<Person | null> {
    return limitAttempts(db, { email, address }, async () => {
      const person = await db.prisma.person.findUnique({ where: { email } });
      return (await passwordMatches(password, person?.passwordHash)) ? person : null;
    });
  }

  async function endSession(tx: Store, session: string): Promise<void> {
    await tx.prisma.session.deleteMany({ where: { secretHash: hashSecret(session) } });
    feed.publish(tx, 'people', 'sessions');
  }

  return {
    async signIn(trail, { email, password }) {
      await requirePasswordsOn(db);
      const found = await personWithPassword(
        parseOrRefuse(emailSchema, email),
        password,
        trail.origin.address,
      );
      // Hashing takes a while, and no session may slip past a change that would have ended it meanwhile.
      return db.transaction(async (tx) => {
        await lockPeople(tx);
        await requirePasswordsOn(tx);
        const person =
          found &&
          (await tx.prisma.person.findFirst({ where: { id: found.id, passwordHash: found.passwordHash } }));
        if (person?.suspension)
          throw new AppError(
            'access_suspended',
            'Your access is suspended. Use single sign-on, or ask an admin.',
          );
        if (!person || person.revokedAt)
          throw new AppError('sign_in_failed', 'That email and password do not match. Try again.');
        return openSession(tx, person, trail, 'with a password');
      });
    },

    signOut: (actor, session) =>
      db.transaction(async (tx) => {
        await endSession(tx, session);
        await audit(tx, actor, { verb: 'signed out' });
      }),

    endSession: (session) => endSession(db, session),

    async changePassword(actor, { currentPassword, newPassword, address, session }) {
      const { id } = actor;
      parseOrRefuse(passwordSchema, newPassword);
      const { email } = await db.prisma.person.findUniqueOrThrow({ where: { id } });
      if (!(await personWithPassword(email, currentPassword, address))) {
        throw new AppError('wrong_password', 'That is not your current password.');
      }
      const others = { secretHash: { not: hashSecret(session ?? '') } };
      const passwordHash = await hashPassword(newPassword);
      return db.transaction(async (tx) => {
        await lockPeople(tx);
        await tx.prisma.invitation.deleteMany({ where: { email } });
        await audit(tx, actor, { verb: 'changed their password' });
        feed.publish(tx, 'people', id);
        return tx.prisma.person.update({
          where: { id, revokedAt: null },
          data: { passwordHash, sessions: { deleteMany: others } },
        });
      });
    },
  };
}
