import type { ModelCheck } from '../../../agents/model/check-model.ts';
import { SHARED } from '../../../agents/model/model-keys.ts';
import { builder, FailureType } from '../../builder.ts';
import { ETAG, EXPECTED_ETAG } from '../etag.ts';

const ModelKeyType = builder.prismaObject('ModelKey', {
  description: 'How to reach a model at an OpenAI-compatible provider. The API key itself cannot be read.',
  fields: (t) => ({
    id: t.exposeID('id'),
    etag: t.exposeString('etag', ETAG),
    name: t.exposeString('name'),
    baseUrl: t.exposeString('baseUrl'),
    model: t.exposeString('model'),
    contextSize: t.exposeInt('contextSize', {
      nullable: true,
      description: 'How many tokens the model can read. History is fitted to it.',
    }),
    shared: t.boolean({ resolve: (key) => key.owner === SHARED }),
    isDefault: t.exposeBoolean('isDefault', {
      description: 'Whether it is the one in use among your own keys, or among the shared ones.',
    }),
    hasApiKey: t.boolean({ resolve: (key) => key.sealedApiKey !== null }),
  }),
});

const ModelCheckType = builder.objectRef<ModelCheck>('ModelCheck').implement({
  description: 'The result of a connection test.',
  fields: (t) => ({
    connected: t.exposeBoolean('connected', {
      description: 'The provider took the key and the model replied.',
    }),
    callsTools: t.exposeBoolean('callsTools', { description: 'The model called the test tool correctly.' }),
    error: t.expose('error', { type: FailureType, nullable: true }),
  }),
});

const ModelKeyInput = builder.inputType('ModelKeyInput', {
  description: 'When a key is replaced, optional fields that are left out stay as they are.',
  fields: (t) => ({
    name: t.string({ required: true }),
    baseUrl: t.string({ description: "OpenAI's by default." }),
    apiKey: t.string({ description: 'Empty text removes it.' }),
    model: t.string({ required: true }),
    contextSize: t.int({ description: 'In tokens. Zero removes it.' }),
    shared: t.boolean({ description: 'Only an admin can share a key.' }),
    isDefault: t.boolean({ description: 'The first personal key and the first shared key become defaults.' }),
  }),
});

builder.queryField('modelKeys', (t) =>
  t.field({
    type: [ModelKeyType],
    description: 'Your own model keys and the shared ones.',
    authScopes: { may: 'enter' },
    resolve: (_root, _args, { actor, services }) => services.agents.modelKeys.list(actor.id),
  }),
);

builder.mutationFields((t) => ({
  saveModelKey: t.field({
    type: ModelKeyType,
    description: 'Adds a personal or shared model key, or replaces the one with that name.',
    authScopes: { may: 'act' },
    args: {
      input: t.arg({ type: ModelKeyInput, required: true }),
      expectedEtag: t.arg.string(EXPECTED_ETAG),
    },
    resolve: (_root, { input, ...precondition }, { actor, services }) =>
      services.agents.modelKeys.save(actor, input, precondition),
  }),
  deleteModelKey: t.id({
    description:
      'Deletes one of your keys or, as an admin, a shared key that no agent names. Returns its id.',
    authScopes: { may: 'act' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (_root, { id }, { actor, services }) =>
      services.agents.modelKeys.remove(actor, id).then(() => id),
  }),
  testModelKey: t.field({
    type: ModelCheckType,
    description:
      'Makes one long request with the key, to see that it works, that the model reads all of it and that it can call tools.',
    authScopes: { may: 'act' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (_root, { id }, { actor, services }) => services.agents.modelKeys.check(actor, id),
  }),
}));
