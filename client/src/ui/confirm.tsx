import { createSignal, For, type JSX, Show } from 'solid-js';
import { Dialog } from './Dialog.tsx';
import { Callout } from './States.tsx';

interface Question {
  title: string;
  message?: string;
  /** What it would affect. */
  items?: string[];
  /** Name the action, such as "Delete server". */
  confirmLabel: string;
  danger?: boolean;
}

const [asked, setAsked] = createSignal<Question & { answer: (confirmed: boolean) => void }>();

/** Asks before something that cannot be undone. */
export function confirm(question: Question): Promise<boolean> {
  asked()?.answer(false);
  return new Promise((resolve) => {
    setAsked({
      ...question,
      answer(confirmed) {
        setAsked(undefined);
        resolve(confirmed);
      },
    });
  });
}

export function confirmDelete(name: string, consequence: string, confirmLabel = 'Delete'): Promise<boolean> {
  return confirm({ title: `Delete ${name}?`, message: consequence, confirmLabel, danger: true });
}

/** Rendered once, by the shell. */
export function ConfirmDialog(): JSX.Element {
  return (
    <Show when={asked()} keyed>
      {({ title, message, items, confirmLabel, danger, answer }) => (
        <Dialog
          size="sm"
          title={title}
          description={message}
          submitLabel={confirmLabel}
          danger={danger}
          onSubmit={() => answer(true)}
          onClose={() => answer(false)}
        >
          {items && (
            <Callout tone="warning">
              <For each={items}>{(item) => <p>{item}</p>}</For>
            </Callout>
          )}
        </Dialog>
      )}
    </Show>
  );
}
