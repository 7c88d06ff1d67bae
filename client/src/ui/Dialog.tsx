import './Dialog.css';
import { Dialog as Base } from '@kobalte/core/dialog';
import X from 'lucide-solid/icons/x';
import { type JSX, Show } from 'solid-js';
import { Button } from './Button.tsx';
import { ErrorNote } from './States.tsx';

export interface DialogProps {
  /** Leave it out when the dialog is inside a `<Show>`. */
  open?: boolean;
  onClose: () => void;
  title: string;
  description?: string;
  size?: 'sm' | 'md' | 'lg';
  footer?: JSX.Element;
  /** Makes the dialog a form, with Cancel and a submit button. */
  onSubmit?: () => unknown;
  submitLabel?: string;
  submitDisabled?: boolean;
  danger?: boolean;
  pending?: boolean;
  error?: { message: string };
  children?: JSX.Element;
}

export function Dialog(props: DialogProps): JSX.Element {
  return <Sheet class="dialog" {...props} />;
}

/** A dialog along the right edge, for details and long forms. */
export function Drawer(props: DialogProps): JSX.Element {
  return <Sheet class="drawer" {...props} />;
}

function Sheet(props: DialogProps & { class: string }): JSX.Element {
  const openedFrom = document.activeElement;

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (!props.pending) props.onSubmit?.();
  }

  return (
    <Base open={props.open ?? true} onOpenChange={(open) => open || props.onClose()}>
      <Base.Portal>
        <Base.Overlay class="overlay" />
        <Base.Content
          class={`sheet ${props.class}`}
          data-size={props.size}
          // A stray click must not throw away what was typed.
          onInteractOutside={(event) => props.onSubmit && event.preventDefault()}
          onCloseAutoFocus={() =>
            props.open === undefined && openedFrom instanceof HTMLElement && openedFrom.focus()
          }
        >
          <form onSubmit={submit}>
            <div class="sheet-header">
              <Base.Title>{props.title}</Base.Title>
              <Show when={props.description}>
                <Base.Description class="muted small">{props.description}</Base.Description>
              </Show>
            </div>
            <div class="sheet-body stack">{props.children}</div>
            <div class="sheet-error">
              <ErrorNote error={props.error} />
            </div>
            <div class="sheet-footer">
              {props.footer}
              <Show when={props.onSubmit}>
                <Button onClick={() => props.onClose()}>Cancel</Button>
                <Button
                  type="submit"
                  variant={props.danger ? 'danger' : 'primary'}
                  loading={props.pending}
                  disabled={props.submitDisabled}
                >
                  {props.submitLabel ?? 'Save'}
                </Button>
              </Show>
            </div>
          </form>
          {/* Last, so that the first field takes the focus. */}
          <Button
            class="icon-button sheet-close"
            variant="ghost"
            size="sm"
            icon={X}
            aria-label="Close"
            onClick={() => props.onClose()}
          />
        </Base.Content>
      </Base.Portal>
    </Base>
  );
}
