import Lock from 'lucide-solid/icons/lock';
import Activity from 'lucide-solid/icons/activity';
import SquareTerminal from 'lucide-solid/icons/square-terminal';
import { lazy } from 'solid-js';
import type { Feature } from '../shell/feature.ts';

export default {
  routes: [
    { path: '/runs', component: lazy(() => import('./RunsPage.tsx')) },
    { path: '/runs/:id', component: lazy(() => import('./RunPage.tsx')) },
    { path: '/locks', component: lazy(() => import('./locks/LocksPage.tsx')) },
    { path: '/exec', component: lazy(() => import('./ad-hoc/AdHocPage.tsx')) },
  ],
  navigation: [{ label: 'Runs', href: '/runs', icon: Activity, order: 130 }],
  commands: [
    { label: 'Locks', icon: Lock, href: '/locks' },
    { label: 'Run a command', icon: SquareTerminal, href: '/exec', needs: 'CONNECT' },
    { label: 'Show failed runs', icon: Activity, href: '/runs?status=FAILED' },
  ],
  search: async (text) => (await import('./search.ts')).searchRuns(text),
} satisfies Feature;
