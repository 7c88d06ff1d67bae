import { batch, createEffect, createMemo, createSignal, on, onCleanup, type Accessor } from 'solid-js';
import { NEW } from '../../../server/src/platform/etag.ts';
import { isEqual } from '../graph/data.ts';
import { asApiError, type ApiError } from '../graphql/errors.ts';
import { createLiveRead } from '../graphql/live-query.ts';
import { hrefOf } from '../shell/hrefs.ts';
import { askBeforeLeaving } from '../ui/leaving.ts';
import { createDraftKey, discardDraft, keepDraft, keptDrafts, type KeptDraft } from './draft-storage.ts';
import { record, redo, startHistory, undo } from './undo-history.ts';

/** The texts that are saved together: a workflow's document, or a script's source and language. */
export type Content = Record<string, string>;

/** What has never been saved has no id, the etag `NEW` and version 0. */
export interface Saved<Texts extends Content> {
  id?: string;
  etag: string;
  version: number;
  content: Texts;
}

/** One kind of versioned thing, and how to reach it on the server. */
export interface Subject<Texts extends Content> {
  kind: 'workflow' | 'script';
  idOf(content: Texts): string;
  /** The content as one text, for comparing. */
  asText: (content: Texts) => string;
  read(id: string): Promise<Saved<Texts> | null>;
  write(content: Texts, expectedEtag: string): Promise<Omit<Saved<Texts>, 'content'>>;
}

/** Work in progress on something versioned. It outlives the page, and is never replaced without being asked. */
export interface Draft<Texts extends Content> {
  subject: Subject<Texts>;
  /** The editor's address, which changes when the work is saved under a new id. */
  page: Accessor<string>;
  content: Accessor<Texts>;
  /** The version that the work started from. */
  base: Accessor<Saved<Texts>>;
  dirty: Accessor<boolean>;
  /** Someone deleted it while it was open here. */
  deleted: Accessor<boolean>;
  /** The server has it under its id, or may have, since a save is still unanswered. */
  mayBeStored: Accessor<boolean>;
  /** True when it was found in the browser's storage, until it is saved or discarded. */
  restored: Accessor<boolean>;
  /** Unsaved work on the same page from other tabs, open or closed. */
  others: Accessor<KeptDraft<Texts>[]>;
  /** Goes on with one of those, in place of the content. */
  takeOver(other: KeptDraft<Texts>): void;
  /** A version that someone saved over the base, while there were changes here. */
  rival: Accessor<Saved<Texts> | undefined>;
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
  failure: Accessor<ApiError | undefined>;
}

export interface Opening<Texts extends Content> {
  page: string;
  start: Saved<Texts>;
  /** The work that this tab left on the page. */
  found: KeptDraft<Texts> | undefined;
}

const KEEP_DELAY_MS = 300;
/** After these, the save may have been applied. */
const UNCERTAIN = new Set(['unreachable', 'unavailable', 'internal_error']);

