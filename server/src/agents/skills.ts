import { demandOn } from '../access/visible-rows.ts';
import { lockLibrary } from '../access/rights.ts';
import { demandEdit, demandUnused, granteeIdOf, takeOverAutomations } from '../access/reach.ts';
import { ensureFolder } from '../access/folders.ts';
import { folderSchema } from '../access/folder-path.ts';
import { changesIn } from '../access/deeds.ts';
import { audit } from '../access/audit.ts';
import type { Actor } from '../access/actor.ts';
import { z } from 'zod';
import type { Store } from '../platform/database.ts';
import { notFound } from '../platform/errors.ts';
import { type Precondition, refuseIfChanged } from '../platform/etag.ts';
import type { Skill } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Platform } from '../platform/platform.ts';
import { idField, lineField, namesField, proseField } from './fields.ts';

export const skillInput = z.object({
  id: idField,
  name: lineField.nullish(),
  instructions: proseField,
  emits: namesField.nullish(),
  folder: folderSchema.nullish(),
});

type SkillInput = z.input<typeof skillInput>;

export interface Skills {
  /** Throws `not_found`. */
  get(store: Store, id: string): Promise<Skill>;
  /** In the order asked for. Throws `not_found` for the first that is missing. */
  getMany(store: Store, ids: string[]): Promise<Skill[]>;
  /** Creates or replaces it. Only a folder that is left out stays as it is. */
  save(tx: Store, actor: Actor, input: SkillInput, precondition?: Precondition): Promise<Skill>;
  remove(tx: Store, actor: Actor, id: string): Promise<void>;
}

export function createSkills({ feed }: Platform): Skills {
  async function get({ prisma }: Store, id: string): Promise<Skill> {
    const skill = await prisma.skill.findUnique({ where: { id } });
    if (!skill) throw notFound('skill', id);
    return skill;
  }

  return {
    get,
    async getMany({ prisma }, ids) {
      const found = ids.length > 0 ? await prisma.skill.findMany({ where: { id: { in: ids } } }) : [];
      return ids.map((id) => {
        const skill = found.find((candidate) => candidate.id === id);
        if (!skill) throw notFound('skill', id);
        return skill;
      });
    },
    async save(tx, actor, input, precondition) {
      const { id, name, instructions, emits, folder } = parseOrRefuse(skillInput, input);
      await lockLibrary(tx);
      await demandEdit(tx, actor, { kind: 'skill', id }, folder);
      const old = await tx.prisma.skill.findUnique({ where: { id } });
      refuseIfChanged(`skill "${id}"`, old?.etag, precondition);
      const fields = {
        name: name ?? id,
        instructions,
        emits: emits ?? [],
        folder: folder === undefined ? undefined : await ensureFolder(feed, tx, folder),
        granteeId: granteeIdOf(actor),
      };
      feed.publish(tx, 'agents', id);
      const saved = await tx.prisma.skill.upsert({
        where: { id },
        create: { id, ...fields },
        update: fields,
      });
      const work = changesIn(old, saved, ['emits'], ['instructions']);
      if (work.length > 0) await takeOverAutomations(feed, tx, actor, { kind: 'skill', id });
      const detail = [...changesIn(old, saved, ['folder']), ...work];
      await audit(tx, actor, { verb: old ? 'changed' : 'created', kind: 'skill', target: saved, detail });
      return saved;
    },
    async remove(tx, actor, id) {
      await lockLibrary(tx);
      await demandOn(tx, actor, 'EDIT', { kind: 'skill', id });
      await audit(tx, actor, { verb: 'deleted', kind: 'skill', target: await get(tx, id) });
      await demandUnused(tx, actor, { kind: 'skill', id });
      await tx.prisma.skill.deleteMany({ where: { id } });
      feed.publish(tx, 'agents', id);
    },
  };
}
