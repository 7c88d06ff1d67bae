import type { Prisma } from '../platform/generated/prisma/client.ts';
import { inAnyOf } from '../platform/search.ts';

export function auditEntriesMatching(search: string | null | undefined): Prisma.AuditEntryWhereInput {
  return { OR: inAnyOf(['personName', 'tokenName', 'action', 'target', 'address', 'errorCode'], search) };
}
