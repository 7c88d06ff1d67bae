import House from 'lucide-solid/icons/house';
import { lazy } from 'solid-js';
import type { Feature } from '../shell/feature.ts';

export default {
  routes: [{ path: '/', component: lazy(() => import('./HomePage.tsx')) }],
  navigation: [{ label: 'Home', href: '/', icon: House, order: 10 }],
} satisfies Feature;
