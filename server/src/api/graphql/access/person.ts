import { ROLES } from '../../../access/actor.ts';
import { builder } from '../../builder.ts';

export const RoleEnum = builder.enumType('Role', {
  description:
    'A member has only what is granted. A viewer reads. An operator also edits, runs and answers. An admin also manages people, the vault and settings.',
  values: ROLES,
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
  }),
});
