import ms from 'ms';
import type { Store } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import type { Person } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Platform } from '../platform/platform.ts';
import type { Actor } from './actor.ts';
import { limitAttempts } from './attempts.ts';
import { hashPassword, passwordMatches, passwordSchema } from './passwords.ts';
import { emailSchema, lockPeople } from './people.ts';
import { hashSecret, newSecret } from './secrets.ts';

const SESSION_MS = ms('30d');

export interface NewSession {
  person: Person;
  secret: string;
  expiresAt: Date;
}

export interface Sessions {
  signIn(attempt: { email: string; password: string; address: string }): Promise<NewSession>;
  signOut(session: string): Promise<void>;
  /** Ends every session but the caller's own, and any reset link. */
  changePassword(actor: Actor, change: PasswordChange): Promise<Person>;
}

interface PasswordChange {
  currentPassword: string;
  newPassword: string;
  address: string;
  session?: string | null;
}

export async function openSession(tx: Store, person: Person, now: Date): Promise<NewSession> {
  const secret = newSecret('wbs');
  const expiresAt = new Date(now.getTime() + SESSION_MS);
  await tx.prisma.session.create({
    data: { secretHash: hashSecret(secret), personId: person.id, expiresAt },
  });
  return { person, secret, expiresAt };
}

export function createSessions({ db, feed, clock }: Platform): Sessions {
  function personWithPassword(email: string, password: string, address: string): Promise<Person | null> {
    return limitAttempts(db, { email, address }, async () => {
      const person = await db.prisma.person.findUnique({ where: { email, revokedAt: null } });
      return (await passwordMatches(password, person?.passwordHash)) ? person : null;
    });
  }

  return {
    async signIn({ email, password, address }) {
      const person = await personWithPassword(parseOrRefuse(emailSchema, email), password, address);
      if (!person) throw new AppError('sign_in_failed', 'That email and password do not match. Try again.');
      return openSession(db, person, clock.now());
    },

    async signOut(session) {
      await db.prisma.session.deleteMany({ where: { secretHash: hashSecret(session) } });
      feed.publish(db, 'people', 'sessions');
    },

    async changePassword({ id }, { currentPassword, newPassword, address, session }) {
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
        feed.publish(tx, 'people', id);
        return tx.prisma.person.update({
          where: { id, revokedAt: null },
          data: { passwordHash, sessions: { deleteMany: others } },
        });
      });
    },
  };
}
