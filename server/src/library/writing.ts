import { AppError } from '../platform/errors.ts';
import { type Precondition, refuseIfChanged } from '../platform/etag.ts';

export interface VersionPrecondition extends Precondition {
  /** With 0, it must be new. Numbers start again after a deletion, so this is a weaker check than an etag. */
  expectedVersion?: number | null;
}

export function refuseIfStale(
  kind: 'workflow' | 'script',
  id: string,
  current: { version: number; versionId: string } | null,
  { expectedEtag, expectedVersion }: VersionPrecondition = {},
): void {
  refuseIfChanged(`${kind} "${id}"`, current?.versionId, { expectedEtag });
  const currentVersion = current?.version ?? 0;
  if (expectedVersion == null || expectedVersion === currentVersion) return;
  const message =
    expectedVersion === 0
      ? `There is already a ${kind} "${id}". Choose another id.`
      : currentVersion === 0
        ? `The ${kind} "${id}" was deleted while you were editing it. Save it as a new one.`
        : `The ${kind} "${id}" is at version ${currentVersion}, not ${expectedVersion}. Read it again and merge your changes.`;
  throw new AppError('version_conflict', message, { currentVersion });
}
