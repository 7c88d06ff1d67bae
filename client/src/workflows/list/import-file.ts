import { withFolder } from '../../../../server/src/library/with-folder.ts';
import { keepDraft } from '../../editing/draft-storage.ts';
import { textOf } from '../../graph/data.ts';
import { query } from '../../graphql/client.ts';
import { hrefOf } from '../../shell/hrefs.ts';
import { headerOf } from '../model/source.ts';
import { queryOf } from '../origin.ts';
import { WorkflowQuery } from '../workflow-query.ts';

/**
 * Keeps a document as unsaved work, so that its problems can be fixed before it is stored, and gives the address that
 * opens it. When its id is taken, it is a change to that workflow, with the difference on show.
 */
export async function importDocument(text: string, folder: string): Promise<string> {
  const id = textOf(headerOf(text).id);
  const exists = (await query(WorkflowQuery, { id })).workflow !== null;
  const page = exists ? hrefOf('workflow', id) : `/workflows/new${queryOf({ import: id || 'file' })}`;
  if (!keepDraft(page, { content: { document: folder ? withFolder(text, folder) : text } }))
    throw new Error('This browser has no room for the file. Discard some unsaved work, and import it again.');
  return exists ? `${page}?view=history` : page;
}
