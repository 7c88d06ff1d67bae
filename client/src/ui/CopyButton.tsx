import Check from 'lucide-solid/icons/check';
import Copy from 'lucide-solid/icons/copy';
import { createSignal, type JSX, Show } from 'solid-js';
import { IconButton } from './Button.tsx';
import { toast } from './toast.ts';

/** Hidden over plain HTTP, where browsers give a page no clipboard. */
export function CopyButton(props: { text: string; label?: string }): JSX.Element {
  const [isCopied, setCopied] = createSignal(false);

  function copy(): void {
    navigator.clipboard.writeText(props.text).then(
      () => {
        setCopied(true);
        setTimeout(() => setCopied(false), 1500);
      },
      () => toast.error('The browser did not allow copying. Select the text instead.'),
    );
  }

  return (
    <Show when={isSecureContext}>
      <IconButton
        size="sm"
        icon={isCopied() ? Check : Copy}
        label={isCopied() ? 'Copied' : (props.label ?? 'Copy')}
        onClick={copy}
      />
    </Show>
  );
}
