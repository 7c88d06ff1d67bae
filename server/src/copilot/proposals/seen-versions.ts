// A model sends a whole new text, which it wrote from the version that it last read. So that version, and not the one
// that is current by the time of the proposal, is what an edit must be checked against.
import type { Store } from '../../platform/database.ts';
import type { Thread } from '../../platform/generated/prisma/client.ts';
import type { TurnScope } from '../tools/copilot-tool.ts';

/** Whose memory it is. An MCP client has no thread that lasts from one call to the next, so its token stands in. */
export interface Reader {
  reader: string;
  threadId: string | null;
}

interface Subject {
  kind: string;
  id: string;
}

export function readerOfThread({
  id,
  ownerId,
  mcpTokenName,
}: Pick<Thread, 'id' | 'ownerId' | 'mcpTokenName'>): Reader {
  return mcpTokenName === null
    ? { reader: id, threadId: id }
    : { reader: `${ownerId}/${mcpTokenName}`, threadId: null };
}

export function readerOfTurn({ thread, actor, link }: TurnScope): Reader {
  const mcpTokenName = link ? (actor.token?.name ?? '') : null;
  return readerOfThread({ id: thread.id, ownerId: actor.id, mcpTokenName });
}

export async function noteSeen(
  { prisma }: Store,
  { reader, threadId }: Reader,
  { kind, id }: Subject,
  versionId: string,
): Promise<void> {
  const key = { reader, kind, subjectId: id };
  await prisma.seenVersion.upsert({
    where: { reader_kind_subjectId: key },
    create: { ...key, threadId, versionId },
    update: { versionId },
  });
}

export async function lastSeen(
  { prisma }: Store,
  { reader }: Reader,
  { kind, id }: Subject,
): Promise<string | undefined> {
  return (await prisma.seenVersion.findFirst({ where: { reader, kind, subjectId: id } }))?.versionId;
}
