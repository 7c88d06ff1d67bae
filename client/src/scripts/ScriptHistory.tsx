import type { JSX } from 'solid-js';
import type { Draft } from '../editing/draft.ts';
import { withPlainLineEnds } from '../code/files.ts';
import { VersionHistory } from '../editing/VersionHistory.tsx';
import { query } from '../graphql/client.ts';
import { graphql } from '../graphql/graphql.ts';
import type { ScriptContent } from './script.ts';

const Versions = graphql(`
  query ScriptVersions($id: ID!, $first: Int, $after: String) {
    subject: script(id: $id) {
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
  query ScriptVersion($id: ID!, $version: Int!) {
    script(id: $id) {
      atVersion(version: $version) {
        language
        source
      }
    }
  }
`);

export function ScriptHistory(props: { draft: Draft<ScriptContent>; onSave: () => unknown }): JSX.Element {
  /** A description belongs to the script rather than to a version, so every version has the current one. */
  async function read(id: string, version: number): Promise<ScriptContent | undefined> {
    const found = (await query(OneVersion, { id, version })).script?.atVersion;
    if (!found) return undefined;
    return {
      ...props.draft.base().content,
      language: found.language,
      source: withPlainLineEnds(found.source),
    };
  }

  function restore(content: ScriptContent): unknown {
    props.draft.change(content);
    return props.onSave();
  }

  return <VersionHistory draft={props.draft} versions={Versions} read={read} onRestore={restore} />;
}
