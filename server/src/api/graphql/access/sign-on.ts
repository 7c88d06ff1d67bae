import { AppError } from '../../../platform/errors.ts';
import { etagOfSetting } from '../../../platform/settings.ts';
import type { Mapping, SignOnSettings } from '../../../sign-on/settings.ts';
import type { SignInMethods } from '../../../sign-on/sign-on.ts';
import { builder } from '../../builder.ts';
import { CALLBACK_PATH, START_PATH } from '../../routes/sign-on.ts';
import { EXPECTED_ETAG, SETTING_ETAG } from '../etag.ts';
import { RoleEnum } from './person.ts';

const SignInMethodsType = builder.objectRef<SignInMethods>('SignInMethods').implement({
  description: 'How people can sign in.',
  fields: (t) => ({
    passwords: t.exposeBoolean('passwords'),
    providerName: t.exposeString('providerName', {
      nullable: true,
      description: 'Null without single sign-on.',
    }),
    startUrl: t.string({
      description:
        'Where a browser goes to sign in through the provider. `?next=` takes a path to come back to.',
      resolve: (_methods, _args, { services }) => (services.config.publicUrl ?? '') + START_PATH,
    }),
    redirectUri: t.string({
      description:
        'To register with the provider. Like `startUrl`, it is only a path without WATCHBILL_PUBLIC_URL.',
      resolve: (_methods, _args, { services }) => (services.config.publicUrl ?? '') + CALLBACK_PATH,
    }),
  }),
});

const MappingType = builder.objectRef<Mapping>('SignOnMapping').implement({
  description: 'What one group at the provider gives its members.',
  fields: (t) => ({
    providerGroup: t.exposeString('providerGroup'),
    role: t.expose('role', { type: RoleEnum }),
    group: t.exposeString('group', { nullable: true }),
  }),
});

const SignOnType = builder.objectRef<SignOnSettings>('SignOn').implement({
  description: 'The OpenID Connect provider that people sign in through.',
  fields: (t) => ({
    etag: t.string({ ...SETTING_ETAG, resolve: etagOfSetting }),
    name: t.exposeString('name'),
    issuer: t.exposeString('issuer'),
    clientId: t.exposeString('clientId'),
    hasClientSecret: t.boolean({ resolve: (settings) => settings.sealedClientSecret !== null }),
    scopes: t.exposeString('scopes', { nullable: true }),
    groupsClaim: t.exposeString('groupsClaim'),
    graceHours: t.exposeInt('graceHours'),
    mappings: t.expose('mappings', { type: [MappingType] }),
  }),
});

const MappingInput = builder.inputType('SignOnMappingInput', {
  description: 'A person gets the highest role, and all the groups, of the mappings that name them.',
  fields: (t) => ({
    providerGroup: t.string({
      required: true,
      description: 'A value of the groups claim, letter for letter.',
    }),
    role: t.field({ type: RoleEnum, description: 'MEMBER by default.' }),
    group: t.string({ description: 'A group here, which is made if there is none of that name.' }),
  }),
});

const SignOnInput = builder.inputType('SignOnInput', {
  description: 'An OpenID Connect provider, and whom it lets in.',
  fields: (t) => ({
    name: t.string({ required: true, description: 'For the button: "Sign in with …".' }),
    issuer: t.string({ required: true }),
    clientId: t.string({ required: true }),
    clientSecret: t.string({ description: 'Leave it out to keep the stored one.' }),
    scopes: t.string({
      description:
        'By default `openid email profile`, and `offline_access` and `groups` if the provider lists them.',
    }),
    groupsClaim: t.string({ description: '`groups` by default. Dots lead into a nested claim.' }),
    graceHours: t.int({
      description: 'How long access lasts while the provider cannot confirm it; 24 by default.',
    }),
    mappings: t.field({ type: [MappingInput], required: true }),
  }),
});

builder.queryFields((t) => ({
  signInMethods: t.field({
    description: 'What the sign-in page offers.',
    type: SignInMethodsType,
    authScopes: { public: true },
    resolve: (_root, _args, { services }) => services.signOn.methods(),
  }),
  signOn: t.field({
    description: 'Null when single sign-on is not set up.',
    type: SignOnType,
    nullable: true,
    authScopes: { may: 'administer' },
    resolve: (_root, _args, { services, actor }) => services.signOn.settings(actor),
  }),
}));

builder.mutationFields((t) => ({
  saveSignOn: t.field({
    description: 'Sets up single sign-on. A new issuer must answer, and new mappings hold at once.',
    type: SignOnType,
    authScopes: { may: 'administer' },
    args: { input: t.arg({ type: SignOnInput, required: true }), expectedEtag: t.arg.string(EXPECTED_ETAG) },
    resolve(_root, { input, ...precondition }, { services, actor, caller }) {
      if (caller.origin?.startsWith('https:') && !services.config.publicUrl) {
        throw new AppError(
          'invalid_setting',
          `Set WATCHBILL_PUBLIC_URL to ${caller.origin} and restart, so that the provider can send people back.`,
        );
      }
      return services.signOn.save(actor, input, precondition);
    },
  }),
  deleteSignOn: t.boolean({
    description: 'Forgets the provider, turns passwords on, and suspends everyone who has no password.',
    authScopes: { may: 'administer' },
    resolve: (_root, _args, { services, actor }) => services.signOn.remove(actor).then(() => true),
  }),
  setPasswordSignIn: t.boolean({
    description:
      'Turns passwords on or off. To turn them off, an admin must have signed in through the provider.',
    authScopes: { may: 'administer' },
    args: { enabled: t.arg.boolean({ required: true }) },
    resolve: (_root, { enabled }, { services, actor }) =>
      services.signOn.setPasswordSignIn(actor, enabled).then(() => enabled),
  }),
}));
