import { type JSX, Show } from 'solid-js';
import { AD_HOC_NODE } from '../../../../server/src/runs/words.ts';
import { CodeBlock } from '../../ui/Code.tsx';
import { OutputGroups } from './OutputGroups.tsx';
import type { PanelProps } from './RunTabs.tsx';
import styles from './RunTabs.module.css';

/** The grouped results of an ad-hoc run, or of the selected node, at the page's full width. */
export function ResultsPanel(props: PanelProps & { onOpenLog: (path: string) => void }): JSX.Element {
  return (
    <div class={styles.document} tabIndex={0} role="group" aria-label="Results">
      <Show when={props.run.adHoc} fallback={<h3 class="mono small">{props.selected}</h3>}>
        {(adHoc) => (
          <Show when={adHoc().run}>
            {(source) => (
              <div style={{ '--code-height': '120px' }}>
                <span class="muted small">Command</span>
                <CodeBlock label="Command" text={source()} />
              </div>
            )}
          </Show>
        )}
      </Show>
      <Show when={props.run.adHoc ? AD_HOC_NODE : props.selected} keyed>
        {(path) => (
          <OutputGroups
            feed={props.feed}
            path={path}
            total={props.run.adHoc?.servers.length}
            onSelect={props.onOpenLog}
          />
        )}
      </Show>
    </div>
  );
}
