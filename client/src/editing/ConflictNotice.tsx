import { createMemo, createSignal, Show, type JSX } from 'solid-js';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { DiffView } from '../ui/DiffView.tsx';
import { Callout } from '../ui/States.tsx';
import { merge } from './merge.ts';

interface ConflictProps<Content> {
  title: string;
  /** What both sides started from. */
  base: Content;
  mine: Content;
  theirs: Content;
  asText: (content: Content) => string;
  /** Goes on from their save, with this content. Nothing is saved yet. */
  onSettle: (content: Content) => void;
  /** Set when what they changed cannot be shown, and says why. */
  unseen?: string;
  /** Rules out keeping both, where the contents alone do not show it. */
  overlaps?: boolean;
}

/** How every editor and form says that someone else saved first. What was typed stays until the person has chosen. */
export function ConflictNotice<Content extends object>(props: ConflictProps<Content>): JSX.Element {
  const [reviewing, setReviewing] = createSignal(false);
  return (
    <>
      <Callout
        tone="warning"
        title={props.title}
        actions={
          <Button size="sm" onClick={() => setReviewing(true)}>
            Review
          </Button>
        }
      >
        <span role="alert">Your changes are still here. Choose how to go on before you save.</span>
      </Callout>
      <Show when={reviewing()}>
        <Review {...props} onClose={() => setReviewing(false)} />
      </Show>
    </>
  );
}

function Review<Content extends object>(
  props: ConflictProps<Content> & { onClose: () => void },
): JSX.Element {
  const both = createMemo(() => (props.overlaps ? null : merge(props.base, props.mine, props.theirs)));
  return (
    <Dialog
      onClose={props.onClose}
      size="lg"
      title="Your changes and theirs"
      description={
        both()
          ? 'They do not overlap, so you can keep both.'
          : 'They overlap. Keeping yours takes back all of theirs when you save.'
      }
      footer={
        <>
          <Button onClick={() => props.onSettle(props.theirs)}>Take theirs</Button>
          <Button onClick={() => props.onSettle(props.mine)}>Keep mine</Button>
          <Button variant="primary" disabled={!both()} onClick={() => props.onSettle(both() ?? props.mine)}>
            Keep both
          </Button>
        </>
      }
    >
      <h3>Theirs</h3>
      <Show when={!props.unseen} fallback={<p class="muted small">{props.unseen}</p>}>
        <DiffView before={props.asText(props.base)} after={props.asText(props.theirs)} />
      </Show>
      <h3>Yours</h3>
      <DiffView before={props.asText(props.base)} after={props.asText(props.mine)} />
    </Dialog>
  );
}

export function DeletedNotice(): JSX.Element {
  return (
    <Callout tone="warning" title="This was deleted while you had it open">
      Saving makes it again.
    </Callout>
  );
}
