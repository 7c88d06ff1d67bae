import { z } from 'zod';
import { type Kind, oneByOne } from '../kind.ts';
import { secretField, standInFor } from '../secret-fields.ts';
import { isLost } from '../../vault/keyring.ts';
import { channelSchema, storedSettingsOf } from '../../automations/notices/channels.ts';
import { demand } from '../../access/policy.ts';

const schema = z.strictObject({ ...channelSchema.shape, url: secretField, secret: secretField });

export const channel: Kind<z.output<typeof schema>> = {
  name: 'channel',
  path: 'channels/{id}',
  schema,
  seenWith: 'observe',
  blank: { id: null, kind: null, isDefault: true, url: undefined, secret: undefined, recipients: [] },
  secretFields: ['url', 'secret'],
  idOf: ({ id }) => id,
  summaryOf: ({ kind, isDefault }) => `${kind.toLowerCase()}${isDefault ? ', default' : ''}`,

  async read({ store, keyring }, ids) {
    return (await store.prisma.channel.findMany({ where: { id: { in: ids } } })).map((row) => {
      const { id, etag, uid: birth, kind, isDefault, recipients } = row;
      const { url, sealedSecret } = isLost(row.sealedSettings) ? {} : storedSettingsOf({ keyring }, row);
      const secrets = { url, secret: sealedSecret ? keyring.open(sealedSecret) : undefined };
      const named = (field: keyof typeof secrets) => secrets[field] && standInFor('channel', id, field);
      return {
        id,
        etag,
        birth,
        secrets,
        value: {
          id,
          kind,
          isDefault,
          recipients: recipients.filter(Boolean),
          url: named('url'),
          secret: named('secret'),
        },
      };
    });
  },

  save: oneByOne(async ({ automations, store, actor }, { value, secrets }) => {
    demand(actor, 'administer');
    return automations.channels.save(actor, { ...value, url: secrets.url, secret: secrets.secret }, store);
  }),

  async remove({ automations, store, actor }, { id }) {
    demand(actor, 'administer');
    return automations.channels.delete(actor, id, store);
  },
};
