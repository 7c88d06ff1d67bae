import { createMemo, type JSX, Match, Show, Switch } from 'solid-js';
import { Tabs } from '../../ui/Tabs.tsx';
import { DetailsPanel } from './DetailsPanel.tsx';
import { GraphPanel } from './GraphPanel.tsx';
import { LogsPanel } from './LogsPanel.tsx';
import { NodeInspector } from './NodeInspector.tsx';
import { ResponsePanel } from './ResponsePanel.tsx';
import { ResultsPanel } from './ResultsPanel.tsx';
import type { Run, RunFeed } from './run-feed.ts';
import styles from './RunTabs.module.css';
import { Timeline } from './Timeline.tsx';

/** Where in a run someone is looking. On the run page it is the URL's query. */
export type RunViewPosition = { tab?: string; node?: string };

export interface PanelProps {
  run: Run;
  feed: RunFeed;
  /** A node's path; a subgraph's path and a slash for its graph alone; or empty. */
  selected: string;
  onSelect: (path: string) => void;
}

const GRAPH = { value: 'graph', label: 'Graph' };
const LOGS = { value: 'logs', label: 'Logs' };
const TIMELINE = { value: 'timeline', label: 'Timeline' };
const RESPONSE = { value: 'response', label: 'Response' };
const RESULTS = { value: 'results', label: 'Results' };
const DETAILS = { value: 'details', label: 'Details' };

interface RunTabsProps {
  run: Run;
  feed: RunFeed;
  place: RunViewPosition;
  onMove: (change: RunViewPosition) => void;
}

export function RunTabs(props: RunTabsProps): JSX.Element {
  const tabs = createMemo((): [typeof GRAPH, ...(typeof GRAPH)[]] => {
    if (props.run.adHoc) return [RESULTS, LOGS, DETAILS];
    if (props.run.scriptId) return [LOGS, DETAILS];
    // One node's results have a tab only while they are open.
    return [
      GRAPH,
      LOGS,
      TIMELINE,
      RESPONSE,
      DETAILS,
      ...(props.place.tab === RESULTS.value ? [RESULTS] : []),
    ];
  });
  const tab = () => tabs().find(({ value }) => value === props.place.tab) ?? tabs()[0];
  const panel: PanelProps = {
    run: props.run,
    feed: props.feed,
    get selected() {
      return props.place.node ?? '';
    },
    onSelect: (node) => props.onMove({ node }),
  };
  const inspected = () =>
    [GRAPH, TIMELINE].includes(tab()) && !panel.selected.endsWith('/') && panel.selected;

  return (
    <div class={`card ${styles.frame}`}>
      {/* Kobalte goes back to the first tab when it is sent to one that it has not registered yet. */}
      <Show when={tabs().length} keyed>
        <Tabs
          fill
          label="Run"
          tabs={tabs()}
          value={tab().value}
          onChange={(value) => props.onMove({ tab: value })}
        >
          <div class={styles.panels}>
            <Switch>
              <Match when={tab() === GRAPH}>
                <GraphPanel {...panel} />
              </Match>
              <Match when={tab() === LOGS}>
                <LogsPanel {...panel} />
              </Match>
              <Match when={tab() === TIMELINE}>
                <Timeline {...panel} />
              </Match>
              <Match when={tab() === RESPONSE}>
                <ResponsePanel run={props.run} />
              </Match>
              <Match when={tab() === RESULTS}>
                <ResultsPanel {...panel} onOpenLog={(node) => props.onMove({ tab: LOGS.value, node })} />
              </Match>
              <Match when={tab() === DETAILS}>
                <DetailsPanel {...panel} />
              </Match>
            </Switch>
            <Show when={inspected()} keyed>
              {(path) => (
                <NodeInspector
                  {...panel}
                  path={path}
                  onOpenTab={(tab, node) => props.onMove({ tab, node })}
                />
              )}
            </Show>
          </div>
        </Tabs>
      </Show>
    </div>
  );
}
