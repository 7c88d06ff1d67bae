import Play from 'lucide-solid/icons/play';
import { type JSX, Show } from 'solid-js';
import { NextPanel } from '../automations/NextPanel.tsx';
import { can } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';
import { Page, PageHeader } from '../ui/Page.tsx';
import { GettingStarted } from './GettingStarted.tsx';
import styles from './Home.module.css';
import { NeedsYou } from './NeedsYou.tsx';
import { RecentPanel, RunningPanel } from './RunPanels.tsx';

export default function HomePage(): JSX.Element {
  return (
    <Page>
      <PageHeader
        title="Home"
        description="What needs you, what is running, and what is next."
        actions={
          <Show when={can('OPERATOR')}>
            <Button icon={Play} href="/launch">
              Run or automate
            </Button>
          </Show>
        }
      />
      <NeedsYou />
      <Show when={can('OPERATOR')}>
        <GettingStarted />
      </Show>
      <div class={styles.panels}>
        <div class="stack">
          <RunningPanel />
          <RecentPanel />
        </div>
        <NextPanel />
      </div>
    </Page>
  );
}
