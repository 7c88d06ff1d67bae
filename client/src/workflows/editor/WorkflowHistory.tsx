import type { JSX } from 'solid-js';
import { withPlainLineEnds } from '../../code/files.ts';
import { VersionHistory } from '../../code/VersionHistory.tsx';
import { query } from '../../graphql/client.ts';
import { graphql } from '../../graphql/graphql.ts';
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

export function WorkflowHistory(props: { id: string; onRestore: () => unknown }): JSX.Element {
  async function read(version: number): Promise<WorkflowContent | undefined> {
    const found = (await query(OneVersion, { id: props.id, version })).workflow?.atVersion;
    return found ? { document: withPlainLineEnds(found.document) } : undefined;
  }

  return (
    <VersionHistory
      draft={useEditor().draft}
      id={props.id}
      versions={Versions}
      topic="workflows"
      read={read}
      asText={({ document }) => document}
      onRestore={props.onRestore}
    />
  );
}
