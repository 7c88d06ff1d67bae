import type { TypedDocumentNode } from '@urql/core';
import History from 'lucide-solid/icons/rotate-ccw';
import { createSignal, For, Show, type JSX } from 'solid-js';
import { createLiveList, type Connection } from '../graphql/live-list.ts';
import { createLiveRead } from '../graphql/live-query.ts';
import { can } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';
import { Segmented } from '../ui/Choice.tsx';
import { confirm } from '../ui/confirm.tsx';
import { DiffView } from '../ui/DiffView.tsx';
import { Loaded } from '../ui/States.tsx';
import { LoadMore } from '../ui/Table.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import type { Content, Draft } from './draft.ts';
import styles from './VersionHistory.module.css';

interface Version {
  version: number;
  createdAt: string;
  author: { name: string } | null;
}

interface VersionHistoryProps<Texts extends Content> {
  draft: Draft<Texts>;
  /** Lists the versions, newest first. It calls the script or workflow `subject`. */
  versions: TypedDocumentNode<{ subject: { versions: Connection<Version> } | null }, { id: string }>;
  read: (id: string, version: number) => Promise<Texts | undefined>;
  /** Puts this version into the draft, and saves it. */
  onRestore: (content: Texts) => unknown;
}

const UNSAVED = 0;

/** Every saved version, with what it changed. Restoring one saves it again, as the newest. */
export function VersionHistory<Texts extends Content>(props: VersionHistoryProps<Texts>): JSX.Element {
  const { draft } = props;
  const { asText, kind } = draft.subject;
  const id = (): string => draft.base().id ?? '';
  const list = createLiveList(props.versions, {
    connection: (data) => data.subject?.versions,
    variables: () => ({ id: id() }),
    topics: [`${kind}s`],
  });
  const [picked, setPicked] = createSignal<number>();
  const [against, setAgainst] = createSignal<'previous' | 'current'>('previous');
  const shown = (): number => picked() ?? (draft.dirty() ? UNSAVED : draft.base().version);
  const pair = createLiveRead(
    async ({ version }: { version: number }) => {
      const [previous, content] = await Promise.all([
        props.read(id(), version - 1),
        props.read(id(), version),
      ]);
      return { previous: previous ? asText(previous) : '', content };
    },
    // With the etag, since the same number is another version once the id has been used again.
    { variables: () => (shown() === UNSAVED ? null : { version: shown(), etag: draft.base().etag }) },
  );

  async function restore(content: Texts): Promise<void> {
    const question = {
      title: `Restore version ${shown()}?`,
      message: 'It takes the place of your unsaved changes.',
      confirmLabel: 'Restore',
    };
    if (draft.dirty() && !(await confirm(question))) return;
    setPicked(undefined);
    await props.onRestore({ ...content });
  }

  return (
    <div class={styles.history}>
      <div class={styles.versions} role="group" aria-label="Versions">
        <Show when={draft.dirty()}>
          <button type="button" aria-pressed={shown() === UNSAVED} onClick={() => setPicked(undefined)}>
            <strong>Unsaved changes</strong>
            <span class="muted">In this browser only</span>
          </button>
        </Show>
        <Loaded query={list}>
          {(versions) => (
            <For each={versions()}>
              {(row) => (
                <button
                  type="button"
                  aria-pressed={shown() === row.version}
                  onClick={() => setPicked(row.version)}
                >
                  <strong>Version {row.version}</strong>
                  <span class="muted">
                    {row.author?.name ?? 'Someone'} · <RelativeTime at={row.createdAt} />
                  </span>
                </button>
              )}
            </For>
          )}
        </Loaded>
        <LoadMore list={list} />
      </div>
      <div class={`stack ${styles.changes}`}>
        <Show
          when={shown() !== UNSAVED}
          fallback={<DiffView before={asText(draft.base().content)} after={asText(draft.content())} />}
        >
          <Loaded query={pair}>
            {(read) => (
              <Show when={read().content}>
                {(content) => (
                  <>
                    <div class="row wrap">
                      <div class={styles.compare}>
                        <Segmented
                          label="Compare"
                          value={against()}
                          onChange={setAgainst}
                          options={[
                            { value: 'previous', label: 'What it changed' },
                            { value: 'current', label: 'Changes since' },
                          ]}
                        />
                      </div>
                      <Show when={can('AUTHOR') && shown() !== draft.base().version}>
                        <Button icon={History} onClick={() => void restore(content())}>
                          Restore version {shown()}
                        </Button>
                      </Show>
                    </div>
                    <DiffView
                      before={against() === 'previous' ? read().previous : asText(content())}
                      after={asText(against() === 'previous' ? content() : draft.content())}
                    />
                  </>
                )}
              </Show>
            )}
          </Loaded>
        </Show>
      </div>
    </div>
  );
}
