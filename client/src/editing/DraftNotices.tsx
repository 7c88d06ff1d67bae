import { Show, type JSX } from 'solid-js';
import type { ApiError } from '../graphql/errors.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Callout } from '../ui/States.tsx';
import { ConflictNotice, DeletedNotice } from './ConflictNotice.tsx';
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

/** What a person must know about their unsaved work: it was restored, was overtaken, or failed to save. */
export function DraftNotices<Texts extends Content>(props: { draft: Draft<Texts> }): JSX.Element {
  const { draft } = props;
  return (
    <>
      <Show when={draft.deleted()}>
        <DeletedNotice />
      </Show>
      <Show when={!draft.dirty() && draft.others()[0]}>
        {(other) => (
          <Callout
            actions={
              <Button size="sm" onClick={() => draft.takeOver(other())}>
                Open them
              </Button>
            }
          >
            This browser has unsaved changes from another tab or an earlier visit.
          </Callout>
        )}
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
          <Callout
            tone="danger"
            title={`${failure().code === 'unreachable' ? 'The save got no reply' : 'Not saved'}. Your changes are still here.`}
          >
            {firstLineOf(failure())}
          </Callout>
        )}
      </Show>
      <Show when={draft.rival()}>
        {(rival) => (
          <ConflictNotice
            title={
              rival().version > draft.base().version
                ? `Version ${rival().version} was saved while you were editing`
                : `This was deleted while you were editing, and another ${draft.subject.kind} has its id`
            }
            base={draft.base().content}
            mine={draft.content()}
            theirs={rival().content}
            asText={draft.subject.asText}
            onSettle={draft.settle}
          />
        )}
      </Show>
    </>
  );
}

/** An invalid workflow's message goes on to list its problems, which the editor shows in place. */
function firstLineOf({ message }: ApiError): string {
  return message.replace(/:?\n[^]*/, '.');
}
