import { useBeforeLeave } from '@solidjs/router';
import { batch, createEffect, createMemo, createSignal, on, onCleanup, type Accessor } from 'solid-js';
import { isEqual } from '../graph/data.ts';
import { draftStorage } from './draft-storage.ts';
import { mergeText } from './merge.ts';
import { record, redo, startHistory, undo } from './undo-history.ts';

/** The texts that are saved together: a workflow's document, or a script's source and language. */
export type Content = Record<string, string>;

export interface Saved<Texts extends Content> {
  /** 0 for what has never been saved. */
  version: number;
  content: Texts;
}

export interface DraftOptions<Texts extends Content> {
  /** Names what is edited, such as `workflow.disk-check`. */
  key: string;
  /** The newest version on the server. */
  latest: Accessor<Saved<Texts>>;
  save: (content: Texts, expectedVersion: number) => Promise<Saved<Texts>>;
}

/** Work in progress on something versioned. It outlives the page, and is never replaced without being asked. */
export interface Draft<Texts extends Content> {
  content: Accessor<Texts>;
  /** The version that the work started from. */
  base: Accessor<Saved<Texts>>;
  dirty: Accessor<boolean>;
  /** True when it was found in the browser's storage, until it is saved or discarded. */
  restored: Accessor<boolean>;
  /** A version that someone saved over the base, while there were changes here. */
  rival: Accessor<Saved<Texts> | undefined>;
  /** The changes here and the rival's together, or null when they overlap. */
  merged: Accessor<Texts | null>;
  /** Goes on from the rival version, with this content. */
  settle(content: Texts): void;
  change(content: Texts, gesture?: string): void;
  discard(): void;
  undo(): void;
  redo(): void;
  canUndo: Accessor<boolean>;
  canRedo: Accessor<boolean>;
  /** False when it failed; `failure` then says why. */
  save(): Promise<boolean>;
  saving: Accessor<boolean>;
  failure: Accessor<unknown>;
}

const KEEP_DELAY_MS = 300;

export function createDraft<Texts extends Content>(options: DraftOptions<Texts>): Draft<Texts> {
  const storage = draftStorage<{ base: Saved<Texts>; content: Texts }>(options.key);
  const found = storage.read();
  // What was deleted and made again counts its versions from the start, and is news to any draft.
  if (found && found.base.version > options.latest().version) found.base.version = 0;
  const [base, setBase] = createSignal(found?.base ?? options.latest());
  const [history, setHistory] = createSignal(startHistory(found?.content ?? base().content));
  const [restored, setRestored] = createSignal(found !== undefined);
  const [saving, setSaving] = createSignal(false);
  const [failure, setFailure] = createSignal<unknown>();

  const content = createMemo(() => history().present);
  const dirty = createMemo(() => !isEqual(content(), base().content));
  const newer = createMemo(() =>
    !saving() && options.latest().version > base().version ? options.latest() : undefined,
  );

  // With nothing to lose, follow the server. Undo starts afresh, or it would quietly take back the other save.
  createEffect(() => {
    const latest = newer();
    if (!latest || (dirty() && !isEqual(content(), latest.content))) return;
    setBase(latest);
    setHistory(startHistory(latest.content));
  });

  const keep = (): boolean => storage.write(dirty() ? { base: base(), content: content() } : undefined);
  keepAcrossPages(keep, () => [content(), base()]);

  function change(next: Texts, gesture?: string): void {
    if (isEqual(next, content())) return;
    batch(() => {
      setHistory(record(history(), next, gesture));
      setFailure(undefined);
    });
  }

  async function save(): Promise<boolean> {
    if (saving()) return false;
    setSaving(true);
    setFailure(undefined);
    try {
      const saved = await options.save(content(), base().version);
      setBase(saved);
      setRestored(false);
      return true;
    } catch (error) {
      setFailure(error);
      return false;
    } finally {
      keep();
      setSaving(false);
    }
  }

  return {
    content,
    base,
    dirty,
    restored: () => restored() && dirty(),
    rival: () => (dirty() ? newer() : undefined),
    merged: () => mergeContent(base().content, content(), options.latest().content),
    settle: (next) =>
      batch(() => {
        setBase(options.latest());
        setFailure(undefined);
        change(next);
      }),
    change,
    discard() {
      setRestored(false);
      change(base().content);
    },
    undo: () => void setHistory(undo),
    redo: () => void setHistory(redo),
    canUndo: () => history().past.length > 0,
    canRedo: () => history().future.length > 0,
    save,
    saving,
    failure,
  };
}

/** Calls `keep` soon after each change and before the page goes, and asks before leaving only if it fails. */
function keepAcrossPages(keep: () => boolean, changes: Accessor<unknown>): void {
  createEffect(
    on(changes, () => {
      const timer = setTimeout(keep, KEEP_DELAY_MS);
      onCleanup(() => clearTimeout(timer));
    }),
  );
  const onUnload = (event: Event): void => {
    if (!keep()) event.preventDefault();
  };
  addEventListener('beforeunload', onUnload);
  onCleanup(() => {
    removeEventListener('beforeunload', onUnload);
    keep();
  });
  useBeforeLeave((event) => {
    const staysOnPage = typeof event.to === 'string' && event.to.split('?')[0] === event.from.pathname;
    if (
      staysOnPage ||
      keep() ||
      confirm('This browser could not keep your unsaved changes. Leave and lose them?')
    )
      return;
    event.preventDefault();
  });
}

function mergeContent<Texts extends Content>(base: Texts, mine: Texts, theirs: Texts): Texts | null {
  const fields = Object.entries(mine).map(([key, text]) => [
    key,
    mergeText(base[key] ?? '', text, theirs[key] ?? ''),
  ]);
  return fields.some(([, text]) => text === null) ? null : (Object.fromEntries(fields) as Texts);
}
