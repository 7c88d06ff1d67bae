import Inbox from 'lucide-solid/icons/inbox';
import Send from 'lucide-solid/icons/send';
import { lazy } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import type { Feature } from '../shell/feature.ts';

const UnseenCount = graphql(`
  query UnseenCount {
    unseenNotificationCount
  }
`);

function createBadge(): () => number {
  const unseen = createLiveQuery(UnseenCount, { topics: ['notices', 'waits'] });
  return () => unseen.data?.unseenNotificationCount ?? 0;
}

export default {
  routes: [{ path: '/inbox', component: lazy(() => import('./InboxPage.tsx')) }],
  navigation: [{ label: 'Inbox', href: '/inbox', icon: Inbox, order: 20, createBadge }],
  settings: [
    {
      path: 'channels',
      label: 'Channels',
      icon: Send,
      order: 60,
      needs: 'ADMINISTER',
      component: lazy(() => import('./ChannelSettings.tsx')),
    },
  ],
  background: lazy(() => import('./DesktopNotifier.tsx')),
} satisfies Feature;
