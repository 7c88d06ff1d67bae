import { type BeforeLeaveEventArgs, useBeforeLeave } from '@solidjs/router';
import { onCleanup } from 'solid-js';

/** `losesWork` gets the move within the app, or nothing when the tab is being closed or reloaded. */
export function askBeforeLeaving(
  losesWork: (move?: BeforeLeaveEventArgs) => boolean,
  question: string,
): void {
  const onUnload = (event: Event): void => {
    if (losesWork()) event.preventDefault();
  };
  addEventListener('beforeunload', onUnload);
  onCleanup(() => removeEventListener('beforeunload', onUnload));
  useBeforeLeave((move) => {
    if (!move.defaultPrevented && losesWork(move) && !confirm(question)) move.preventDefault();
  });
}
