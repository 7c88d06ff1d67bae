import { For, type JSX, Show } from 'solid-js';
import { graphql, type ResultOf } from '../../graphql/graphql.ts';
import { createLiveQuery, type LiveQuery, withRests } from '../../graphql/live-query.ts';
import { formatDateTime, plural } from '../../ui/format.ts';
import { Fact, Facts } from '../../ui/Page.tsx';
import { Callout } from '../../ui/States.tsx';
import { Status } from '../../ui/Status.tsx';
import { Duration } from '../../ui/Time.tsx';
import { keptPlaceOf } from './NodeLog.tsx';
import { Output, Part, Value } from './Part.tsx';
import type { RunFeed } from './run-feed.ts';

const NodeQuery = graphql(`
  query RunNode($runId: ID!, $path: String!) {
    run(id: $runId) {
      node(path: $path) {
        id: path
        nodeId
        kind
        name
        status
        waitingFor
        toleratedFailures
        toleratedOutOf
        hasChildren
        hasServers
        startedAt
        finishedAt
        attempts
        exitCode
        keptFrom
        keptFromPath
        inputs
        output
        outputNote
        error {
          code
          message
        }
        tokens {
          input
          output
        }
        failedAttempts {
          startedAt
          finishedAt
          error {
            code
            message
          }
        }
      }
    }
  }
`);

export type NodeDetail = NonNullable<NonNullable<ResultOf<typeof NodeQuery>['run']>['node']>;

/** All that is known of one node, read again at each of its events. */
export function createNodeQuery(feed: RunFeed, path: string): LiveQuery<ResultOf<typeof NodeQuery>> {
  const query = createLiveQuery(NodeQuery, { variables: () => ({ runId: feed.runId, path }) });
  const refresh = withRests(() => query.refetch());
  feed.onNodeEvents((events) => events.some((event) => event.path === path) && void refresh());
  return query;
}

export function NodeFacts(props: { node: NodeDetail }): JSX.Element {
  return (
    <>
      <Facts>
        <Fact label="Status">
          <Status status={props.node.status} detail={{ ...props.node, waitingFor: null }} />
        </Fact>
        <Show when={props.node.waitingFor}>{(what) => <Fact label="Waiting for">{what()}</Fact>}</Show>
        <Show when={keptPlaceOf(props.node)}>
          {(place) => (
            <Fact label="Kept from">
              <a href={`/runs/${place().runId}?node=${encodeURIComponent(place().path)}`}>An earlier run</a>
            </Fact>
          )}
        </Show>
        <Show when={props.node.startedAt}>
          {(startedAt) => (
            <>
              <Fact label="Started">{formatDateTime(startedAt())}</Fact>
              <Fact label="Duration">
                <Duration from={startedAt()} to={props.node.finishedAt} />
              </Fact>
            </>
          )}
        </Show>
        <Show when={props.node.exitCode !== null}>
          <Fact label="Exit code">{props.node.exitCode}</Fact>
        </Show>
        <Show when={props.node.attempts > 1}>
          <Fact label="Attempts">{props.node.attempts}</Fact>
        </Show>
        <Show when={props.node.tokens}>
          {(tokens) => (
            <Fact label="Tokens">
              {tokens().input.toLocaleString()} in, {tokens().output.toLocaleString()} out
            </Fact>
          )}
        </Show>
      </Facts>
      <Show when={props.node.error}>
        {(error) => (
          <Callout tone={props.node.status === 'FAILED' ? 'danger' : 'neutral'}>
            <p class="prewrap">{error().message}</p>
            <code class="muted">{error().code}</code>
          </Callout>
        )}
      </Show>
    </>
  );
}

export function NodeValues(props: { node: NodeDetail }): JSX.Element {
  return (
    <>
      <Value title="Inputs" value={props.node.inputs} />
      <Value title="Output" value={props.node.output}>
        <Output value={props.node.output} />
      </Value>
      <Show when={props.node.outputNote}>
        <Callout tone="warning">{props.node.outputNote} The log has what the script printed.</Callout>
      </Show>
      <Show when={props.node.failedAttempts.length > 0}>
        <Part title={plural(props.node.failedAttempts.length, 'earlier attempt')}>
          <For each={props.node.failedAttempts}>
            {(attempt, index) => (
              <div class="small">
                <div class="muted">
                  Attempt {index() + 1} · {formatDateTime(attempt.startedAt)} ·{' '}
                  <Duration from={attempt.startedAt} to={attempt.finishedAt} />
                </div>
                <p class="prewrap">{attempt.error.message}</p>
              </div>
            )}
          </For>
        </Part>
      </Show>
    </>
  );
}
