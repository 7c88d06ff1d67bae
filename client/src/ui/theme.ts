import { createSignal } from 'solid-js';

export type Theme = 'system' | 'light' | 'dark';

const STORAGE_KEY = 'watchbill.theme';
const stored = localStorage.getItem(STORAGE_KEY);
const [theme, setThemeSignal] = createSignal<Theme>(
  stored === 'light' || stored === 'dark' ? stored : 'system',
);
document.documentElement.dataset.theme = theme();

export { theme };

export function setTheme(next: Theme): void {
  localStorage.setItem(STORAGE_KEY, next);
  document.documentElement.dataset.theme = setThemeSignal(next);
}
