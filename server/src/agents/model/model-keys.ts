import { demand, may } from '../../access/policy.ts';
import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import type { Actor } from '../../access/actor.ts';
import type { Store } from '../../platform/database.ts';
import { AppError, notFound } from '../../platform/errors.ts';
import { type Precondition, refuseIfChanged } from '../../platform/etag.ts';
import type { ModelKey } from '../../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../../platform/parse.ts';
import type { Platform } from '../../platform/platform.ts';
import { takeTurns } from '../../platform/take-turns.ts';
import { refuseIfUsed } from '../../platform/usage.ts';
import type { Keyring } from '../../vault/keyring.ts';
import { endpointField, lineField, sameOrigin, sealEdit, tokenField } from '../fields.ts';
import type { OutgoingHttp } from '../outgoing/http.ts';
import { checkModel, type ModelCheck } from './check-model.ts';
import { contextSizeOf } from './context-size.ts';
import { connectModel, type Model } from './model.ts';
import { withoutCompletionsPath } from './provider-address.ts';
import { changesIn } from '../../access/deeds.ts';
import { audit } from '../../access/audit.ts';

/** The owner of the keys that an admin shared. */
export const SHARED = 'shared';
const OPENAI_URL = 'https://api.openai.com/v1';

const modelKeyInput = z.object({
  name: lineField,
  model: lineField,
  baseUrl: endpointField.transform(withoutCompletionsPath).nullish(),
  contextSize: z
    .int()
    .max(100_000_000)
    .refine((tokens) => tokens === 0 || tokens >= 1024, 'Give it in tokens, such as 16384.')
    .nullish(),
  apiKey: tokenField.nullish(),
  shared: z.boolean().nullish(),
  isDefault: z.boolean().nullish(),
});

type ModelKeyInput = z.input<typeof modelKeyInput>;

export interface ModelKeys {
  /** The person's own keys and the shared ones. */
  list(personId: string): Promise<ModelKey[]>;
  /** Replaces the same owner's key of the same name. An owner's first key becomes their default. */
  save(actor: Actor, input: ModelKeyInput, precondition?: Precondition): Promise<ModelKey>;
  remove(actor: Actor, id: string): Promise<void>;
  check(actor: Actor, id: string): Promise<ModelCheck>;
  hasOwn(personId: string): Promise<boolean>;
  /**
   * The shared key that is named, else the person's own, else the default shared one. It picks exactly one, so a
   * failing key never falls back to another. Throws `no_model_key`.
   */
  resolve(personId: string, wanted?: { modelKey?: string | null; model?: string | null }): Promise<Model>;
}

