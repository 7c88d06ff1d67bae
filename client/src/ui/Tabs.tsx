import './Tabs.css';
import { Tabs as Base } from '@kobalte/core/tabs';
import { Index, type JSX, Show } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import type { Icon } from './types.ts';

interface TabsProps<Value extends string> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  tabs: readonly { value: Value; label: string; icon?: Icon; count?: number }[];
  /** Controls at the far end of the tab bar. */
  actions?: JSX.Element;
  /** Take the parent's remaining height, with no gap above the panel. */
  fill?: boolean;
  /** The panel of the chosen tab. */
  children: JSX.Element;
}

export function Tabs<Value extends string>(props: TabsProps<Value>): JSX.Element {
  return (
    <Base
      class="tabs"
      data-fill={props.fill || undefined}
      value={props.value}
      onChange={(value) => value !== props.value && props.onChange(value as Value)}
    >
      <div class="tab-bar">
        <Base.List class="tab-list" aria-label={props.label}>
          <Index each={props.tabs}>
            {(tab) => (
              <Base.Trigger class="tab" value={tab().value}>
                <Dynamic component={tab().icon} size={15} />
                {tab().label}
                <Show when={tab().count}>
                  <span class="tab-count">{tab().count}</span>
                </Show>
              </Base.Trigger>
            )}
          </Index>
        </Base.List>
        {props.actions}
      </div>
      <Base.Content class="tab-panel" value={props.value}>
        {props.children}
      </Base.Content>
    </Base>
  );
}
