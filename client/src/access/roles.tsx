import type { JSX } from 'solid-js';
import type { Role } from '../graphql/viewer.ts';
import { type Option, Select } from '../ui/Field.tsx';

export const ROLE_OPTIONS: Option<Role>[] = [
  { value: 'MEMBER', label: 'Member' },
  { value: 'VIEWER', label: 'Viewer' },
  { value: 'OPERATOR', label: 'Operator' },
  { value: 'ADMIN', label: 'Admin' },
];

export const ROLE_HINTS: Record<Role, string> = {
  MEMBER: 'A member sees and does only what is granted.',
  VIEWER: 'A viewer reads workflows, runs and automations.',
  OPERATOR: 'An operator edits and runs workflows, and answers waits.',
  ADMIN: 'An admin does everything, and manages people, the vault and settings.',
};

export function RoleSelect(props: { value: Role; onChange: (role: Role) => void }): JSX.Element {
  return <Select label="Role" hint={ROLE_HINTS[props.value]} options={ROLE_OPTIONS} {...props} />;
}
