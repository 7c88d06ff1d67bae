import BookOpen from 'lucide-solid/icons/book-open';
import Bot from 'lucide-solid/icons/bot';
import KeyRound from 'lucide-solid/icons/key-round';
import Mail from 'lucide-solid/icons/mail';
import Plug from 'lucide-solid/icons/plug';
import ShieldCheck from 'lucide-solid/icons/shield-check';
import { lazy } from 'solid-js';
import type { Feature } from '../shell/feature.ts';

export default {
  settings: [
    {
      path: 'agents',
      label: 'Agents',
      icon: Bot,
      order: 10,
      component: lazy(() => import('./AgentSettings.tsx')),
    },
    {
      path: 'skills',
      label: 'Skills',
      icon: BookOpen,
      order: 20,
      component: lazy(() => import('./SkillSettings.tsx')),
    },
    {
      path: 'model-keys',
      label: 'Model keys',
      icon: KeyRound,
      order: 30,
      component: lazy(() => import('./ModelKeySettings.tsx')),
    },
    {
      path: 'mcp',
      label: 'MCP servers',
      icon: Plug,
      order: 40,
      needs: 'ADMINISTER',
      component: lazy(() => import('./McpSettings.tsx')),
    },
    {
      path: 'allow-list',
      label: 'Allow list',
      icon: ShieldCheck,
      order: 50,
      needs: 'ADMINISTER',
      component: lazy(() => import('./AllowListSettings.tsx')),
    },
    {
      path: 'email',
      label: 'Email',
      icon: Mail,
      order: 55,
      needs: 'ADMINISTER',
      component: lazy(() => import('./EmailSettings.tsx')),
    },
  ],
} satisfies Feature;
