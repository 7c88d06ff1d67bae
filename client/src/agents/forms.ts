import { confirm } from '../ui/confirm.tsx';

/** Saving replaces by name, so a form for something new must not take a name that is in use. */
export function takenError(name: string, taken: string[]): string | undefined {
  return taken.includes(name.trim()) ? 'This is in use already. Choose another.' : undefined;
}

/** Entries typed one to a line, or with commas or spaces between them. */
export function splitEntries(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

export function confirmDelete(name: string, message: string): Promise<boolean> {
  return confirm({ title: `Delete ${name}?`, message, confirmLabel: 'Delete', danger: true });
}

export const KEPT_SECRET_HINT = 'Leave it empty to keep the stored one.';
