import type { Role } from '../graphql/viewer.ts';
import type { Option } from '../ui/Field.tsx';

export const ROLE_OPTIONS: Option<Role>[] = [
  { value: 'VIEWER', label: 'Viewer' },
  { value: 'OPERATOR', label: 'Operator' },
  { value: 'ADMIN', label: 'Admin' },
];

export const ROLE_HINTS: Record<Role, string> = {
  VIEWER: 'A viewer reads workflows, runs and automations.',
  OPERATOR: 'An operator edits and runs workflows, and answers waits.',
  ADMIN: 'An admin does everything, and manages people, the vault and settings.',
};
