import { OWNER_ACTOR } from '../../../access/actor.ts';
import type { Trail } from '../../../access/audit.ts';
import type { NewSession } from '../../../access/sessions.ts';
import { AppError } from '../../../platform/errors.ts';
import type { Person } from '../../../platform/generated/prisma/client.ts';
import { watchbillCommandInItsFolder } from '../../../platform/own-command.ts';
import { builder } from '../../builder.ts';
import { sessionCookie } from '../../caller.ts';
import type { Context } from '../../context.ts';
import { PersonType, RoleEnum } from './person.ts';

/** Opens a session and hands it to the browser. Another site must not be able to sign a visitor in as someone else. */
async function withCookie(
  { services, caller, response, trail }: Context,
  open: (trail: Trail) => Promise<NewSession>,
): Promise<Person> {
  if (!response || !trail || caller.foreign) {
    throw new AppError('forbidden', "Sign in over HTTP, from the app's own page. Scripts use tokens.");
  }
  const session = await open(trail);
  // The browser is about to forget its last session, whose subscriptions would otherwise go on in its other tabs.
  if (caller.session) await services.access.endSession(caller.session);
  response.setHeader('set-cookie', sessionCookie(caller, session));
  return session.person;
}

export const InvitationType = builder.prismaObject('Invitation', {
  description: 'A one-time link that lets someone choose a password.',
  fields: (t) => ({
    id: t.exposeID('id'),
    email: t.exposeString('email', {
      nullable: true,
      description: 'Null in the link that makes the first admin.',
    }),
    role: t.expose('role', { type: RoleEnum }),
    expiresAt: t.expose('expiresAt', { type: 'DateTime' }),
    needsSignOn: t.boolean({
      description:
        'Passwords are off, so its person signs in through the provider instead of using the link.',
      resolve: async ({ issuedBy }, _args, { services }) =>
        issuedBy !== OWNER_ACTOR.id && !(await services.signOn.methods()).passwords,
    }),
    personName: t.string({
      nullable: true,
      description: 'Set when the link resets the password of someone who is already on the team.',
      resolve: async ({ email }, _args, { services }) =>
        // oxlint-disable-next-line no-restricted-properties -- nobody is signed in, and the link is the proof
        email && (await services.db.prisma.person.findUnique({ where: { email, revokedAt: null } }))?.name,
    }),
  }),
});

builder.queryFields((t) => ({
  viewer: t.prismaField({
    description: 'Who is asking, or null when nobody is signed in.',
    type: PersonType,
    nullable: true,
    authScopes: { public: true },
    resolve: (query, _root, _args, { viewer, rows }) =>
      viewer && rows.person.findUnique({ ...query, where: { id: viewer.id } }),
  }),
  commandLine: t.string({
    description:
      "What runs the command line on this server's machine, in the folder where Watchbill is installed.",
    authScopes: { public: true },
    resolve: watchbillCommandInItsFolder,
  }),
  invitation: t.field({
    description: 'What a one-time link is for, or null when it has been used or has expired.',
    type: InvitationType,
    nullable: true,
    authScopes: { public: true },
    args: { token: t.arg.string({ required: true }) },
    resolve: (_root, { token }, { services }) => services.access.findInvitation(token),
  }),
}));

builder.mutationFields((t) => ({
  signIn: t.field({
    description: 'Sets a session cookie. Wrong passwords are rate-limited.',
    type: PersonType,
    authScopes: { public: true },
    args: { email: t.arg.string({ required: true }), password: t.arg.string({ required: true }) },
    resolve: (_root, args, context) =>
      withCookie(context, (trail) => context.services.access.signIn(trail, args)),
  }),
  acceptInvitation: t.field({
    description: 'Uses up a one-time link to set a password, and signs in.',
    type: PersonType,
    authScopes: { public: true },
    args: {
      token: t.arg.string({ required: true }),
      name: t.arg.string({ required: true }),
      email: t.arg.string({ description: 'Only the first admin chooses one.' }),
      password: t.arg.string({ required: true }),
    },
    resolve: (_root, { token, ...details }, context) =>
      withCookie(context, (trail) => context.services.access.acceptInvitation(trail, token, details)),
  }),
  signOut: t.boolean({
    description: "Ends this browser's session. False when the request had none.",
    authScopes: { may: 'enter' },
    async resolve(_root, _args, { services, actor, caller, response }) {
      if (!caller.session) return false;
      await services.access.signOut(actor, caller.session);
      response?.setHeader('set-cookie', sessionCookie(caller, null));
      return true;
    },
  }),
  changePassword: t.field({
    description: 'Changes your own password, and signs your other browsers out.',
    type: PersonType,
    authScopes: { may: 'enter' },
    args: {
      currentPassword: t.arg.string({ required: true }),
      newPassword: t.arg.string({ required: true }),
    },
    resolve: (_root, args, { services, actor, caller: { address, session } }) =>
      services.access.changePassword(actor, { ...args, address, session }),
  }),
}));
