import { ROLES } from '../../../access/actor.ts';
import { builder } from '../../builder.ts';

export const RoleEnum = builder.enumType('Role', {
  description:
    'A member has only what is granted. A viewer reads. An operator also edits, runs and answers. An admin also manages people, the vault and settings.',
  values: ROLES,
});

const SuspensionEnum = builder.enumType('Suspension', {
  description: 'Why single sign-on has suspended someone.',
  values: {
    REFUSED: { description: 'The provider no longer accepts their sign-in.' },
    UNMAPPED: { description: 'No mapping names any of their groups.' },
    UNCONFIRMED: { description: 'The provider has not confirmed them within the grace period.' },
  },
});

export const PersonType = builder.prismaObject('Person', {
  description: 'Someone on the team.',
  fields: (t) => ({
    id: t.exposeID('id'),
    name: t.exposeString('name'),
    email: t.exposeString('email', { description: "Empty for the server's owner, who has only tokens." }),
    role: t.expose('role', { type: RoleEnum }),
    createdAt: t.expose('createdAt', { type: 'DateTime' }),
    revokedAt: t.expose('revokedAt', {
      type: 'DateTime',
      nullable: true,
      description: 'When their access ended.',
    }),
    suspension: t.expose('suspension', {
      type: SuspensionEnum,
      nullable: true,
      description: "Set when `revokedAt` is the sign-on provider's doing, and it can bring them back.",
    }),
    hasPassword: t.boolean({ resolve: (person) => person.passwordHash !== null }),
    followsProvider: t.boolean({
      description: 'Whether their access, role and groups follow the sign-on provider.',
      select: { identity: { select: { validUntil: true } } },
      resolve: ({ identity }) => identity?.validUntil != null,
    }),
  }),
});
