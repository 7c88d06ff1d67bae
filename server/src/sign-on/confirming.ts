/**
 * How access ends when someone leaves the provider.
 *
 * Each sign-in leaves a refresh token, which a worker spends every ten minutes. There are three outcomes:
 * - The provider names their groups. Their role and groups follow, and their identity is valid for the grace period.
 * - It turns the token down. They are suspended at once, until they sign in again.
 * - It fails or is silent. That says nothing about the person, so nothing changes until their identity has run out.
 *   Then they are suspended, and the first answer afterwards restores them.
 *
 * `authenticate` reads `valid_until` too, so the bound holds even when no worker runs.
 */
import ms from 'ms';
import { lockPeople } from '../access/people.ts';
import { createLoop } from '../platform/background.ts';
import type { Sql, Store } from '../platform/database.ts';
import { type Failure, failureOf } from '../platform/errors.ts';
import type { Identity, Person } from '../platform/generated/prisma/client.ts';
import { storableText } from '../platform/json.ts';
import type { Profile } from './claims.ts';
import type { SignOnDeps } from './deps.ts';
import { entitlementOf, type SignOnSettings, signOnSetting } from './settings.ts';
import { entitle, suspend } from './standing.ts';

const CONFIRM_EVERY_MS = ms('10m');
/** Longer than the requests of one try can take, so that no two workers spend one token. */
const RETRY_MS = ms('2m');
const BATCH_SIZE = 10;

type Due = Pick<Identity, 'personId' | 'subject' | 'sealedRefreshToken'>;

/** The columns of an identity that the provider has just confirmed. */
export function confirmation(
  { graceHours }: SignOnSettings,
  { groups }: Profile,
  now: Date,
): Pick<Identity, 'providerGroups' | 'confirmedAt' | 'validUntil' | 'checkAt' | 'failure'> {
  return {
    providerGroups: groups,
    confirmedAt: now,
    validUntil: new Date(now.getTime() + graceHours * ms('1h')),
    checkAt: new Date(now.getTime() + CONFIRM_EVERY_MS),
    failure: null,
  };
}

export function createConfirming(deps: SignOnDeps): ReturnType<typeof createLoop> {
  const { db, feed, log } = deps;
  return createLoop({
    name: 'confirming people with the sign-on provider',
    log,
    intervalMs: ms('30s'),
    wakeOn: (wake) => feed.subscribe('settings', null, wake),
    async pass() {
      if (!(await signOnSetting.read(db))) return;
      return (await confirmDue(deps)) === BATCH_SIZE ? 0 : undefined;
    },
  });
}

/** Asks about one batch of people, and says how many that was. */
export async function confirmDue(deps: SignOnDeps): Promise<number> {
  const due = await claimDue(deps.db, deps.clock.now());
  await Promise.all(due.map((identity) => confirm(deps, identity)));
  return due.length;
}

async function confirm(deps: SignOnDeps, { personId, subject, sealedRefreshToken }: Due): Promise<void> {
  const { db, keyring, clock } = deps;
  // A sign-in, a revocation or a new provider changes the token, and what was learnt with the old one is then dropped.
  const asClaimed = { personId, sealedRefreshToken, validUntil: { not: null } };

  async function ask(sealed: string): Promise<Profile> {
    const { provider } = await deps.connect();
    const grant = await provider.refresh(subject, keyring.open(sealed));
    if (grant.refreshToken) {
      const data = { sealedRefreshToken: keyring.seal(grant.refreshToken) };
      await db.prisma.identity.updateMany({ where: asClaimed, data });
      Object.assign(asClaimed, data);
    }
    return grant.profile();
  }

  const answer = sealedRefreshToken ? await ask(sealedRefreshToken).catch(failureOf) : null;
  await db.transaction(async (tx) => {
    await lockPeople(tx);
    const settings = await signOnSetting.read(tx);
    const identity = await tx.prisma.identity.findFirst({ where: asClaimed, include: { person: true } });
    if (!settings || !identity) return;
    if (!answer || 'code' in answer) return goWithout(deps, tx, identity, answer);
    await tx.prisma.identity.update({
      where: { personId },
      data: confirmation(settings, answer, clock.now()),
    });
    await entitle(deps, tx, identity.person, entitlementOf(settings.mappings, answer.groups));
  });
}

/** With no `failure`, there was no refresh token to ask with. */
async function goWithout(
  deps: SignOnDeps,
  tx: Store,
  { person, validUntil }: Identity & { person: Person },
  failure: Failure | null,
): Promise<void> {
  const where = { personId: person.id };
  if (failure?.code === 'provider_refused') {
    await tx.prisma.identity.update({
      where,
      data: { sealedRefreshToken: null, checkAt: null, failure: null },
    });
    return suspend(deps, tx, person, 'REFUSED');
  }
  const hasRunOut = !validUntil || validUntil <= deps.clock.now();
  if (failure)
    deps.log.warn({ ...where, reason: failure.message }, 'the sign-on provider did not confirm someone');
  const data = failure
    ? { failure: storableText(failure.message) }
    : { checkAt: hasRunOut ? null : validUntil };
  await tx.prisma.identity.update({ where, data });
  if (hasRunOut && !person.revokedAt) await suspend(deps, tx, person, 'UNCONFIRMED');
}

function claimDue(sql: Sql, now: Date): Promise<Due[]> {
  return sql.query(
    `UPDATE identity SET check_at = $2
     WHERE person_id = ANY(ARRAY(
       SELECT person_id FROM identity WHERE check_at <= $1 ORDER BY check_at LIMIT $3 FOR UPDATE SKIP LOCKED))
     RETURNING person_id AS "personId", subject, sealed_refresh_token AS "sealedRefreshToken"`,
    [now, new Date(now.getTime() + RETRY_MS), BATCH_SIZE],
  );
}
