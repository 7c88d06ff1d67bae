import { createMemo } from 'solid-js';
import { createStore, reconcile } from 'solid-js/store';
import { graphql, type ResultOf } from '../../graphql/graphql.ts';
import { createLiveList, type LiveList } from '../../graphql/live-list.ts';
import { withRests } from '../../graphql/live-query.ts';
import { isWithin, parentOf } from '../paths.ts';
import { hasEnded } from '../words.ts';
import type { NodeEvent, RunFeed } from './run-feed.ts';

const NodesAt = graphql(`
  query NodesAt($runId: ID!, $path: String!, $first: Int, $after: String) {
    run(id: $runId) {
      nodesAt(path: $path, first: $first, after: $after) {
        nodes {
          id: path
          nodeId
          kind
          name
          hasChildren
          status
          startedAt
          finishedAt
          kept
          waitingFor
          toleratedFailures
          toleratedOutOf
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  }
`);

/** Its `id` is its path. */
export type NodeRow = NonNullable<ResultOf<typeof NodesAt>['run']>['nodesAt']['nodes'][number];
export type NodeProgress = Omit<NodeRow, 'id' | 'nodeId' | 'kind' | 'name' | 'hasChildren'>;

export interface NodeLevel {
  list: LiveList<NodeRow>;
  rowAt(path: string): NodeRow | undefined;
  /** Tracks this node alone. */
  progressOf(row: NodeRow): NodeProgress;
}

/**
 * The nodes directly under a path: a workflow's nodes, a map's items or a script's servers. What the stream says
 * of a node is laid over what was read, so a slow reply cannot undo a newer event.
 */
export function createNodeLevel(feed: RunFeed, path: string, { whole = false } = {}): NodeLevel {
  const list = createLiveList(NodesAt, {
    variables: () => ({ runId: feed.runId, path }),
    connection: (data) => data.run?.nodesAt,
    ...(whole ? { whole } : { pageSize: 100 }),
  });
  const rows = createMemo(() => new Map(list.data?.map((row) => [row.id, row])));
  const refresh = withRests(() => list.refetch());
  // Keyed by "/" and the path, so that no node id can be taken for a property of every object.
  const [streamed, setStreamed] = createStore<Record<string, Partial<NodeProgress>>>({});

  feed.onNodeEvents((events) => {
    for (const event of events) {
      if (event.nodeStatus === 'PENDING' && path !== '' && isWithin(path, event.path)) {
        setStreamed(reconcile({}));
        void refresh();
      } else if (parentOf(event.path) === path) {
        setStreamed(`/${event.path}`, changeIn(event));
        if (!rows().has(event.path) && !list.hasMore) void refresh();
      }
    }
  });

  return {
    list,
    rowAt: (at) => rows().get(at),
    progressOf: (row) => ({ ...row, ...streamed[`/${row.id}`] }),
  };
}

function changeIn(event: NodeEvent): Partial<NodeProgress> {
  const { nodeStatus: status, at, attempt, kept, waitingFor, toleratedFailures, toleratedOutOf } = event;
  const finishedAt = hasEnded(status) ? at : null;
  const change = { status, kept, waitingFor, toleratedFailures, toleratedOutOf, finishedAt };
  if (status === 'PENDING') return { ...change, startedAt: null };
  return attempt ? { ...change, startedAt: at } : change;
}

export function labelOf(row: Pick<NodeRow, 'id' | 'nodeId' | 'name'>): string {
  if (!row.id.endsWith(']')) return row.name ?? row.nodeId;
  return /^\d+$/.test(row.nodeId) ? `Item ${row.nodeId}` : row.nodeId;
}
