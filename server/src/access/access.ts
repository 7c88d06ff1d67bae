import type { Background } from '../platform/background.ts';
import type { Platform } from '../platform/platform.ts';
import { type Actor, SYSTEM_ACTOR } from './actor.ts';

export interface Access {
  authenticate(credentials: { authorization?: string | null; cookie?: string | null }): Promise<Actor | null>;
  /** The person as they are now; null once their access is revoked. */
  actorOf(personId: string): Promise<Actor | null>;
  background: Background[];
}

export async function createAccess({ config, db }: Platform): Promise<Access> {
  const admin = {
    id: 'admin-token',
    name: 'Admin token',
    email: 'admin-token@watchbill.invalid',
    role: 'ADMIN',
  } as const;
  await db.prisma.person.createMany({ data: admin, skipDuplicates: true });
  return {
    authenticate: async ({ authorization }) =>
      config.adminToken && authorization === `Bearer ${config.adminToken}`
        ? { ...admin, token: { id: 'admin-token', mode: 'EXECUTION' } }
        : null,
    actorOf: async (id) =>
      id === SYSTEM_ACTOR.id ? SYSTEM_ACTOR : db.prisma.person.findUnique({ where: { id } }),
    background: [],
  };
}
