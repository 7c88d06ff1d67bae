import { z } from 'zod';
import { type Kind, oneByOne } from '../kind.ts';
import { deleteGroup, groupInputSchema, saveGroup } from '../../access/groups.ts';

export const group: Kind<z.output<typeof groupInputSchema>> = {
  name: 'group',
  path: 'groups/{name}',
  schema: groupInputSchema,
  seenWith: 'administer',
  blank: { name: null, members: [] },
  // A group's name is the same in any letter case.
  idOf: ({ name }) => name.toLowerCase(),
  summaryOf: ({ members }) => members?.join(', ') ?? '',

  complete: (given, stored) => ({
    name: stored?.name ?? given.name,
    members: [...new Set(given.members?.map((email) => email.toLowerCase()))].sort(),
  }),

  /** Those whom the sign-in provider put there are the provider's to keep. */
  async read({ store }) {
    const groups = await store.query<{ name: string; etag: string; members: string[] }>(
      `SELECT name, etag, ARRAY(SELECT email FROM membership JOIN person ON person.id = person_id
         WHERE group_name = person_group.name AND NOT from_provider) AS members FROM person_group`,
    );
    return groups.map(({ name, etag, members }) => ({
      id: name.toLowerCase(),
      etag,
      value: { name, members: members.sort() },
    }));
  },

  save: oneByOne(({ feed, store, actor }, { value }) => saveGroup(feed, store, actor, value)),
  remove: ({ feed, store, actor }, { value }) => deleteGroup(feed, store, actor, value.name),
};
