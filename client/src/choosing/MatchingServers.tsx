import { createMemo, type JSX, Show } from 'solid-js';
import { graphql, type ResultOf, type VariablesOf } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { createDebounced } from '../ui/debounce.ts';
import { plural } from '../ui/format.ts';
import { Names } from '../ui/Names.tsx';

const MatchingServersQuery = graphql(`
  query MatchingServers($tag: String, $servers: [String!], $withinTag: String) {
    matchingServers(tag: $tag, servers: $servers, withinTag: $withinTag) {
      displayName
      qualifiedName
      ready
    }
  }
`);

export interface Matches {
  /** While someone types, those of the text before. */
  readonly servers: ResultOf<typeof MatchingServersQuery>['matchingServers'];
  readonly error: { code: string; message: string } | undefined;
  /** They are the answer to what is typed now. */
  readonly isCurrent: boolean;
  refetch(): Promise<void>;
}

/** The servers of a selector or a list, kept current as it is typed and as the servers change. */
export function createMatches(target: () => VariablesOf<typeof MatchingServersQuery> | null): Matches {
  const typed = createMemo(target, null, { equals: (a, b) => JSON.stringify(a) === JSON.stringify(b) });
  const settled = createDebounced(typed);
  const query = createLiveQuery(MatchingServersQuery, {
    variables: settled,
    topics: ['vault'],
    keepPrevious: true,
  });
  return {
    get servers() {
      return (!query.error && query.data?.matchingServers) || [];
    },
    get error() {
      return query.error;
    },
    get isCurrent() {
      return typed() === settled() && !query.loading;
    },
    refetch: query.refetch,
  };
}

export function MatchingServers(props: { matches: Matches; most: number }): JSX.Element {
  return (
    <div class="stack-sm small" role="status" aria-label="Matching servers">
      <Show when={props.matches.error}>{(error) => <p class="muted">{error().message}</p>}</Show>
      <Show when={props.matches.servers.length > 0}>
        <strong>{plural(props.matches.servers.length, 'server')}</strong>
        <Names names={props.matches.servers.map(({ displayName }) => displayName)} most={props.most} />
      </Show>
    </div>
  );
}
