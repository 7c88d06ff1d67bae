import type { JSX } from 'solid-js';
import { withPlainLineEnds } from '../../code/files.ts';
import { VersionHistory } from '../../code/VersionHistory.tsx';
import { query } from '../../graphql/client.ts';
import { graphql } from '../../graphql/graphql.ts';
import { createLiveList } from '../../graphql/live-list.ts';
import { useEditor, type WorkflowContent } from './editor.ts';

const Versions = graphql(`
  query WorkflowVersions($id: ID!, $first: Int, $after: String) {
    workflow(id: $id) {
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

export function WorkflowHistory(props: { id: string; onRestore: () => unknown }): JSX.Element {
  const versions = createLiveList(Versions, {
    connection: (data) => data.workflow?.versions,
    variables: () => ({ id: props.id }),
    topics: ['workflows'],
  });

  async function read(version: number): Promise<WorkflowContent | undefined> {
    const found = (await query(OneVersion, { id: props.id, version })).workflow?.atVersion;
    return found ? { document: withPlainLineEnds(found.document) } : undefined;
  }

  return (
    <VersionHistory
      draft={useEditor().draft}
      versions={versions}
      read={read}
      asText={({ document }) => document}
      onRestore={props.onRestore}
    />
  );
}
