import { changesIn } from '../access/deeds.ts';
import { audit } from '../access/audit.ts';
import { demandOn } from '../access/visible-rows.ts';
import { demandEdit, demandUnused } from '../access/reach.ts';
import { folderSchema } from '../access/folder-path.ts';
import { ensureFolder } from '../access/folders.ts';
import { lockLibrary } from '../access/rights.ts';
import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import type { Actor } from '../access/actor.ts';
import type { Store } from '../platform/database.ts';
import { notFound } from '../platform/errors.ts';
import type { Script } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Platform } from '../platform/platform.ts';
import { LANGUAGES } from '../ssh/languages.ts';
import { libraryIdSchema, MAX_DOCUMENT_BYTES } from './document.ts';
import { refuseIfStale, type VersionPrecondition } from './writing.ts';

const textSchema = z
  .string()
  .refine((text) => !text.includes('\0'), 'This holds NUL bytes. Save it as UTF-8.');

export const scriptInputSchema = z.object({
  id: libraryIdSchema,
  language: z.string().trim().toLowerCase().pipe(z.enum(LANGUAGES)).nullish(),
  source: textSchema
    .refine((source) => source.trim() !== '', 'A script cannot be empty.')
    .refine((source) => Buffer.byteLength(source) <= MAX_DOCUMENT_BYTES, 'A script may be at most 1 MB.'),
  description: textSchema.max(2000).nullish(),
  folder: folderSchema.nullish(),
});

/** A language, description or folder that is left out stays as it is. */
export type ScriptInput = z.input<typeof scriptInputSchema>;

export interface Scripts {
  saveScript(
    tx: Store,
    actor: Actor,
    input: ScriptInput,
    precondition?: VersionPrecondition,
  ): Promise<Script>;
  /** Saves an old version again, as the newest. */
  restoreScript(
    tx: Store,
    actor: Actor,
    id: string,
    version: number,
    precondition?: VersionPrecondition,
  ): Promise<Script>;
  deleteScript(tx: Store, actor: Actor, id: string): Promise<void>;
}

export function createScripts({ feed, clock }: Pick<Platform, 'feed' | 'clock'>): Scripts {
  const saveScript: Scripts['saveScript'] = async (tx, actor, input, precondition) => {
    const { id, source, ...given } = parseOrRefuse(scriptInputSchema, input);
    await lockLibrary(tx);
    await demandEdit(tx, actor, { kind: 'script', id }, given.folder);
    const old = await tx.prisma.script.findUnique({ where: { id } });
    refuseIfStale('script', id, old, precondition);
    const head = {
      version: (old?.version ?? 0) + 1,
      versionId: uuid(),
      language: given.language ?? old?.language ?? 'bash',
      description: (given.description ?? old?.description) || null,
      folder: given.folder === undefined ? undefined : await ensureFolder(feed, tx, given.folder),
      updatedAt: clock.now(),
    };
    const { version, versionId, language, updatedAt: createdAt } = head;
    const script = await tx.prisma.script.upsert({ where: { id }, create: { id, ...head }, update: head });
    await tx.prisma.scriptVersion.create({
      data: { id: versionId, scriptId: id, version, language, source, authorId: actor.id, createdAt },
    });
    const detail = [`version ${version}`, ...(old ? changesIn(old, script, ['language', 'folder']) : [])];
    await audit(tx, actor, { verb: old ? 'saved' : 'created', kind: 'script', target: id, detail });
    feed.publish(tx, 'scripts', id);
    return script;
  };

  return {
    saveScript,
    async restoreScript(tx, actor, id, version, precondition) {
      await demandOn(tx, actor, 'EDIT', { kind: 'script', id });
      const old = await tx.prisma.scriptVersion.findFirst({ where: { scriptId: id, version } });
      if (!old) throw notFound(`version ${version} of the script`, id);
      return saveScript(tx, actor, { id, language: old.language, source: old.source }, precondition);
    },
    async deleteScript(tx, actor, id) {
      await lockLibrary(tx);
      await demandOn(tx, actor, 'EDIT', { kind: 'script', id });
      await demandUnused(tx, actor, { kind: 'script', id });
      const { count } = await tx.prisma.script.deleteMany({ where: { id } });
      if (count === 0) throw notFound('script', id);
      await audit(tx, actor, { verb: 'deleted', kind: 'script', target: id });
      feed.publish(tx, 'scripts', id);
    },
  };
}
