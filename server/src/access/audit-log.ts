import type { Prisma } from '../platform/generated/prisma/client.ts';
import { inAnyOf } from '../platform/search.ts';
import type { Database } from '../platform/database.ts';

export function auditEntriesMatching(search: string | null | undefined): Prisma.AuditEntryWhereInput {
  return {
    OR: inAnyOf(
      [
        'sentence',
        'personName',
        'personEmail',
        'personId',
        'targetName',
        'threadId',
        'tokenName',
        'action',
        'target',
        'address',
        'errorCode',
      ],
      search,
    ),
  };
}

const EXPORT_PAGE_SIZE = 2000;

/** Oldest first, a page of lines at a time. */
export async function* auditLines(
  db: Database,
  { search, since }: { search?: string | null; since?: Date },
): AsyncGenerator<string> {
  for (let after: string | undefined; ;) {
    const where = { ...auditEntriesMatching(search), at: { gte: since }, id: { gt: after } };
    const page = await db.prisma.auditEntry.findMany({
      where,
      orderBy: { id: 'asc' },
      take: EXPORT_PAGE_SIZE,
    });
    yield page.map((entry) => `${JSON.stringify(entry)}\n`).join('');
    if (page.length < EXPORT_PAGE_SIZE) return;
    after = page.at(-1)?.id;
  }
}
