import KeyRound from 'lucide-solid/icons/key-round';
import Server from 'lucide-solid/icons/server';
import Vault from 'lucide-solid/icons/vault';
import { lazy } from 'solid-js';
import type { Feature } from '../shell/feature.ts';

export default {
  routes: [
    { path: '/servers', component: lazy(() => import('./servers/ServersPage.tsx')) },
    { path: '/servers/:vault/:name', component: lazy(() => import('./servers/ServerPage.tsx')) },
    { path: '/vault', component: lazy(() => import('./VaultPage.tsx')) },
  ],
  navigation: [
    { label: 'Servers', href: '/servers', icon: Server, order: 205 },
    { label: 'Vault', href: '/vault', icon: Vault, order: 220 },
  ],
  commands: [
    { label: 'Add a server', icon: Server, href: '/servers?add=server', needs: 'ADMINISTER' },
    { label: 'Import servers', icon: Server, href: '/servers?add=import', needs: 'ADMINISTER' },
    {
      label: 'Add a credential',
      icon: KeyRound,
      href: '/vault?tab=credentials&add=credential',
      needs: 'ADMINISTER',
    },
    { label: 'Add a secret', icon: KeyRound, href: '/vault?tab=secrets&add=secret', needs: 'ADMINISTER' },
  ],
  search: (text) => import('./search.ts').then(({ search }) => search(text)),
} satisfies Feature;
