// The conflict check of everything that people edit.
//
// A thing's etag changes with each edit, and is never used again, not even for something that is deleted and made
// anew under the same name. An editor sends back the etag that it read, and its save is refused if that is no longer
// the current one. A workflow's or script's etag is the id of its version. Other tables have an `etag` column, which
// the trigger `renew_etag` keeps, so that no writer can forget to. A setting's is a hash of its value.
import { AppError } from './errors.ts';

/** The etag of something that does not exist. */
export const NEW = 'new';

export interface Precondition {
  /** Left out, the save replaces whatever is there. */
  expectedEtag?: string | null;
}

/**
 * `subject` is such as `agent "triage"`. Read `etag` under a lock that all its writers take, and write before letting
 * go: of two saves from one etag, exactly one then passes.
 */
export function refuseIfChanged(
  subject: string,
  etag: string = NEW,
  { expectedEtag }: Precondition = {},
): void {
  if (expectedEtag == null || expectedEtag === etag) return;
  const message =
    expectedEtag === NEW
      ? `The ${subject} exists already. Choose another name for this one.`
      : etag === NEW
        ? `The ${subject} was deleted while you were editing it. Save it as a new one.`
        : `The ${subject} changed while you were editing it. Read it again and merge your changes.`;
  throw new AppError('version_conflict', message, { currentEtag: etag });
}
