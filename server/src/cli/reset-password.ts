import { createAccess } from '../access/access.ts';
import { OWNER_ACTOR } from '../access/actor.ts';
import { ACTIVE_ADMINS } from '../access/people.ts';
import type { Store } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import { openPlatform } from '../platform/platform.ts';
import { watchbillCommand } from '../platform/own-command.ts';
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
  const { invitation, path } = await access.invitePasswordReset(
    { ...OWNER_ACTOR, trail },
    email ?? (await onlyAdminOf(platform.db)),
  );
  const target = invitation.email ?? '';
  await trail.close({ actor: OWNER_ACTOR, target });

  const [running] = await findLocalServers(settings.dataDir);
  const origin = settings.publicUrl ?? running?.url ?? `http://127.0.0.1:${settings.port}`;
  console.log(`This one-time link sets a new password for ${target}:\n\n  ${origin}${path}`);
}

async function onlyAdminOf({ prisma }: Store): Promise<string> {
  const [first, ...others] = (await prisma.person.findMany({ where: ACTIVE_ADMINS })).map(
    ({ email }) => email,
  );
  if (!first)
    throw new AppError(
      'not_found',
      `There is no admin yet. \`${watchbillCommand()} serve\` prints a link that makes one.`,
    );
  if (others.length > 0)
    throw new AppError('invalid_input', `Name one of the admins: ${[first, ...others].join(', ')}.`);
  return first;
}
