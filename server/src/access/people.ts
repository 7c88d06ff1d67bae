import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import type { Store } from '../platform/database.ts';
import { AppError, notFound } from '../platform/errors.ts';
import type { Person } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Platform } from '../platform/platform.ts';
import { type Actor, OWNER_ACTOR, type Role, ROLES, SYSTEM_ACTOR } from './actor.ts';
import { hashPassword, passwordSchema } from './passwords.ts';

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

const newPersonSchema = z.object({
  name: nameSchema,
  email: emailSchema,
  role: z.enum(ROLES),
  password: passwordSchema.optional(),
});

/** Admins who can sign in. The server's owner is not one, having no password. */
export const ACTIVE_ADMINS = { role: 'ADMIN', revokedAt: null, passwordHash: { not: null } } as const;

export interface People {
  /** Adds someone directly. Users get here through an invitation. */
  addPerson(person: z.input<typeof newPersonSchema>): Promise<Actor>;
  /** The person as they are now; null once their access is revoked. */
  actorOf(personId: string): Promise<Actor | null>;
  renamePerson(id: string, name: string): Promise<Person>;
  setRole(id: string, role: Role): Promise<Person>;
  /** Removes their password, sessions, tokens, model keys and open link. A new invitation brings them back. */
  revokePerson(id: string): Promise<Person>;
}

export function actorFrom({ id, name, role }: Actor): Actor {
  return { id, name, role };
}

/** Changes to people take turns, so that two at once can neither remove the last admin nor both make the first. */
export async function lockPeople(tx: Store): Promise<void> {
  await tx.query(`SELECT pg_advisory_xact_lock(hashtext('watchbill people'))::text`);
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
    async addPerson(input) {
      const { password, ...details } = parseOrRefuse(newPersonSchema, input);
      const passwordHash = password && (await hashPassword(password));
      const person = await db.prisma.person.create({ data: { id: uuid(), ...details, passwordHash } });
      feed.publish(db, 'people', person.id);
      return actorFrom(person);
    },

    async actorOf(id) {
      if (id === SYSTEM_ACTOR.id) return SYSTEM_ACTOR;
      const [actor] = await db.query<Actor>(
        'SELECT id, name, role FROM person WHERE id = $1 AND revoked_at IS NULL',
        [id],
      );
      return actor ?? null;
    },

    renamePerson: (id, name) =>
      change(id, (tx) =>
        tx.prisma.person.update({ where: { id }, data: { name: parseOrRefuse(nameSchema, name) } }),
      ),

    setRole: (id, role) => change(id, (tx) => tx.prisma.person.update({ where: { id }, data: { role } })),

    revokePerson: (id) =>
      change(id, async (tx, { email }) => {
        await tx.prisma.invitation.deleteMany({ where: { email } });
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
