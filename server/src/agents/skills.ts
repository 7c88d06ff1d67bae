import { z } from 'zod';
import type { Store } from '../platform/database.ts';
import { notFound } from '../platform/errors.ts';
import { type Precondition, refuseIfChanged } from '../platform/etag.ts';
import type { Skill } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Platform } from '../platform/platform.ts';
import { takeTurns } from '../platform/take-turns.ts';
import { refuseIfUsed } from '../platform/usage.ts';
import { idField, lineField, namesField, proseField } from './fields.ts';

const skillInput = z.object({
  id: idField,
  name: lineField.nullish(),
  instructions: proseField,
  emits: namesField.nullish(),
});

type SkillInput = z.input<typeof skillInput>;

export interface Skills {
  /** Throws `not_found`. */
  get(store: Store, id: string): Promise<Skill>;
  /** In the order asked for. Throws `not_found` for the first that is missing. */
  getMany(store: Store, ids: string[]): Promise<Skill[]>;
  /** Creates or replaces it. */
  save(tx: Store, input: SkillInput, precondition?: Precondition): Promise<Skill>;
  remove(tx: Store, id: string): Promise<void>;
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
    async save(tx, input, precondition) {
      const { id, name, instructions, emits } = parseOrRefuse(skillInput, input);
      await takeTurns(tx, 'agents');
      const old = await tx.prisma.skill.findUnique({ where: { id } });
      refuseIfChanged(`skill "${id}"`, old?.etag, precondition);
      const fields = { name: name ?? id, instructions, emits: emits ?? [] };
      feed.publish(tx, 'agents', id);
      return tx.prisma.skill.upsert({ where: { id }, create: { id, ...fields }, update: fields });
    },
    async remove(tx, id) {
      await takeTurns(tx, 'agents');
      await get(tx, id);
      await refuseIfUsed(tx, { kind: 'skill', id });
      await tx.prisma.skill.deleteMany({ where: { id } });
      feed.publish(tx, 'agents', id);
    },
  };
}
