import { type Kind, oneByOne } from '../kind.ts';
import { type ScriptInput, scriptInputSchema } from '../../library/scripts.ts';
import { filedWith } from '../../access/visible-rows.ts';
import { foldersWith } from '../../access/policy.ts';

export const script: Kind<ScriptInput> = {
  name: 'script',
  path: 'scripts/{id}',
  schema: scriptInputSchema,
  blank: {},
  idOf: ({ id }) => id,
  summaryOf: ({ language, description }) => [language, description].filter(Boolean).join(': '),

  textOf({ language, description, folder, source }) {
    const settings = Object.entries({ language, description, folder }).filter(([, value]) => value);
    return `${settings.map(([field, value]) => `${field}: ${value}\n`).join('')}\n${source}`;
  },

  // A script's own file has no place for these, so one that is left out stays.
  complete: (given, stored) => ({
    ...given,
    language: given.language ?? stored?.language ?? 'bash',
    description: given.description ?? stored?.description,
    folder: given.folder === undefined ? stored?.folder : given.folder,
  }),

  ids: async ({ store, actor }) =>
    (await store.prisma.script.findMany({ where: filedWith(actor, 'VIEW'), select: { id: true } })).map(
      ({ id }) => id,
    ),

  async read({ store, actor }, ids) {
    const rows = await store.query<ScriptInput & { etag: string; birth: string }>(
      `SELECT script.id, script.language, description, folder, source, version_id AS etag,
         (SELECT id FROM script_version WHERE script_id = script.id AND version = 1) AS birth
       FROM script JOIN script_version ON script_version.id = version_id
       WHERE script.id = ANY($1::text[]) AND ($2::text[] IS NULL OR folder = ANY($2))`,
      [ids, foldersWith(actor, 'VIEW')],
    );
    return rows.map(({ etag, birth, ...value }) => ({
      id: value.id,
      etag,
      birth,
      folder: value.folder,
      value,
    }));
  },

  save: oneByOne(({ library, store, actor }, { value }) => library.saveScript(store, actor, value)),
  remove: ({ library, store, actor }, { id }) => library.deleteScript(store, actor, id),
};
