import { z } from 'zod';
import { type Kind, oneByOne } from '../kind.ts';
import { filedWith } from '../../access/visible-rows.ts';
import { agentInput } from '../../agents/agent-store.ts';

export const agent: Kind<z.output<typeof agentInput>> = {
  name: 'agent',
  path: 'agents/{id}',
  schema: agentInput.strict(),
  blank: {
    id: null,
    name: null,
    folder: null,
    modelKey: null,
    model: null,
    tools: [],
    skills: [],
    scripts: [],
    servers: [],
    systemPrompt: '',
  },
  idOf: ({ id }) => id,
  summaryOf: ({ name }) => name ?? '',
  needsOf: ({ modelKey }) => (modelKey ? [{ kind: 'model key', name: modelKey }] : []),

  complete: (given, stored) => ({
    ...given,
    name: given.name ?? given.id,
    folder: given.folder || null,
    // They are stored with their vaults.
    servers: given.servers?.map((name) => stored?.servers?.find((full) => full.endsWith(`/${name}`)) ?? name),
  }),

  async read({ store, actor }, ids) {
    const rows = await store.prisma.agent.findMany({
      where: { id: { in: ids }, ...filedWith(actor, 'VIEW') },
    });
    return rows.map((value) => ({ id: value.id, etag: value.etag, folder: value.folder, value }));
  },

  save: oneByOne(({ agents, store, actor }, { value }) => agents.save(store, actor, value)),
  remove: ({ agents, store, actor }, { id }) => agents.remove(store, actor, id),
};
