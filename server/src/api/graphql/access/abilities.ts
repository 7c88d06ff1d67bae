import { FOLDER_ACCESSES } from '../../../access/rights.ts';
import {
  accessTo,
  ALL_ABILITIES,
  may,
  mayOnRun,
  mayUse,
  needsOf,
  type Ability,
} from '../../../access/policy.ts';
import { builder } from '../../builder.ts';
import { ACCESS } from './grants.ts';

// What the app asks in order to show only the controls that would work.

const AbilityEnum = builder.enumType('Ability', {
  description:
    'What someone may do somewhere, by their role or their grants. `access` says what they may do with one thing.',
  values: Object.fromEntries(
    ALL_ABILITIES.map((value) => [
      value.toUpperCase(),
      { value, description: `It needs ${needsOf(value)}.` },
    ]),
  ) as Record<string, { value: Ability }>,
});

builder.queryFields((t) => ({
  abilities: t.field({
    type: [AbilityEnum],
    description: 'Your own. The topics `people` and `rights` tell of changes.',
    authScopes: { public: true },
    resolve: (_root, _args, { viewer }) => ALL_ABILITIES.filter((ability) => viewer && may(viewer, ability)),
  }),
}));

for (const model of ['Workflow', 'Script', 'Agent', 'Skill', 'Automation'] as const) {
  builder.prismaObjectField(model, 'access', (t) =>
    t.field({
      ...ACCESS,
      resolve: ({ folder }: { folder: string | null }, _args, { actor }) => accessTo(actor, folder),
    }),
  );
}

builder.prismaObjectField('Run', 'access', (t) =>
  t.field({
    ...ACCESS,
    select: { filedUnder: true },
    resolve: (run, _args, { actor }) => FOLDER_ACCESSES.findLast((access) => mayOnRun(actor, access, run)),
  }),
);

builder.prismaObjectField('Server', 'usable', (t) =>
  t.boolean({
    description: 'You may run commands on it.',
    resolve: ({ vault }, _args, { actor }) => mayUse(actor, vault),
  }),
);
