import Activity from 'lucide-solid/icons/activity';
import { lazy } from 'solid-js';
import type { Feature } from '../shell/feature.ts';

export default {
  routes: [
    { path: '/runs', component: lazy(() => import('./RunsPage.tsx')) },
    { path: '/runs/:id', component: lazy(() => import('./RunPage.tsx')) },
  ],
  navigation: [{ label: 'Runs', href: '/runs', icon: Activity, order: 130 }],
  commands: [{ label: 'Show failed runs', icon: Activity, href: '/runs?status=FAILED' }],
  search: async (text) => (await import('./search.ts')).searchRuns(text),
} satisfies Feature;
