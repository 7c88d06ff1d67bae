import Plus from 'lucide-solid/icons/plus';
import Workflow from 'lucide-solid/icons/workflow';
import { lazy } from 'solid-js';
import type { Feature } from '../shell/feature.ts';

export default {
  routes: [
    { path: '/workflows', component: lazy(() => import('./list/WorkflowsPage.tsx')) },
    { path: '/workflows/:id', component: lazy(() => import('./editor/WorkflowPage.tsx')) },
  ],
  navigation: [{ label: 'Workflows', href: '/workflows', icon: Workflow, order: 110 }],
  commands: [{ label: 'New workflow', href: '/workflows/new', icon: Plus, role: 'OPERATOR' }],
  async search(text) {
    const found = await (await import('./editor/catalog.ts')).findChoices('workflow', text);
    return found.slice(0, 6).map(({ value, detail }) => ({
      label: detail ?? value,
      hint: `Workflow ${value}`,
      href: `/workflows/${value}`,
      icon: Workflow,
    }));
  },
} satisfies Feature;
