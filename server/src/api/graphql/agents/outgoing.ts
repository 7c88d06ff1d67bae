import type { EmailSettings } from '../../../agents/outgoing/email.ts';
import { SMTP_SECURITIES } from '../../../agents/outgoing/smtp.ts';
import { etagOfSetting } from '../../../platform/settings.ts';
import { builder } from '../../builder.ts';
import { EXPECTED_ETAG, SETTING_ETAG } from '../etag.ts';

const AllowListType = builder.objectRef<string[]>('AllowList').implement({
  description: 'The loopback, private and link-local hosts that outgoing HTTP may reach.',
  fields: (t) => ({
    etag: t.string({ ...SETTING_ETAG, resolve: etagOfSetting }),
    hosts: t.stringList({ description: 'Those that an admin saved.', resolve: (hosts) => hosts }),
    fromEnvironment: t.stringList({
      description: "Those in this server's WATCHBILL_ALLOW_HOSTS.",
      resolve: (_hosts, _args, { services }) => services.config.allowHosts,
    }),
  }),
});

const SmtpSecurityEnum = builder.enumType('SmtpSecurity', {
  description: 'How the connection to the mail server is encrypted. STARTTLS never falls back to plain text.',
  values: SMTP_SECURITIES,
});

const EmailSettingsType = builder.objectRef<EmailSettings>('EmailSettings').implement({
  description: 'The SMTP server behind `send_email` and email channels.',
  fields: (t) => ({
    etag: t.string({ ...SETTING_ETAG, resolve: etagOfSetting }),
    host: t.exposeString('host'),
    port: t.exposeInt('port'),
    security: t.expose('security', { type: SmtpSecurityEnum }),
    username: t.exposeString('username', { nullable: true }),
    hasPassword: t.boolean({ resolve: (settings) => settings.sealedPassword !== null }),
    from: t.exposeString('from'),
  }),
});

const EmailSettingsInput = builder.inputType('EmailSettingsInput', {
  description: 'An SMTP server.',
  fields: (t) => ({
    host: t.string({ required: true }),
    port: t.int({ description: 'By default 587 for STARTTLS, 465 for TLS and 25 for NONE.' }),
    security: t.field({ type: SmtpSecurityEnum, description: 'By default TLS on port 465, else STARTTLS.' }),
    username: t.string(),
    password: t.string({ description: 'Leave it out to keep the stored one.' }),
    from: t.string({ required: true }),
  }),
});

builder.queryFields((t) => ({
  allowList: t.field({
    type: AllowListType,
    description: 'The private hosts that outgoing HTTP may reach.',
    authScopes: { may: 'administer' },
    resolve: (_root, _args, { services }) => services.agents.allowList.read(),
  }),
  emailSettings: t.field({
    type: EmailSettingsType,
    nullable: true,
    description: 'The mail server, or null when none is set up.',
    authScopes: { may: 'administer' },
    resolve: (_root, _args, { services }) => services.agents.email.settings(),
  }),
}));

builder.mutationFields((t) => ({
  saveAllowList: t.field({
    type: AllowListType,
    description: 'Replaces the allow list.',
    authScopes: { may: 'administer' },
    args: {
      expectedEtag: t.arg.string(EXPECTED_ETAG),
      hosts: t.arg.stringList({
        required: true,
        description: 'Names, `*.domain`, addresses or CIDR ranges. All but ranges may have a `:port`.',
      }),
    },
    resolve: (_root, { hosts, ...precondition }, { services, actor }) =>
      services.agents.allowList.save(actor, hosts, precondition),
  }),
  saveEmailSettings: t.field({
    type: EmailSettingsType,
    description: 'Sets the mail server.',
    authScopes: { may: 'administer' },
    args: {
      input: t.arg({ type: EmailSettingsInput, required: true }),
      expectedEtag: t.arg.string(EXPECTED_ETAG),
    },
    resolve: (_root, { input, ...precondition }, { services, actor }) =>
      services.agents.email.save(actor, input, precondition),
  }),
  deleteEmailSettings: t.boolean({
    description: 'Forgets the mail server and its password.',
    authScopes: { may: 'administer' },
    resolve: (_root, _args, { services, actor }) => services.agents.email.remove(actor).then(() => true),
  }),
  sendTestEmail: t.boolean({
    description: 'Sends a short message through the mail server, or fails with the reason.',
    authScopes: { may: 'administer' },
    args: { to: t.arg.string({ required: true }) },
    resolve: (_root, { to }, { services }) => services.agents.email.sendTest(to).then(() => true),
  }),
}));
