import { builder, FailureType } from '../../builder.ts';
import type { ServerTest, UntrustedHostKey } from '../../../ssh/test-server.ts';
import { NAME_HELP, SELECTION_ARGS } from './entries.ts';
import type { Finding } from '../../../ssh/probes/probing.ts';

const UntrustedHostKeyType = builder.objectRef<UntrustedHostKey>('UntrustedHostKey').implement({
  description: 'A host key that is not the pinned one. Check it, then pass `publicKey` to `trustHostKey`.',
  fields: (t) => ({
    server: t.exposeString('server', { description: 'The tested server or one of its jump hosts.' }),
    type: t.exposeString('type'),
    fingerprint: t.exposeString('fingerprint'),
    publicKey: t.exposeString('publicKey'),
    pinnedFingerprint: t.exposeString('pinnedFingerprint', {
      nullable: true,
      description: 'Set when the key has changed.',
    }),
  }),
});

const ServerTestType = builder.objectRef<ServerTest>('ServerTest').implement({
  description: 'What came of connecting to a server, signing in and running a script.',
  fields: (t) => ({
    server: t.exposeString('server', { description: '`vault/name`.' }),
    ok: t.exposeBoolean('ok'),
    error: t.expose('error', { type: FailureType, nullable: true }),
    fingerprint: t.exposeString('fingerprint', {
      nullable: true,
      description: "The tested server's host key.",
    }),
    untrustedKey: t.expose('untrustedKey', { type: UntrustedHostKeyType, nullable: true }),
    system: t.exposeString('system', { nullable: true, description: 'What `uname -sr` printed.' }),
  }),
});

const FindingType = builder.objectRef<Finding>('ServerFinding').implement({
  description: 'What one server answered to a probe, or why it did not.',
  fields: (t) => ({
    server: t.exposeString('server', { description: '`vault/name`.' }),
    result: t.expose('result', { type: 'JSON', nullable: true }),
    error: t.expose('error', { type: FailureType, nullable: true }),
  }),
});

builder.mutationFields((t) => ({
  testServer: t.field({
    description: 'Reads the host key and, only if it is the pinned one, signs in and gathers facts.',
    type: ServerTestType,
    authScopes: { may: 'connect' },
    args: {
      name: t.arg.string({ required: true, description: NAME_HELP }),
      credential: t.arg.string({ description: "In place of the server's own." }),
    },
    resolve: (_root, { name, credential }, { services, actor }) =>
      services.ssh.test(actor, name, credential ?? undefined),
  }),
  testServers: t.field({
    description: '`testServer` for many, in order of name. It reaches all of them whatever fails.',
    type: [ServerTestType],
    authScopes: { may: 'connect' },
    args: SELECTION_ARGS,
    resolve: (_root, selection, { services, actor }) => services.ssh.testMany(actor, selection),
  }),
  gatherFacts: t.field({
    description:
      "Runs a fixed read-only probe on each server, and stores what it finds as the server's `facts`.",
    type: [FindingType],
    authScopes: { may: 'connect' },
    args: SELECTION_ARGS,
    resolve: (_root, selection, { services, actor }) => services.ssh.gatherFacts(actor, selection),
  }),
}));
