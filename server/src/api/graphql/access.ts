import { builder } from '../builder.ts';

export const PersonType = builder.prismaObject('Person', {
  fields: (t) => ({ id: t.exposeID('id'), name: t.exposeString('name'), role: t.exposeString('role') }),
});

builder.queryField('viewer', (t) =>
  t.prismaField({
    type: PersonType,
    nullable: true,
    authScopes: { public: true },
    resolve: (query, _root, _args, { services, viewer }) =>
      viewer && services.db.prisma.person.findUnique({ ...query, where: { id: viewer.id } }),
  }),
);

builder.mutationField('signOut', (t) => t.boolean({ authScopes: { role: 'VIEWER' }, resolve: () => false }));
