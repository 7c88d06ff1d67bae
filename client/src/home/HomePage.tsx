import Play from 'lucide-solid/icons/play';
import { lazy, Show, type JSX } from 'solid-js';
import { NextPanel } from '../automations/NextPanel.tsx';
import { can } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';
import { Page, PageHeader } from '../ui/Page.tsx';
import { GettingStarted } from './GettingStarted.tsx';
import styles from './Home.module.css';
import { NeedsYou } from './NeedsYou.tsx';
import { RecentPanel, RunningPanel } from './RunPanels.tsx';

const MemberHome = lazy(() => import('./MemberHome.tsx'));

export default function HomePage(): JSX.Element {
  return (
    <Show when={can('OBSERVE')} fallback={<MemberHome />}>
      <Overview />
    </Show>
  );
}

function Overview(): JSX.Element {
  return (
    <Page>
      <PageHeader
        title="Home"
        description="What needs you, what is running, and what is next."
        actions={
          <Show when={can('ACT')}>
            <Button icon={Play} href="/launch">
              Run or automate
            </Button>
          </Show>
        }
      />
      <NeedsYou />
      <Show when={can('OPERATE')}>
        {' '}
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
