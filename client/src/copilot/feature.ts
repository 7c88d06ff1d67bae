import Gauge from 'lucide-solid/icons/gauge';
import Sparkles from 'lucide-solid/icons/sparkles';
import { lazy } from 'solid-js';
import type { Feature } from '../shell/feature.ts';

export default {
  routes: [{ path: '/chat/:threadId?', component: lazy(() => import('./ChatPage.tsx')) }],
  navigation: [{ label: 'Copilot', href: '/chat', icon: Sparkles, order: 30 }],
  settings: [
    {
      label: 'Quotas',
      path: 'quotas',
      icon: Gauge,
      order: 90,
      needs: 'ADMINISTER',
      component: lazy(() => import('./QuotaSettings.tsx')),
    },
  ],
  commands: [{ label: 'Ask the copilot', href: '/chat', icon: Sparkles }],
} satisfies Feature;
