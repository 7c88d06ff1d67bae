import { useLocation } from '@solidjs/router';
import type { JSX } from 'solid-js';
import { askBeforeLeaving } from './leaving.ts';

interface FormProps {
  onSubmit: () => unknown;
  /** While true, a reload or a move to another page asks first. */
  unsaved?: boolean;
  onInput?: () => void;
  children: JSX.Element;
}

/** A column of fields that Enter submits. */
export function Form(props: FormProps): JSX.Element {
  const route = useLocation();
  let isSubmitting = false;

  askBeforeLeaving((move) => {
    if (!props.unsaved) return false;
    if (!move || typeof move.to === 'number') return true;
    // A form that has been submitted moves on by itself, and a change of the query alone keeps it.
    return !isSubmitting && new URL(move.to, location.href).pathname !== route.pathname;
  }, 'Discard your changes?');

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    isSubmitting = true;
    try {
      await props.onSubmit();
    } finally {
      isSubmitting = false;
    }
  }

  return (
    <form class="stack" onSubmit={(event) => void submit(event)} on:input={() => props.onInput?.()}>
      {props.children}
    </form>
  );
}
