import { createSignal, Show, type JSX } from 'solid-js';
import { asApiError } from '../graphql/errors.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { DiffView } from '../ui/DiffView.tsx';
import { Callout } from '../ui/States.tsx';
import type { Content, Draft } from './draft.ts';

export function DraftBadge<Texts extends Content>(props: { draft: Draft<Texts> }): JSX.Element {
  const version = (): number => props.draft.base().version;
  return (
    <span class="row" role="status">
      <Show when={version() > 0}>
        <Badge>Version {version()}</Badge>
      </Show>
      <Show when={props.draft.dirty() || version() === 0}>
        <Badge tone="warning">{version() === 0 ? 'Not saved yet' : 'Unsaved changes'}</Badge>
      </Show>
    </span>
  );
}

interface DraftNoticesProps<Texts extends Content> {
  draft: Draft<Texts>;
  /** The content as one text, for comparing. */
  asText: (content: Texts) => string;
  /** Someone deleted it while it was open here. */
  deleted: boolean;
}

/** What a person must know about their unsaved work: it was restored, was overtaken, or failed to save. */
export function DraftNotices<Texts extends Content>(props: DraftNoticesProps<Texts>): JSX.Element {
  const { draft, asText } = props;
  const [reviewing, setReviewing] = createSignal(false);

  function settle(content: Texts | null): void {
    setReviewing(false);
    if (content) draft.settle(content);
  }

  return (
    <>
      <Show when={props.deleted}>
        <Callout tone="warning" title="This was deleted while you had it open">
          Saving makes it again.
        </Callout>
      </Show>
      <Show when={draft.restored() && !draft.rival()}>
        <Callout
          actions={
            <Button size="sm" onClick={draft.discard}>
              Discard changes
            </Button>
          }
        >
          Your unsaved changes were restored.
        </Callout>
      </Show>
      <Show when={!draft.rival() && draft.failure()}>
        {(failure) => (
          <Callout tone="danger" title="Not saved. Your changes are still here.">
            {firstLineOf(failure())}
          </Callout>
        )}
      </Show>
      <Show when={draft.rival()}>
        {(rival) => (
          <>
            <Callout
              tone="warning"
              title={`Version ${rival().version} was saved while you were editing`}
              actions={
                <Button size="sm" onClick={() => setReviewing(true)}>
                  Review
                </Button>
              }
            >
              Your changes are still here. Choose how to go on before you save.
            </Callout>
            <Dialog
              open={reviewing()}
              onClose={() => setReviewing(false)}
              size="lg"
              title={`Your changes and version ${rival().version}`}
              description={
                draft.merged()
                  ? 'They change different lines, so you can keep both.'
                  : `They change the same lines. If you keep yours, version ${rival().version} stays in the history.`
              }
              footer={
                <>
                  <Button onClick={() => settle(rival().content)}>Take theirs</Button>
                  <Button onClick={() => settle(draft.content())}>Keep mine</Button>
                  <Button variant="primary" disabled={!draft.merged()} onClick={() => settle(draft.merged())}>
                    Keep both
                  </Button>
                </>
              }
            >
              <h3>Theirs</h3>
              <DiffView before={asText(draft.base().content)} after={asText(rival().content)} />
              <h3>Yours</h3>
              <DiffView before={asText(draft.base().content)} after={asText(draft.content())} />
            </Dialog>
          </>
        )}
      </Show>
    </>
  );
}

/** An invalid workflow's message goes on to list its problems, which the editor already shows in place. */
function firstLineOf(failure: unknown): string {
  return asApiError(failure).message.replace(/:?\n[^]*/, '.');
}
