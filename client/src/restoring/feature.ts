import { lazy } from 'solid-js';
import type { Feature } from '../shell/feature.ts';

export default {
  routes: [{ path: '/restore', component: lazy(() => import('./RestorePage.tsx')) }],
} satisfies Feature;
