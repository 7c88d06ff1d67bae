import Plus from 'lucide-solid/icons/plus';
import Workflow from 'lucide-solid/icons/workflow';
import { lazy } from 'solid-js';
import { findChoices } from '../choosing/choices.ts';
import type { Feature } from '../shell/feature.ts';
import { hrefOf } from '../shell/hrefs.ts';

export default {
  routes: [
    { path: '/workflows', component: lazy(() => import('./list/WorkflowsPage.tsx')) },
    { path: '/workflows/:id', component: lazy(() => import('./editor/WorkflowPage.tsx')) },
  ],
  navigation: [{ label: 'Workflows', href: '/workflows', icon: Workflow, order: 110 }],
  commands: [{ label: 'New workflow', href: '/workflows/new', icon: Plus, needs: 'AUTHOR' }],
  async search(text) {
    const found = await findChoices('workflow', text);
    return found.slice(0, 6).map(({ value, detail }) => ({
      label: detail ?? value,
      hint: `Workflow ${value}`,
      href: hrefOf('workflow', value),
      icon: Workflow,
    }));
  },
} satisfies Feature;
