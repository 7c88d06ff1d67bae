import { z } from 'zod';
import type { Store } from '../platform/database.ts';
import { AppError, notFound } from '../platform/errors.ts';
import type { Person } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Platform } from '../platform/platform.ts';
import { takeTurns } from '../platform/take-turns.ts';
import { OWNER_ACTOR, type Role } from './actor.ts';
import { forgetRightsOf } from './groups.ts';

export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email({ pattern: z.regexes.html5Email, error: 'Write an address such as ops@example.com.' }));

export const nameSchema = z
  .string()
  .trim()
  .regex(/^\P{Cc}{1,100}$/u, 'Use 1 to 100 characters on one line.');

/** Admins who can sign in. The server's owner is not one, having no password. */
export const ACTIVE_ADMINS = { role: 'ADMIN', revokedAt: null, passwordHash: { not: null } } as const;

export interface People {
  renamePerson(id: string, name: string): Promise<Person>;
  /** Ends the links that were made for them, and those that they made. */
  setRole(id: string, role: Role): Promise<Person>;
  /** Removes their password, sessions, tokens, model keys, links, groups and grants. A new invitation brings them back. */
  revokePerson(id: string): Promise<Person>;
}

/** Changes to people take turns, so that two at once can neither remove the last admin nor both make the first. */
export async function lockPeople(tx: Store): Promise<void> {
  await takeTurns(tx, 'watchbill people');
}

/** A link rests on the role of the admin who made it, and was passed on with the care that its account then needed. */
async function deleteLinksOf(tx: Store, { id, email }: Person): Promise<void> {
  await tx.prisma.invitation.deleteMany({ where: { OR: [{ issuedBy: id }, { email }] } });
}

export function createPeople({ db, feed, clock }: Platform): People {
  function change(id: string, update: (tx: Store, person: Person) => Promise<Person>): Promise<Person> {
    return db.transaction(async (tx) => {
      await lockPeople(tx);
      const person = id === OWNER_ACTOR.id ? null : await tx.prisma.person.findUnique({ where: { id } });
      if (!person) throw notFound('person', id);
      const hadAdmin = await tx.prisma.person.count({ where: ACTIVE_ADMINS });
      const changed = await update(tx, person);
      if (hadAdmin && !(await tx.prisma.person.count({ where: ACTIVE_ADMINS }))) {
        throw new AppError(
          'last_admin',
          `${person.name} is the only admin. Make someone else an admin first.`,
        );
      }
      feed.publish(tx, 'people', id);
      return changed;
    });
  }

  return {
    renamePerson: (id, name) =>
      change(id, (tx) =>
        tx.prisma.person.update({ where: { id }, data: { name: parseOrRefuse(nameSchema, name) } }),
      ),

    setRole: (id, role) =>
      change(id, async (tx, person) => {
        if (role !== person.role) await deleteLinksOf(tx, person);
        return tx.prisma.person.update({ where: { id }, data: { role } });
      }),

    revokePerson: (id) =>
      change(id, async (tx, person) => {
        await deleteLinksOf(tx, person);
        await forgetRightsOf(feed, tx, id);
        // Their automations would go on spending these, and nobody else can see or delete them.
        await tx.prisma.modelKey.deleteMany({ where: { owner: id } });
        return tx.prisma.person.update({
          where: { id },
          data: {
            revokedAt: clock.now(),
            passwordHash: null,
            sessions: { deleteMany: {} },
            tokens: { deleteMany: {} },
          },
        });
      }),
  };
}
