import type { Accessor } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import type { Option } from '../ui/Field.tsx';

const WorkflowNames = graphql(`
  query WorkflowNames($first: Int, $after: String) {
    workflows(first: $first, after: $after) {
      nodes {
        id
        name
        folder
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

/** Every workflow, for a `Select`. Undefined until they have been read. */
export function createWorkflowOptions(): Accessor<Option[] | undefined> {
  const list = createLiveList(WorkflowNames, {
    connection: (data) => data.workflows,
    topics: ['workflows'],
    whole: true,
  });
  return () =>
    list.data?.map(({ id, name, folder }) => ({ value: id, label: folder ? `${name} (${folder})` : name }));
}
