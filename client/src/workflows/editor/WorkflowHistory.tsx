import type { JSX } from 'solid-js';
import { withFolder } from '../../../../server/src/library/with-folder.ts';
import { withPlainLineEnds } from '../../code/files.ts';
import { VersionHistory } from '../../editing/VersionHistory.tsx';
import { textOf } from '../../graph/data.ts';
import { query } from '../../graphql/client.ts';
import { graphql } from '../../graphql/graphql.ts';
import { headerOf } from '../model/source.ts';
import { useEditor, type WorkflowContent } from './editor.ts';

const Versions = graphql(`
  query WorkflowVersions($id: ID!, $first: Int, $after: String) {
    subject: workflow(id: $id) {
      versions(first: $first, after: $after) {
        nodes {
          version
          createdAt
          author {
            name
          }
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  }
`);

const OneVersion = graphql(`
  query WorkflowVersion($id: ID!, $version: Int!) {
    workflow(id: $id) {
      atVersion(version: $version) {
        document
      }
    }
  }
`);

async function read(id: string, version: number): Promise<WorkflowContent | undefined> {
  const found = (await query(OneVersion, { id, version })).workflow?.atVersion;
  return found ? { document: withPlainLineEnds(found.document) } : undefined;
}

export function WorkflowHistory(props: { onSave: () => unknown }): JSX.Element {
  const { draft } = useEditor();

  /** The workflow stays where it is: the version's folder may have been renamed since. */
  function restore({ document }: WorkflowContent): unknown {
    const folder = textOf(headerOf(draft.base().content.document).folder);
    draft.change({ document: withFolder(document, folder || undefined) });
    return props.onSave();
  }

  return <VersionHistory draft={draft} versions={Versions} read={read} onRestore={restore} />;
}
