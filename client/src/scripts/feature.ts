import FileCode from 'lucide-solid/icons/file-code';
import Plus from 'lucide-solid/icons/plus';
import { lazy } from 'solid-js';
import { findChoices } from '../choosing/choices.ts';
import type { Feature } from '../shell/feature.ts';
import { hrefOf } from '../shell/hrefs.ts';

export default {
  routes: [
    { path: '/scripts', component: lazy(() => import('./ScriptsPage.tsx')) },
    { path: '/scripts/:id', component: lazy(() => import('./ScriptPage.tsx')) },
  ],
  navigation: [{ label: 'Scripts', href: '/scripts', icon: FileCode, order: 210 }],
  commands: [{ label: 'New script', href: '/scripts/new', icon: Plus, needs: 'AUTHOR' }],
  async search(text) {
    const found = await findChoices('script', text);
    return found
      .slice(0, 6)
      .map(({ value }) => ({ label: value, hint: 'Script', href: hrefOf('script', value), icon: FileCode }));
  },
} satisfies Feature;
