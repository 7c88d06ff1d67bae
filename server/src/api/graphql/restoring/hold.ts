import { resolveArrayConnection } from '@pothos/plugin-relay';
import { HELD_KINDS, type HeldWork } from '../../../automations/held-work.ts';
import type { Hold } from '../../../platform/hold.ts';
import { type LostSecret, readLostSecrets } from '../../../restoring/lost-secrets.ts';
import { builder, DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../../builder.ts';

const HeldKindType = builder.enumType('HeldKind', {
  description:
    "An unfinished run; or an automation's pending retry, its queued occurrences, or the ticks that came due since the backup.",
  values: HELD_KINDS,
});

const HoldChoiceType = builder.enumType('HoldChoice', { values: ['RESUME', 'CANCEL'] as const });

const HeldWorkType = builder.objectRef<HeldWork>('HeldWork').implement({
  description: 'Something from the backup that would start or go on. The original may have done it since.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'What `releaseHold` takes. For a run, its own id.' }),
    kind: t.expose('kind', { type: HeldKindType }),
    name: t.exposeString('name', { description: "The run's name or the automation's title." }),
    state: t.exposeString('state', { description: 'Where it stands, in words.' }),
    at: t.expose('at', { type: 'DateTime', description: 'When it was created, or came due.' }),
    runId: t.exposeID('runId', { nullable: true }),
    automationId: t.exposeID('automationId', { nullable: true }),
  }),
});

const HoldType = builder.objectRef<Hold>('Hold').implement({
  description: 'After a restore, nothing fires or goes on until an admin releases the hold.',
  fields: (t) => ({
    backupMadeAt: t.field({ type: 'DateTime', resolve: ({ backupMadeAt }) => new Date(backupMadeAt) }),
    workCount: t.int({ resolve: async (_hold, _args, { services }) => (await services.holds.work()).length }),
  }),
});

const LostSecretType = builder.objectRef<LostSecret>('LostSecret').implement({
  description: 'A secret that a restore without the master key could not bring back.',
  fields: (t) => ({
    description: t.exposeString('description', { description: 'Such as `secret "prod/deploy-token"`.' }),
    path: t.exposeString('path', { description: 'The page of the app where it is entered again.' }),
  }),
});

const ReleaseType = builder.objectRef<{ resumed: number; cancelled: number }>('HoldRelease').implement({
  description: 'How much of the held work went each way.',
  fields: (t) => ({ resumed: t.exposeInt('resumed'), cancelled: t.exposeInt('cancelled') }),
});

builder.queryFields((t) => ({
  hold: t.field({
    description: 'Null unless Watchbill is on hold. Its change topic is `hold`.',
    type: HoldType,
    nullable: true,
    authScopes: { may: 'enter' },
    resolve: (_root, _args, { services }) => services.holds.read(),
  }),
  heldWork: t.connection(
    {
      description:
        'Oldest first. What was started since the restore is not listed, and goes on at the release.',
      type: HeldWorkType,
      authScopes: { may: 'observe' },
      resolve: async (_root, args, { services }) =>
        resolveArrayConnection(
          { args, defaultSize: DEFAULT_PAGE_SIZE, maxSize: MAX_PAGE_SIZE },
          await services.holds.work(),
        ),
    },
    { name: 'HeldWorkConnection' },
    { name: 'HeldWorkEdge' },
  ),
  lostSecrets: t.field({
    description:
      "Each is listed until it is entered again or deleted. Other people's model keys are left out.",
    type: [LostSecretType],
    authScopes: { may: 'observe' },
    resolve: async (_root, _args, { services, actor }) =>
      (await readLostSecrets(services.db)).filter(({ ownerId }) => (ownerId ?? actor.id) === actor.id),
  }),
}));

builder.mutationField('releaseHold', (t) =>
  t.field({
    description: 'Ends the hold. Each piece of held work needs a choice, by its id or through `others`.',
    type: ReleaseType,
    authScopes: { may: 'administer' },
    args: {
      others: t.arg({ type: HoldChoiceType, description: 'For all that neither list names.' }),
      resume: t.arg.idList(),
      cancel: t.arg.idList(),
      runCleanup: t.arg.boolean({
        description: 'Lets cancelled runs run their cleanup nodes. By default they run nothing at all.',
      }),
    },
    resolve: (_root, { resume, cancel, others, runCleanup }, { services, actor }) =>
      services.holds.release(actor, {
        resume: resume ?? [],
        cancel: cancel ?? [],
        others: others ?? undefined,
        runCleanup: runCleanup ?? false,
      }),
  }),
);
