import { A, Navigate, type RouteDefinition } from '@solidjs/router';
import '../ui/Page.css';
import Lock from 'lucide-solid/icons/lock';
import { For, type JSX, onMount, type ParentProps, Show } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { can } from '../graphql/viewer.ts';
import { EmptyState } from '../ui/States.tsx';
import type { SettingsSection } from './feature.ts';
import { settingsSections, visibleSettings } from './features.ts';
import { PageBoundary } from './PageBoundary.tsx';
import styles from './Settings.module.css';

export const settingsRoute: RouteDefinition = {
  path: '/settings',
  component: SettingsLayout,
  children: [
    { path: '/', component: () => <Navigate href={`/settings/${visibleSettings()[0]?.path}`} /> },
    ...settingsSections.map((section) => ({
      path: `/${section.path}`,
      component: () => <Guarded section={section} />,
    })),
  ],
};

function SettingsLayout(props: ParentProps): JSX.Element {
  let sections: HTMLElement | undefined;
  // On a phone the sections are one row that scrolls sideways.
  onMount(() =>
    sections?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest', inline: 'center' }),
  );
  return (
    <div class={styles.settings}>
      <nav ref={(element) => (sections = element)} class={styles.sections} aria-label="Settings">
        <strong class="hide-on-phone">Settings</strong>
        <For each={visibleSettings()}>
          {(section) => (
            <A href={`/settings/${section.path}`} activeClass={styles.active}>
              <Dynamic component={section.icon} size={15} />
              {section.label}
            </A>
          )}
        </For>
      </nav>
      <div class="page">
        <PageBoundary>{props.children}</PageBoundary>
      </div>
    </div>
  );
}

function Guarded(props: { section: SettingsSection }): JSX.Element {
  return (
    <Show
      when={can(props.section.needs)}
      fallback={
        <EmptyState
          icon={Lock}
          title="Your role cannot open this"
          description="Ask an admin if you need it."
        />
      }
    >
      <Dynamic component={props.section.component} />
    </Show>
  );
}
