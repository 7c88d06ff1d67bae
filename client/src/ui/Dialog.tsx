import './Dialog.css';
import { Dialog as Base } from '@kobalte/core/dialog';
import X from 'lucide-solid/icons/x';
import { createComputed, createSignal, type JSX, on, onCleanup, onMount, Show } from 'solid-js';
import { Button } from './Button.tsx';
import { askBeforeLeaving } from './leaving.ts';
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
  /** Stays in view above the buttons, as `error` does. */
  notice?: JSX.Element;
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
  const [edited, setEdited] = createSignal(false);
  const [asking, setAsking] = createSignal<{ returnTo: Element | null }>();
  let isSubmitting = false;
  const hasUnsaved = (): boolean => edited() && props.onSubmit !== undefined;
  createComputed(
    on(
      () => props.open,
      () => {
        setEdited(false);
        setAsking(undefined);
      },
    ),
  );

  /** Escape and the cross can be slips, so they ask first. Cancel is a decision. */
  function dismiss(): void {
    if (asking()) keepEditing();
    else if (hasUnsaved()) setAsking({ returnTo: document.activeElement });
    else props.onClose();
  }

  function keepEditing(): void {
    const field = asking()?.returnTo;
    setAsking(undefined);
    if (field instanceof HTMLElement) field.focus();
  }

  function onInput({ target }: Event): void {
    if (target instanceof HTMLInputElement && target.type === 'search') return;
    setEdited(true);
    setAsking(undefined);
  }

  /** The dialog closes when its save is done, and would take along what was typed since. */
  function refuseWhileSaving(event: InputEvent): void {
    if (props.pending) event.preventDefault();
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (props.pending) return;
    isSubmitting = true;
    void Promise.resolve(props.onSubmit?.()).finally(() => (isSubmitting = false));
  }

  return (
    <Base open={props.open ?? true} onOpenChange={(open) => open || dismiss()}>
      <Base.Portal>
        <Base.Overlay class="overlay" />
        <Base.Content
          ref={keepFocusInside}
          class={`sheet ${props.class}`}
          data-size={props.size}
          // A stray click never closes a form.
          onInteractOutside={(event) => props.onSubmit && event.preventDefault()}
          onCloseAutoFocus={() =>
            props.open === undefined && openedFrom instanceof HTMLElement && openedFrom.focus()
          }
        >
          <form onSubmit={submit} on:input={onInput} on:beforeinput={refuseWhileSaving}>
            <div class="sheet-header">
              <Base.Title>{props.title}</Base.Title>
              <Show when={props.description}>
                <Base.Description class="muted small">{props.description}</Base.Description>
              </Show>
            </div>
            <div class="sheet-body stack">{props.children}</div>
            <div class="sheet-error">
              {props.notice}
              <ErrorNote error={props.error} />
            </div>
            <Show when={hasUnsaved()}>
              <LeaveGuard isSubmitting={() => isSubmitting} />
            </Show>
            <Show when={asking()}>
              <DiscardQuestion onDiscard={props.onClose} onKeep={keepEditing} />
            </Show>
            <div class="sheet-footer" hidden={asking() !== undefined}>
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
            onClick={dismiss}
          />
        </Base.Content>
      </Base.Portal>
    </Base>
  );
}

/** A browser drops the focus to the page when the control that has it is removed or disabled. */
function keepFocusInside(sheet: HTMLElement): void {
  const observer = new MutationObserver(() => {
    const focused = document.activeElement;
    if (focused === document.body || focused?.matches(':disabled')) sheet.focus();
  });
  observer.observe(sheet, { subtree: true, childList: true, attributeFilter: ['disabled'] });
  onCleanup(() => observer.disconnect());
}

function DiscardQuestion(props: { onDiscard: () => void; onKeep: () => void }): JSX.Element {
  const [bar, setBar] = createSignal<HTMLElement>();
  onMount(() => bar()?.querySelector<HTMLElement>('button:last-child')?.focus());
  return (
    <div ref={setBar} class="sheet-footer" role="alert">
      <strong class="grow">Discard your changes?</strong>
      <Button variant="danger" onClick={() => props.onDiscard()}>
        Discard
      </Button>
      <Button onClick={() => props.onKeep()}>Keep editing</Button>
    </div>
  );
}

/** Asks before a reload, Back, or a link to another page. `isSubmitting` lets the form go on to its result. */
function LeaveGuard(props: { isSubmitting: () => boolean }): JSX.Element {
  askBeforeLeaving((move) => {
    if (typeof move?.to !== 'string') return true;
    return !props.isSubmitting() && new URL(move.to, location.href).pathname !== location.pathname;
  }, 'Discard your changes?');
  return null;
}