export function createDraft<Texts extends Content>(
  subject: Subject<Texts>,
  opening: Opening<Texts>,
): Draft<Texts> {
  const [base, setBase] = createSignal(opening.start);
  const [history, setHistory] = createSignal(startHistory(opening.start.content));
  const [unanswered, setUnanswered] = createSignal<Texts[]>([]);
  const [restored, setRestored] = createSignal(false);
  const [saving, setSaving] = createSignal(false);
  const [failure, setFailure] = createSignal<ApiError>();

  const content = createMemo(() => history().present);
  const dirty = createMemo(() => !isEqual(content(), base().content));
  const id = createMemo(() => base().id);
  const page = createMemo(() => (id() === undefined ? opening.page : hrefOf(subject.kind, id() ?? '')));

  const key = createDraftKey(keep);
  function keep(): boolean {
    if (dirty())
      return keepDraft(page(), { base: base(), content: content(), unanswered: unanswered() }, key);
    discardDraft(key);
    return true;
  }

  function takeOver(other: KeptDraft<Texts>): void {
    batch(() => {
      setBase(other.base ?? opening.start);
      setHistory(startHistory(other.content));
      setUnanswered(other.unanswered ?? []);
      setRestored(other.base !== undefined);
    });
    discardDraft(other.key);
  }
  if (opening.found) takeOver(opening.found);
  keepAcrossPages(keep, () => [content(), base()]);

  const stored = createLiveRead(async (wanted: string) => ({ latest: await subject.read(wanted) }), {
    variables: () => id() ?? null,
    topics: [`${subject.kind}s`],
  });
  /** Undefined while it is not known: a read from before the last save would pass for a newer version. */
  const latest = (): Saved<Texts> | null | undefined =>
    saving() || stored.error ? undefined : stored.data?.latest;
  const deleted = createMemo<boolean>((was) => (latest() === undefined ? was : latest() === null), false);
  const newer = createMemo(() => {
    const found = latest();
    return found && found.etag !== base().etag ? { ...found, content: { ...found.content } } : undefined;
  });
  const wasSent = (texts: Texts): boolean => unanswered().some((sent) => isEqual(sent, texts));

  createEffect(() => {
    const next = newer();
    if (!next) return;
    if (wasSent(next.content) || isEqual(next.content, base().content)) goOnFrom(next);
    else if (!dirty() || isEqual(content(), next.content)) settle(next.content);
  });

  function goOnFrom(saved: Saved<Texts>): void {
    batch(() => {
      setBase(saved);
      setUnanswered([]);
      setFailure(undefined);
    });
  }

  function settle(next: Texts): void {
    const theirs = newer();
    if (!theirs) return;
    batch(() => {
      goOnFrom(theirs);
      // Every earlier step lacks their change, so undoing to one would quietly take it back.
      setHistory(startHistory(theirs.content));
      change(next);
    });
  }

  function change(next: Texts, gesture?: string): void {
    if (isEqual(next, content())) return;
    batch(() => {
      setHistory(record(history(), next, gesture));
      setFailure(undefined);
    });
  }

  async function send(sent: Texts, replacesBase: boolean): Promise<Saved<Texts>> {
    try {
      return { ...(await subject.write(sent, replacesBase ? base().etag : NEW)), content: sent };
    } catch (error) {
      // The save that came first may be this editor's own, whose reply was lost.
      const first = asApiError(error).code === 'version_conflict' && (await subject.read(subject.idOf(sent)));
      if (!first || !wasSent(first.content)) throw error;
      return isEqual(first.content, sent)
        ? first
        : { ...(await subject.write(sent, first.etag)), content: sent };
    }
  }

  async function save(): Promise<boolean> {
    if (saving()) return false;
    const [sent, earlier] = [content(), unanswered()];
    // Under another id it is another thing, which must not overwrite one that has that id.
    const replacesBase = !deleted() && subject.idOf(sent) === id();
    batch(() => {
      setSaving(true);
      setFailure(undefined);
      if (!wasSent(sent)) setUnanswered([...earlier, sent]);
    });
    keep();
    try {
      goOnFrom(await send(sent, replacesBase));
      setRestored(false);
      return true;
    } catch (error) {
      if (!UNCERTAIN.has(setFailure(asApiError(error)).code)) setUnanswered(earlier);
      return false;
    } finally {
      keep();
      await stored.refetch();
      setSaving(false);
    }
  }

  return {
    subject,
    page,
    content,
    base,
    dirty,
    deleted,
    mayBeStored: () => id() !== undefined || unanswered().length > 0,
    restored: () => restored() && dirty(),
    others: () => keptDrafts<Texts>().filter((other) => other.page === page() && other.key !== key),
    takeOver,
    rival: () => (dirty() ? newer() : undefined),
    settle,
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

/** Calls `keep` now, soon after each change and before the page goes, and asks before leaving only if it fails. */
function keepAcrossPages(keep: () => boolean, changes: Accessor<unknown>): void {
  keep();
  createEffect(
    on(changes, () => {
      const timer = setTimeout(keep, KEEP_DELAY_MS);
      onCleanup(() => clearTimeout(timer));
    }),
  );
  onCleanup(keep);
  askBeforeLeaving(
    // The editor replaces its own address when it changes view, or is saved under a new id.
    (move) => !move?.options?.replace && !keep(),
    'This browser could not keep your unsaved changes. Leave and lose them?',
  );
}