export function createModelKeys({
  db,
  feed,
  keyring,
  http,
}: Platform & { keyring: Keyring; http: OutgoingHttp }): ModelKeys {
  function connect(key: ModelKey, model?: string | null): Model {
    return connectModel({
      keyName: key.name,
      shared: key.owner === SHARED,
      baseUrl: key.baseUrl,
      model: model ?? key.model,
      contextSize: contextSizeOf(key),
      apiKey: key.sealedApiKey && keyring.open(key.sealedApiKey),
      fetch: http.fetcher({ trusted: key.savedByAdmin, carriesSecrets: true, keepsMethod: true }),
    });
  }

  async function managedBy(actor: Actor, id: string): Promise<ModelKey> {
    const key = await db.prisma.modelKey.findFirst({ where: { id, owner: { in: [actor.id, SHARED] } } });
    if (!key) throw notFound('model key', id);
    if (key.owner === SHARED) demand(actor, 'administer');
    return key;
  }

  /** Changes to one owner's keys take turns, so that the owner never has two defaults. */
  function changeKeysOf<T>(owner: string, change: (tx: Store) => Promise<T>): Promise<T> {
    return db.transaction(async (tx) => {
      await takeTurns(tx, `model keys ${owner}`);
      feed.publish(tx, 'agents', 'model keys');
      return change(tx);
    });
  }

  const defaultOf = (owner: string): Promise<ModelKey | null> =>
    db.prisma.modelKey.findFirst({ where: { owner, isDefault: true } });

  return {
    list: (personId) =>
      db.prisma.modelKey.findMany({ where: { owner: { in: [personId, SHARED] } }, orderBy: { name: 'asc' } }),

    async save(actor, input, precondition) {
      const { name, model, apiKey, shared, ...wanted } = parseOrRefuse(modelKeyInput, input);
      if (shared) demand(actor, 'administer');
      const owner = shared ? SHARED : actor.id;
      return changeKeysOf(owner, async (tx) => {
        const { prisma } = tx;
        const keys = await prisma.modelKey.findMany({ where: { owner } });
        const old = keys.find((key) => key.name === name);
        refuseIfChanged(`model key "${name}"`, old?.etag, precondition);
        const baseUrl = wanted.baseUrl ?? old?.baseUrl ?? OPENAI_URL;
        const isDefault = wanted.isDefault ?? old?.isDefault ?? keys.length === 0;
        const sealedApiKey = sealEdit(keyring, {
          what: 'API key',
          typed: apiKey,
          stored: old?.sealedApiKey,
          moved: !sameOrigin(baseUrl, old?.baseUrl ?? baseUrl),
        });
        if (isDefault) await prisma.modelKey.updateMany({ where: { owner }, data: { isDefault: false } });
        const contextSize = (wanted.contextSize ?? old?.contextSize) || null;
        const fields = {
          baseUrl,
          model,
          contextSize,
          sealedApiKey,
          isDefault,
          savedByAdmin: may(actor, 'administer'),
        };
        const { id } = await prisma.modelKey.upsert({
          where: { owner_name: { owner, name } },
          create: { id: uuid(), owner, name, ...fields },
          update: fields,
        });
        await keepPersonalDefault(prisma, owner);
        const detail = [
          ...changesIn(old, fields, ['model', 'isDefault'], ['baseUrl']),
          apiKey && 'a new API key',
        ];
        await audit(tx, actor, {
          verb: old ? 'changed' : 'added',
          kind: kindOfKey(owner),
          target: { id, name },
          detail,
        });
        return prisma.modelKey.findUniqueOrThrow({ where: { id } });
      });
    },

    async remove(actor, id) {
      const { owner, name } = await managedBy(actor, id);
      await changeKeysOf(owner, async (tx) => {
        if (owner === SHARED) await refuseIfUsed(tx, { kind: 'model key', id: name });
        await tx.prisma.modelKey.deleteMany({ where: { id } });
        await keepPersonalDefault(tx.prisma, owner);
        await audit(tx, actor, { verb: 'deleted', kind: kindOfKey(owner), target: { id, name } });
      });
    },

    check: async (actor, id) => checkModel(connect(await managedBy(actor, id))),

    hasOwn: async (personId) => (await defaultOf(personId)) !== null,

    async resolve(personId, { modelKey: name, model } = {}) {
      const key = name
        ? await db.prisma.modelKey.findUnique({ where: { owner_name: { owner: SHARED, name } } })
        : ((await defaultOf(personId)) ?? (await defaultOf(SHARED)));
      if (key) return connect(key, model);
      const missing = name ? `There is no shared model key "${name}".` : 'There is no model key to use.';
      throw new AppError('no_model_key', `${missing} Add one in Settings → Model keys.`, { final: true });
    },
  };
}

/** A person with keys always has a default. A shared key becomes everyone's default only by an admin's choice. */
async function keepPersonalDefault(prisma: Store['prisma'], owner: string): Promise<void> {
  if (owner === SHARED) return;
  const best = await prisma.modelKey.findFirst({
    where: { owner },
    orderBy: [{ isDefault: 'desc' }, { createdAt: 'asc' }],
  });
  if (best && !best.isDefault)
    await prisma.modelKey.update({ where: { id: best.id }, data: { isDefault: true } });
}

function kindOfKey(owner: string): string {
  return `${owner === SHARED ? 'shared' : 'personal'} model key`;
}
