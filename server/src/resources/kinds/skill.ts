import { z } from 'zod';
import { type Kind, oneByOne } from '../kind.ts';
import { skillInput } from '../../agents/skills.ts';
import { filedWith } from '../../access/visible-rows.ts';

export const skill: Kind<z.output<typeof skillInput>> = {
  name: 'skill',
  path: 'skills/{id}',
  schema: skillInput.strict(),
  blank: { id: null, name: null, folder: null, emits: [], instructions: null },
  idOf: ({ id }) => id,
  summaryOf: ({ name }) => name ?? '',
  complete: (given) => ({ ...given, name: given.name ?? given.id, folder: given.folder || null }),

  async read({ store, actor }, ids) {
    const rows = await store.prisma.skill.findMany({
      where: { id: { in: ids }, ...filedWith(actor, 'VIEW') },
    });
    return rows.map((value) => ({ id: value.id, etag: value.etag, folder: value.folder, value }));
  },

  save: oneByOne(({ agents, store, actor }, { value }) => agents.skills.save(store, actor, value)),
  remove: ({ agents, store, actor }, { id }) => agents.skills.remove(store, actor, id),
};
