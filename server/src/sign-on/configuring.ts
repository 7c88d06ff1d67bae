import { isDeepStrictEqual } from 'node:util';
import { type Actor, OWNER_ACTOR } from '../access/actor.ts';
import { audit } from '../access/audit.ts';
import { changesIn, listChanges } from '../access/deeds.ts';
import { findGroup, saveGroup } from '../access/groups.ts';
import { passwordSignIn } from '../access/passwords.ts';
import { demand } from '../access/policy.ts';
import { ACTIVE_ADMINS, GOVERNED, keepingAnAdmin, lockPeople } from '../access/people.ts';
import { sealEdit } from '../agents/fields.ts';
import type { Store } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import { type Precondition, refuseIfChanged } from '../platform/etag.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import { etagOfSetting } from '../platform/settings.ts';
import type { SignOnDeps } from './deps.ts';
import {
  entitlementOf,
  type Mapping,
  type SignOnInput,
  signOnInput,
  type SignOnSettings,
  signOnSetting,
} from './settings.ts';
import { entitle, suspend } from './standing.ts';

const KIND = 'single sign-on settings';

export async function saveSignOn(
  deps: SignOnDeps,
  actor: Actor,
  input: SignOnInput,
  precondition?: Precondition,
): Promise<SignOnSettings> {
  demand(actor, 'administer');
  const { db, keyring } = deps;
  const { clientSecret: typed, ...wanted } = parseOrRefuse(signOnInput, input);
  // Mappings can be changed while the provider is down.
  const isKnown = wanted.issuer === (await signOnSetting.read(db))?.issuer;
  const { issuer } = isKnown ? wanted : await deps.discover({ ...wanted, sealedClientSecret: null });

  return changing(deps, async (tx, old) => {
    refuseIfChanged(KIND, etagOfSetting(old), precondition);
    const moved = old?.issuer !== issuer;
    const sealedClientSecret = sealEdit(keyring, {
      what: 'client secret',
      typed,
      stored: old?.sealedClientSecret,
      moved,
    });
    const mappings = await withGroups(deps, tx, actor, wanted.mappings);
    const next = { ...wanted, issuer, sealedClientSecret, mappings };
    const saved = (await signOnSetting.write(tx, next)) as SignOnSettings;
    const detail = changesIn(
      old && inWords(old),
      inWords(next),
      ['name', 'issuer', 'clientId', 'scopes', 'groupsClaim', 'graceHours'],
      ['clientSecret'],
    );
    detail.push(...listChanges('mappings', old?.mappings.map(mappingInWords), mappings.map(mappingInWords)));
    await audit(tx, actor, { verb: old ? 'changed' : 'made', kind: KIND, detail });
    if (old) await carryPeopleOver(deps, tx, actor, old, next);
    return saved;
  });
}

/** Makes the groups that are missing, so that they can be given grants before anyone signs in. */
async function withGroups(
  { feed }: SignOnDeps,
  tx: Store,
  actor: Actor,
  mappings: Mapping[],
): Promise<Mapping[]> {
  const named: Mapping[] = [];
  for (const { group: name, ...mapping } of mappings) {
    const group =
      name === null ? null : ((await findGroup(tx, name)) ?? (await saveGroup(feed, tx, actor, { name })));
    named.push({ ...mapping, group: group?.name ?? null });
  }
  return named;
}

async function carryPeopleOver(
  deps: SignOnDeps,
  tx: Store,
  actor: Actor,
  old: SignOnSettings,
  next: SignOnSettings,
): Promise<void> {
  // One client's refresh tokens must not be shown to another. People have the grace period to sign in again.
  if (old.issuer !== next.issuer || old.clientId !== next.clientId)
    await tx.prisma.identity.updateMany({ data: { sealedRefreshToken: null, failure: null } });
  await tx.query(
    `UPDATE identity SET valid_until = confirmed_at + $1::int * interval '1 hour', check_at = $2 WHERE valid_until IS NOT NULL`,
    [next.graceHours, deps.clock.now()],
  );
  // What one provider or claim called a group says nothing about another's group of that name.
  if (old.issuer !== next.issuer || old.groupsClaim !== next.groupsClaim) return;

  const identities = await tx.prisma.identity.findMany({
    where: { issuer: next.issuer, person: { ...GOVERNED, revokedAt: null } },
    include: { person: true },
  });
  await keepingAnAdmin(tx, async () => {
    for (const { person, providerGroups } of identities) {
      const [before, after] = [old, next].map(({ mappings }) => entitlementOf(mappings, providerGroups));
      if (!isDeepStrictEqual(before, after)) await entitle(deps, tx, person, after ?? null, actor);
    }
  });
}

/** Passwords are on again afterwards, and whoever has none is suspended until they are invited. */
export async function deleteSignOn(deps: SignOnDeps, actor: Actor): Promise<void> {
  demand(actor, 'administer');
  await changing(deps, async (tx, old) => {
    if (!old) return;
    await audit(tx, actor, { verb: 'deleted', kind: KIND, detail: `issuer ${old.issuer}` });
    await signOnSetting.write(tx, null);
    await passwordSignIn.write(tx, true);
    await keepingAnAdmin(tx, async () => {
      for (const person of await tx.prisma.person.findMany({ where: { ...GOVERNED, revokedAt: null } })) {
        if (person.passwordHash) await entitle(deps, tx, person, { role: person.role, groups: [] }, actor);
        else await suspend(deps, tx, person, 'UNCONFIRMED', actor);
      }
      await tx.prisma.identity.deleteMany();
    });
    deps.feed.publish(tx, 'people', 'all');
  });
}

/** Turning passwords off signs out everyone whom the provider does not answer for. */
export async function setPasswordSignIn(deps: SignOnDeps, actor: Actor, isOn: boolean): Promise<void> {
  demand(actor, 'administer');
  await changing(deps, async (tx) => {
    if (!isOn) {
      const who = actor.id === OWNER_ACTOR.id ? undefined : actor.id;
      if ((await tx.prisma.person.count({ where: { ...ACTIVE_ADMINS, ...GOVERNED, id: who } })) === 0) {
        throw new AppError(
          'sign_on_untried',
          'Sign in through the provider as an admin first, so that you are sure to get back in.',
        );
      }
      await tx.prisma.session.deleteMany({ where: { person: { NOT: GOVERNED } } });
      deps.feed.publish(tx, 'people', 'sessions');
    }
    await passwordSignIn.write(tx, isOn);
    await audit(tx, actor, { verb: `turned passwords ${isOn ? 'on' : 'off'}` });
  });
}

/** Under the lock on people, so that no sign-in or confirmation applies settings that have just been replaced. */
function changing<T>(
  { db, feed }: SignOnDeps,
  work: (tx: Store, old: SignOnSettings | null) => Promise<T>,
): Promise<T> {
  return db.transaction(async (tx) => {
    await lockPeople(tx);
    feed.publish(tx, 'settings', 'sign-on');
    return work(tx, await signOnSetting.read(tx));
  });
}

function inWords({ sealedClientSecret, ...settings }: SignOnSettings) {
  return { ...settings, clientSecret: sealedClientSecret };
}

function mappingInWords({ providerGroup, role, group }: Mapping): string {
  return `${providerGroup} → ${role}${group ? ` in ${group}` : ''}`;
}
