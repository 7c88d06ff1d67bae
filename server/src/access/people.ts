import { z } from 'zod';
import type { Store } from '../platform/database.ts';
import { AppError, notFound } from '../platform/errors.ts';
import type { Person, Prisma } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Platform } from '../platform/platform.ts';
import { takeTurns } from '../platform/take-turns.ts';
import { type Actor, OWNER_ACTOR, type Role } from './actor.ts';
import { audit } from './audit.ts';
import { changesIn, personTarget } from './deeds.ts';
import { forgetRightsOf } from './groups.ts';
import { demand } from './policy.ts';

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

/** Admins who can sign in. The server's owner is not one, having neither a password nor an identity. */
export const ACTIVE_ADMINS = {
  role: 'ADMIN',
  revokedAt: null,
  OR: [{ passwordHash: { not: null } }, { identity: { isNot: null } }],
} satisfies Prisma.PersonWhereInput;

/** People whose access, role and groups follow the sign-on provider. */
export const GOVERNED = { identity: { is: { validUntil: { not: null } } } } satisfies Prisma.PersonWhereInput;

export interface People {
  changeName(actor: Actor, name: string): Promise<Person>;
  /** Ends the links that were made for them, and those that they made. */
  setRole(actor: Actor, id: string, role: Role): Promise<Person>;
  /** Removes their password, sessions, tokens, model keys, links, groups and grants. A new invitation brings them back. */
  revokePerson(actor: Actor, id: string): Promise<Person>;
}

/** Changes to people take turns, so that two at once can neither remove the last admin nor both make the first. */
export async function lockPeople(tx: Store): Promise<void> {
  await takeTurns(tx, 'watchbill people');
}

/** A link rests on the role of the admin who made it, and was passed on with the care that its account then needed. */
export async function deleteLinksOf(tx: Store, { id, email }: Person): Promise<void> {
  await tx.prisma.invitation.deleteMany({ where: { OR: [{ issuedBy: id }, { email }] } });
}

/** Refuses work that would leave the team with no admin. */
export async function keepingAnAdmin<T>(tx: Store, work: () => Promise<T>): Promise<T> {
  const admins = await tx.prisma.person.findMany({ where: ACTIVE_ADMINS, take: 2 });
  const result = await work();
  if (!admins[0] || (await tx.prisma.person.count({ where: ACTIVE_ADMINS })) > 0) return result;
  throw new AppError(
    'last_admin',
    admins[1]
      ? 'That would leave the team with no admin.'
      : `${admins[0].name} is the only admin. Make someone else an admin first.`,
  );
}

/** The provider has no more say about this person, until they next sign in through it. */
export async function releaseFromProvider(tx: Store, personId: string): Promise<void> {
  await tx.prisma.identity.updateMany({
    where: { personId },
    data: { validUntil: null, checkAt: null, sealedRefreshToken: null, failure: null },
  });
}

export function createPeople({ db, feed, clock }: Platform): People {
  function change(id: string, update: (tx: Store, person: Person) => Promise<Person>): Promise<Person> {
    return db.transaction(async (tx) => {
      await lockPeople(tx);
      const person = id === OWNER_ACTOR.id ? null : await tx.prisma.person.findUnique({ where: { id } });
      if (!person) throw notFound('person', id);
      feed.publish(tx, 'people', id);
      return keepingAnAdmin(tx, () => update(tx, person));
    });
  }

  return {
    changeName: (actor, typed) =>
      change(actor.id, async (tx, person) => {
        const name = parseOrRefuse(nameSchema, typed);
        await audit(tx, actor, { verb: 'renamed', ...personTarget(person), detail: `to ${name}` });
        return tx.prisma.person.update({ where: { id: person.id }, data: { name } });
      }),

    async setRole(actor, id, role) {
      demand(actor, 'administer');
      return change(id, async (tx, person) => {
        if (role === person.role) return person;
        if (await tx.prisma.person.count({ where: { id, ...GOVERNED } })) {
          throw new AppError(
            'role_from_provider',
            `The role of ${person.name} follows their groups at the sign-on provider. Change those, or the mappings.`,
          );
        }
        await deleteLinksOf(tx, person);
        const detail = changesIn(person, { role }, ['role']);
        await audit(tx, actor, { verb: 'changed', ...personTarget(person), detail });
        return tx.prisma.person.update({ where: { id }, data: { role } });
      });
    },

    async revokePerson(actor, id) {
      demand(actor, 'administer');
      return change(id, async (tx, person) => {
        await deleteLinksOf(tx, person);
        await forgetRightsOf(feed, tx, id);
        await releaseFromProvider(tx, id);
        // Their automations would go on spending these, and nobody else can see or delete them.
        await tx.prisma.modelKey.deleteMany({ where: { owner: id } });
        await audit(tx, actor, { verb: 'revoked', ...personTarget(person) });
        return tx.prisma.person.update({
          where: { id },
          data: {
            revokedAt: clock.now(),
            suspension: null,
            passwordHash: null,
            sessions: { deleteMany: {} },
            tokens: { deleteMany: {} },
          },
        });
      });
    },
  };
}
