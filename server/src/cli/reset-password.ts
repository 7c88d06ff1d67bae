import { createAccess } from '../access/access.ts';
import { OWNER_ACTOR } from '../access/actor.ts';
import { ACTIVE_ADMINS } from '../access/people.ts';
import type { Store } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import { openPlatform } from '../platform/platform.ts';
import { reachPostgres, refuseWithoutData } from './database.ts';
import { settingsFrom } from './environment.ts';
import { findLocalServers } from './local-server.ts';
import { createCommandLog } from './log.ts';

/** Goes straight to the database, so being able to reach that is all the proof it needs. */
export async function resetPassword(email: string | undefined): Promise<void> {
  const settings = settingsFrom(process.env);
  refuseWithoutData(settings);
  const log = createCommandLog();
  await using stack = new AsyncDisposableStack();
  const postgres = await reachPostgres(settings, log);
  stack.defer(postgres.stop);
  const platform = await openPlatform({ ...settings, databaseUrl: postgres.url }, { log });
  stack.defer(platform.close);

  const access = await createAccess(platform);
  const trail = access.openTrail({ address: 'command line', action: 'invitePasswordReset' });
  const admin = email ?? (await onlyAdminOf(platform.db));
  // The sign-on provider can suspend or demote every admin, and then the way in is the same as on the first day.
  const issued = admin
    ? await access.invitePasswordReset({ ...OWNER_ACTOR, trail }, admin)
    : await access.inviteFirstAdmin();
  await trail.close({ actor: OWNER_ACTOR, sentence: 'made a link that creates an admin' });

  const [running] = await findLocalServers(settings.dataDir);
  const origin = settings.publicUrl ?? running?.url ?? `http://127.0.0.1:${settings.port}`;
  const purpose = admin
    ? `sets a new password for ${issued?.invitation.email}`
    : 'makes an admin, since there is none';
  console.log(`This one-time link ${purpose}:\n\n  ${origin}${issued?.path}`);
}

async function onlyAdminOf({ prisma }: Store): Promise<string | undefined> {
  const [first, ...others] = (await prisma.person.findMany({ where: ACTIVE_ADMINS })).map(
    ({ email }) => email,
  );
  if (others.length > 0)
    throw new AppError('invalid_input', `Name one of the admins: ${[first, ...others].join(', ')}.`);
  return first;
}
