import LogIn from 'lucide-solid/icons/log-in';
import ShieldUser from 'lucide-solid/icons/shield-user';
import UsersRound from 'lucide-solid/icons/users-round';
import CircleUser from 'lucide-solid/icons/circle-user';
import Hourglass from 'lucide-solid/icons/hourglass';
import ScrollText from 'lucide-solid/icons/scroll-text';
import Ticket from 'lucide-solid/icons/ticket';
import Users from 'lucide-solid/icons/users';
import { lazy } from 'solid-js';
import type { Feature } from '../shell/feature.ts';

export default {
  publicRoutes: [
    { path: '/sign-in', component: lazy(() => import('./SignInPage.tsx')) },
    { path: '/welcome', component: lazy(() => import('./WelcomePage.tsx')) },
  ],
  settings: [
    {
      path: 'account',
      label: 'Account',
      icon: CircleUser,
      order: 5,
      component: lazy(() => import('./AccountSettings.tsx')),
    },
    {
      path: 'people',
      label: 'People',
      icon: Users,
      order: 70,
      needs: 'ADMINISTER',
      component: lazy(() => import('./PeopleSettings.tsx')),
    },
    {
      path: 'groups',
      label: 'Groups',
      icon: UsersRound,
      order: 72,
      needs: 'ADMINISTER',
      component: lazy(() => import('./GroupSettings.tsx')),
    },
    {
      path: 'grants',
      label: 'Grants',
      icon: ShieldUser,
      order: 74,
      needs: 'ADMINISTER',
      component: lazy(() => import('./GrantSettings.tsx')),
    },
    {
      path: 'sign-on',
      label: 'Single sign-on',
      icon: LogIn,
      order: 76,
      needs: 'ADMINISTER',
      component: lazy(() => import('./SignOnSettings.tsx')),
    },
    {
      path: 'tokens',
      label: 'Tokens',
      icon: Ticket,
      order: 80,
      component: lazy(() => import('./TokenSettings.tsx')),
    },
    {
      path: 'retention',
      label: 'Retention',
      icon: Hourglass,
      order: 100,
      needs: 'ADMINISTER',
      component: lazy(() => import('./RetentionSettings.tsx')),
    },
    {
      path: 'audit',
      label: 'Audit log',
      icon: ScrollText,
      order: 110,
      needs: 'ADMINISTER',
      component: lazy(() => import('./AuditSettings.tsx')),
    },
  ],
} satisfies Feature;
