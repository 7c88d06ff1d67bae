import { createEffect, For, type JSX, on, Show } from 'solid-js';
import { graphql } from '../../graphql/graphql.ts';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { formatDateTime } from '../../ui/format.ts';
import { Fact, Facts } from '../../ui/Page.tsx';
import { Loaded } from '../../ui/States.tsx';
import { describeSource } from '../words.ts';
import { createNodeQuery, NodeFacts, NodeValues } from './NodeDetails.tsx';
import { Part, Value } from './Part.tsx';
import type { PanelProps } from './RunTabs.tsx';
import styles from './RunTabs.module.css';

const DetailsQuery = graphql(`
  query RunDetails($id: ID!) {
    run(id: $id) {
      inputs
      trigger
      graph {
        version
      }
      answeredWaits {
        id
        path
        message
        approval
        decision
        closedAt
        keptFrom
        answeredBy {
          name
        }
      }
    }
  }
`);

/** A one-off script run is a workflow with this one node. */
const SCRIPT_NODE = 'script';

const DECISION_WORDS = { RESUME: 'Resumed', SKIP: 'Skipped', REJECT: 'Rejected' };

export function DetailsPanel(props: PanelProps): JSX.Element {
  return (
    <div class={styles.document} tabIndex={0} role="group" aria-label="Details">
      <Facts>
        <Fact label="Run id">
          <span class="row">
            <span class="mono">{props.run.id}</span>
            <CopyButton text={props.run.id} label="Copy the run id" />
          </span>
        </Fact>
        <Fact label="Source">{describeSource(props.run)}</Fact>
        <Fact label="Created">{formatDateTime(props.run.createdAt)}</Fact>
        <Show when={props.run.finishedAt}>
          {(at) => <Fact label="Finished">{formatDateTime(at())}</Fact>}
        </Show>
      </Facts>
      <Show when={props.run.workflowId}>
        <WorkflowDetails {...props} />
      </Show>
      <Show when={props.run.scriptId}>
        <ScriptDetails {...props} />
      </Show>
    </div>
  );
}

function ScriptDetails(props: PanelProps): JSX.Element {
  const query = createNodeQuery(props.feed, SCRIPT_NODE);
  return (
    <Loaded query={query}>
      {(data) => (
        <Show when={data().run?.node}>
          {(node) => (
            <>
              <hr />
              <NodeFacts node={node()} />
              <NodeValues node={node()} />
            </>
          )}
        </Show>
      )}
    </Loaded>
  );
}

function WorkflowDetails(props: PanelProps): JSX.Element {
  const query = createLiveQuery(DetailsQuery, { variables: () => ({ id: props.run.id }) });
  createEffect(
    on(
      () => props.run.lastSeq,
      () => void query.refetch(),
      { defer: true },
    ),
  );
  return (
    <Loaded query={query}>
      {(data) => (
        <>
          <p class="muted small">
            It runs version {data().run?.graph?.version} of {props.run.workflowId}, whatever is saved later.
          </p>
          <Value title="Inputs" value={data().run?.inputs} />
          <Value title="Trigger" value={data().run?.trigger} />
          <Show when={data().run?.answeredWaits.length}>
            <Part title="Answers">
              <For each={data().run?.answeredWaits}>
                {(wait) => (
                  <div class="small">
                    <p class="prewrap">{wait.message}</p>
                    <p class="muted">
                      {wait.approval && wait.decision === 'RESUME'
                        ? 'Approved'
                        : wait.decision && DECISION_WORDS[wait.decision]}{' '}
                      by {wait.answeredBy?.name} · {wait.closedAt && formatDateTime(wait.closedAt)} ·{' '}
                      <span class="mono">{wait.path}</span>
                      <Show when={wait.keptFrom}>
                        {(id) => (
                          <>
                            {' · '}
                            <a href={`/runs/${id()}`}>Kept from an earlier run</a>
                          </>
                        )}
                      </Show>
                    </p>
                  </div>
                )}
              </For>
            </Part>
          </Show>
        </>
      )}
    </Loaded>
  );
}
