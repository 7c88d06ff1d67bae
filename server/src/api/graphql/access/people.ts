import { OWNER_ACTOR } from '../../../access/actor.ts';
import type { IssuedInvitation } from '../../../access/invitations.ts';
import { builder } from '../../builder.ts';
import { seeking } from '../../paging.ts';
import { PersonType, RoleEnum } from './person.ts';
import { InvitationType } from './sessions.ts';

const IssuedInvitationType = builder.objectRef<IssuedInvitation>('IssuedInvitation').implement({
  description: 'A new one-time link. Pass it on yourself: it is shown only now.',
  fields: (t) => ({
    invitation: t.expose('invitation', { type: InvitationType }),
    path: t.exposeString('path', { description: "The link, without the app's origin." }),
  }),
});

builder.queryFields((t) => ({
  people: t.prismaConnection(
    {
      description: 'Everyone who is or was on the team, oldest first.',
      type: PersonType,
      cursor: 'id',
      authScopes: { may: 'administer' },
      resolve: (query, _root, _args, { rows }) =>
        rows.person.findMany(
          seeking({
            ...query,
            where: { id: { not: OWNER_ACTOR.id } },
            orderBy: { id: 'asc' },
          }),
        ),
    },
    { name: 'PersonConnection' },
    { name: 'PersonEdge' },
  ),
  invitations: t.prismaConnection(
    {
      description: 'Links that have been neither used nor withdrawn, oldest first.',
      type: InvitationType,
      cursor: 'id',
      authScopes: { may: 'administer' },
      resolve: (query, _root, _args, { services, rows }) =>
        rows.invitation.findMany(
          seeking({
            ...query,
            where: { email: { not: null }, expiresAt: { gt: services.clock.now() } },
            orderBy: { id: 'asc' },
          }),
        ),
    },
    { name: 'InvitationConnection' },
    { name: 'InvitationEdge' },
  ),
}));

builder.mutationFields((t) => ({
  invitePerson: t.field({
    description: 'Makes a link, good for 7 days, that adds someone to the team or brings them back.',
    type: IssuedInvitationType,
    authScopes: { may: 'administer' },
    args: { email: t.arg.string({ required: true }), role: t.arg({ type: RoleEnum, required: true }) },
    resolve: (_root, { email, role }, { services, actor }) => services.access.invite(actor, email, role),
  }),
  invitePasswordReset: t.field({
    description: 'Makes a link, good for 7 days, that lets someone choose a new password.',
    type: IssuedInvitationType,
    authScopes: { may: 'administer' },
    args: { email: t.arg.string({ required: true }) },
    resolve: (_root, { email }, { services, actor }) => services.access.invitePasswordReset(actor, email),
  }),
  withdrawInvitation: t.boolean({
    description: 'Stops a link from working.',
    authScopes: { may: 'administer' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (_root, { id }, { services, actor }) =>
      services.access.withdrawInvitation(actor, id).then(() => true),
  }),
  setRole: t.field({
    description:
      'Takes effect at once, also for their tokens, and ends the links made by or for them. The last admin cannot step down.',
    type: PersonType,
    authScopes: { may: 'administer' },
    args: { personId: t.arg.id({ required: true }), role: t.arg({ type: RoleEnum, required: true }) },
    resolve: (_root, { personId, role }, { services, actor }) =>
      services.access.setRole(actor, personId, role),
  }),
  revokePerson: t.field({
    description:
      "Ends someone's password, sessions, tokens, links and open subscriptions. Their history stays.",
    type: PersonType,
    authScopes: { may: 'administer' },
    args: { personId: t.arg.id({ required: true }) },
    resolve: (_root, { personId }, { services, actor }) => services.access.revokePerson(actor, personId),
  }),
  changeName: t.field({
    description: 'Changes your own name.',
    type: PersonType,
    authScopes: { may: 'enter' },
    args: { name: t.arg.string({ required: true }) },
    resolve: (_root, { name }, { services, actor }) => services.access.changeName(actor, name),
  }),
}));
