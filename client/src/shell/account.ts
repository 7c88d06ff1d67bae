import LogOut from 'lucide-solid/icons/log-out';
import Monitor from 'lucide-solid/icons/monitor';
import Moon from 'lucide-solid/icons/moon';
import Sun from 'lucide-solid/icons/sun';
import { graphql } from '../graphql/graphql.ts';
import { createMutation } from '../graphql/mutation.ts';
import type { MenuItem } from '../ui/Menu.tsx';
import { setTheme, theme } from '../ui/theme.ts';

const SignOut = graphql(`
  mutation SignOut {
    signOut
  }
`);

const THEMES = [
  { value: 'light', label: 'Light theme', icon: Sun },
  { value: 'dark', label: 'Dark theme', icon: Moon },
  { value: 'system', label: 'System theme', icon: Monitor },
] as const;

async function signOut(): Promise<void> {
  // A full load leaves nothing of this person's in memory.
  if (await createMutation(SignOut).run({})) location.assign('/sign-in');
}

/** What the account menu and the command palette both offer. */
export function accountActions(): MenuItem[] {
  return [
    ...THEMES.filter(({ value }) => value !== theme()).map(({ value, label, icon }) => ({
      label,
      icon,
      onSelect: () => setTheme(value),
    })),
    { label: 'Sign out', icon: LogOut, onSelect: signOut },
  ];
}
