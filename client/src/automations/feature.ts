import CalendarClock from 'lucide-solid/icons/calendar-clock';
import Play from 'lucide-solid/icons/play';
import { lazy } from 'solid-js';
import type { Feature } from '../shell/feature.ts';

export default {
  routes: [
    { path: '/automations', component: lazy(() => import('./AutomationsPage.tsx')) },
    { path: '/automations/:id', component: lazy(() => import('./AutomationPage.tsx')) },
    { path: '/automations/:id/edit', component: lazy(() => import('./form/EditPage.tsx')) },
    { path: '/import/crontab', component: lazy(() => import('./CrontabPage.tsx')) },
    { path: '/launch', component: lazy(() => import('./form/LaunchPage.tsx')) },
  ],
  navigation: [{ label: 'Automations', href: '/automations', icon: CalendarClock, order: 120 }],
  commands: [
    { label: 'New automation', icon: CalendarClock, href: '/launch?mode=automate', needs: 'AUTHOR' },
    { label: 'Import a crontab', icon: CalendarClock, href: '/import/crontab', needs: 'AUTHOR' },
    { label: 'Run a workflow', icon: Play, href: '/launch?mode=once', needs: 'ACT' },
  ],
  search: (text) => import('./search.ts').then((module) => module.search(text)),
} satisfies Feature;
