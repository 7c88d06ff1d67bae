import { onCleanup } from 'solid-js';

/** Control on most keyboards, and Command on Apple's. */
export const MOD = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl';

/** A key press as text, such as `mod+shift+z`, `delete` or `?`. */
export function chordOf(event: KeyboardEvent): string {
  // Shift is part of how `?` is typed, and on some layouts of how digits are.
  const shifted = event.shiftKey && /^[a-z]/i.test(event.key);
  const parts = [
    (event.ctrlKey || event.metaKey) && 'mod',
    event.altKey && 'alt',
    shifted && 'shift',
    event.key?.toLowerCase(),
  ];
  return parts.filter(Boolean).join('+');
}

/** Binds chords for as long as the page is shown, wherever the focus is, except in a dialog. */
export function usePageShortcuts(shortcuts: Record<string, () => unknown>): void {
  function onKeyDown(event: KeyboardEvent): void {
    const action = shortcuts[chordOf(event)];
    if (!action || (event.target as Element).closest('[role=dialog]')) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }
  // Capturing, so that CodeMirror's own bindings do not come first.
  addEventListener('keydown', onKeyDown, { capture: true });
  onCleanup(() => removeEventListener('keydown', onKeyDown, { capture: true }));
}
