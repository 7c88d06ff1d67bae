import X from 'lucide-solid/icons/x';
import { For, type JSX } from 'solid-js';
import { Dynamic, Portal } from 'solid-js/web';
import { Button } from '../ui/Button.tsx';
import { TONE_ICONS } from '../ui/States.tsx';
import { dismissToast, toasts } from '../ui/toast.ts';
import styles from './Toasts.module.css';

export function Toasts(): JSX.Element {
  return (
    <Portal>
      {/* The attribute keeps an open dialog from hiding the toasts from screen readers. */}
      <div class={styles.toasts} role="log" aria-label="Messages" data-kb-top-layer>
        <For each={toasts()}>
          {(shown) => (
            <div class={styles.toast} data-tone={shown.tone}>
              <Dynamic component={TONE_ICONS[shown.tone]} size={16} />
              <span class="grow prewrap">{shown.message}</span>
              <Button
                variant="ghost"
                size="sm"
                class="icon-button"
                icon={X}
                aria-label="Dismiss"
                onClick={() => dismissToast(shown)}
              />
            </div>
          )}
        </For>
      </div>
    </Portal>
  );
}
