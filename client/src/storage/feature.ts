import HardDrive from 'lucide-solid/icons/hard-drive';
import { lazy } from 'solid-js';
import type { Feature } from '../shell/feature.ts';

export default {
  settings: [
    {
      path: 'storage',
      label: 'Storage',
      icon: HardDrive,
      order: 95,
      needs: 'ADMINISTER',
      component: lazy(() => import('./StorageSettings.tsx')),
    },
  ],
} satisfies Feature;
