import FilePen from 'lucide-solid/icons/file-pen';
import Trash from 'lucide-solid/icons/trash';
import { createMemo, createResource, For, Show, type JSX } from 'solid-js';
import { IconButton } from '../ui/Button.tsx';
import { confirm } from '../ui/confirm.tsx';
import { List, ListRow } from '../ui/Table.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import { discardDraft, keptDrafts, resumeDraft, type KeptDraft } from './draft-storage.ts';
import type { Content } from './draft.ts';

interface UnsavedWorkProps<Texts> {
  kind: 'workflow' | 'script';
  titleOf: (content: Texts) => string | Promise<string>;
}

/** Every draft of one kind that this browser holds. Nothing shows while there is none. */
export function UnsavedWork<Texts extends Content>(props: UnsavedWorkProps<Texts>): JSX.Element {
  const drafts = createMemo(() =>
    keptDrafts<Texts>().filter(({ page }) => page.startsWith(`/${props.kind}s/`)),
  );
  return (
    <Show when={drafts().length > 0}>
      <section class="stack-sm">
        <h2>Unsaved in this browser</h2>
        <List label="Unsaved work">
          <For each={drafts()}>{(draft) => <DraftRow {...props} draft={draft} />}</For>
        </List>
      </section>
    </Show>
  );
}

function DraftRow<Texts extends Content>(
  props: UnsavedWorkProps<Texts> & { draft: KeptDraft<Texts> },
): JSX.Element {
  const { draft } = props;
  const [named] = createResource(() => props.titleOf(draft.content), { initialValue: '' });
  const title = (): string => named.latest || 'Untitled';

  async function discard(): Promise<void> {
    const question = {
      title: `Discard the unsaved work on ${title()}?`,
      confirmLabel: 'Discard',
      danger: true,
    };
    if (await confirm(question)) discardDraft(draft.key);
  }

  return (
    <ListRow
      title={
        <a class="row-link" href={draft.page} on:click={() => resumeDraft(draft)}>
          {title()}
        </a>
      }
      leading={<FilePen size={17} class="muted" />}
      description={
        draft.base?.id ? `Unsaved changes to ${draft.base.id}` : `New ${props.kind}, not saved yet`
      }
    >
      <Show when={draft.at}>
        {(at) => (
          <span class="muted">
            <RelativeTime at={new Date(at()).toISOString()} />
          </span>
        )}
      </Show>
      <IconButton icon={Trash} label={`Discard ${title()}`} hint="Discard" onClick={() => void discard()} />
    </ListRow>
  );
}
