import type { Background } from '../platform/background.ts';
import type { Precondition } from '../platform/etag.ts';
import type { Platform } from '../platform/platform.ts';
import { OWNER_ACTOR, type Actor } from './actor.ts';
import { type Actors, createActors } from './actors.ts';
import { createTrails, type OpenTrail } from './audit.ts';
import { type Authenticate, createAuthenticate } from './authenticate.ts';
import { createInvitations, type Invitations } from './invitations.ts';
import { createPeople, type People } from './people.ts';
import { createPruning } from './pruning.ts';
import { retention } from './retention.ts';
import { createSessions, type Sessions } from './sessions.ts';
import { createTokens, type Tokens } from './tokens.ts';
import { changesIn } from './deeds.ts';
import { changeAsAdmin } from './admin-setting.ts';

export interface Access extends People, Invitations, Sessions, Tokens, Pick<Actors, 'actorOf'> {
  authenticate: Authenticate;
  openTrail: OpenTrail;
  setRetention(actor: Actor, days: number | null, precondition?: Precondition): Promise<number | null>;
  background: Background[];
}

export async function createAccess(platform: Platform): Promise<Access> {
  const { db } = platform;
  // Not a valid address, so no invitation or sign-in can ever name this row.
  await db.prisma.person.createMany({ data: { ...OWNER_ACTOR, email: '' }, skipDuplicates: true });
  const actors = createActors(db);
  return {
    ...createPeople(platform),
    ...createInvitations(platform),
    ...createSessions(platform),
    ...createTokens(platform),
    actorOf: actors.actorOf,
    authenticate: createAuthenticate(platform, actors),
    openTrail: createTrails(platform),
    setRetention: (actor, days, precondition) =>
      changeAsAdmin(platform, actor, {
        setting: retention,
        kind: 'retention',
        edit: () => days,
        detail: (old) => changesIn({ days: old }, { days }, ['days']),
        precondition,
      }),
    background: [createPruning(platform)],
  };
}
