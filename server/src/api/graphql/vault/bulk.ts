import { NAME_HELP, SELECTION_ARGS } from './entries.ts';
import { builder } from '../../builder.ts';

const ServerChangeInput = builder.inputType('ServerChangeInput', {
  description: 'A field that is left out stays as it is, and null clears it.',
  fields: (t) => ({
    addTags: t.stringList(),
    removeTags: t.stringList(),
    setVars: t.field({ type: 'JSON', description: "An object, which is merged into each server's `vars`." }),
    removeVars: t.stringList(),
    port: t.int(),
    credential: t.string(),
    jumpHost: t.string(),
  }),
});

const HostKeyInput = builder.inputType('HostKeyInput', {
  fields: (t) => ({
    server: t.string({ required: true, description: NAME_HELP }),
    hostKey: t.string({ required: true, description: 'A SHA256:… fingerprint or a public key line.' }),
  }),
});

builder.mutationFields((t) => ({
  changeServers: t.int({
    description: 'Changes many servers, all or none, and says how many are now different.',
    authScopes: { may: 'administer' },
    args: { ...SELECTION_ARGS, change: t.arg({ type: ServerChangeInput, required: true }) },
    resolve: (_root, { change, ...selection }, { services, actor }) =>
      services.vault.changeServers(actor, selection, change),
  }),
  deleteServers: t.int({
    description: 'Deletes many servers, and says how many. If one is in use, all are refused with `in_use`.',
    authScopes: { may: 'administer' },
    args: SELECTION_ARGS,
    resolve: (_root, selection, { services, actor }) => services.vault.deleteServers(actor, selection),
  }),
  trustHostKeys: t.int({
    description: '`trustHostKey` for many servers, all or none.',
    authScopes: { may: 'administer' },
    args: { keys: t.arg({ type: [HostKeyInput], required: true }) },
    resolve: (_root, { keys }, { services, actor }) => services.vault.trustHostKeys(actor, keys),
  }),
}));
