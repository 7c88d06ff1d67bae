import { textOf } from '../../graph/data.ts';
import { query } from '../../graphql/client.ts';
import { WorkflowQuery } from '../workflow-query.ts';
import { offerImport } from '../imported.ts';

/**
 * Where to go to import a document. It opens as unsaved work, so that its problems can be fixed before it is
 * stored; when its id is taken, as a change to that workflow, with the difference on show.
 */
export async function importUrlFor(text: string): Promise<string> {
  const { readSource } = await import('../model/source.ts');
  const id = textOf(readSource(text).data?.id);
  const existing = await query(WorkflowQuery, { id }).catch(() => undefined);
  offerImport(text);
  return existing?.workflow
    ? `/workflows/${id}?view=history`
    : `/workflows/new?import=${encodeURIComponent(id || 'file')}`;
}
