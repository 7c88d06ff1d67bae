// Unsaved work is kept in the browser's local storage, in a record of its own for each open editor, so that no tab can
// overwrite another's. A tab's session storage says which record it last had on each page.
import { createSignal, onCleanup } from 'solid-js';
import { v7 as uuid } from 'uuid';
import { viewer } from '../graphql/viewer.ts';
import { hrefOf } from '../shell/hrefs.ts';
import type { Content, Saved } from './draft.ts';

export interface Work<Texts extends Content> {
  content: Texts;
  /** Left out for a file that has just been imported, which starts from whatever its page opens on. */
  base?: Saved<Texts>;
  /** Saves that were sent and never answered. */
  unanswered?: Texts[];
}

export interface KeptDraft<Texts extends Content> extends Work<Texts> {
  key: string;
  /** The editor's address. */
  page: string;
  at?: number;
}

const prefix = (): string => `watchbill.draft.${viewer()?.id}.`;

const [watch, notify] = createSignal(undefined, { equals: false });
addEventListener('storage', () => notify());

/** This person's drafts, from every tab, newest first. It is tracked. */
export function keptDrafts<Texts extends Content>(): KeptDraft<Texts>[] {
  watch();
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys
    .flatMap((key) => (key.startsWith(prefix()) && read<Texts>(key)) || [])
    .sort((a, b) => (b.at ?? 0) - (a.at ?? 0));
}

/** The draft that this tab last had on a page. */
export function draftOn<Texts extends Content>(page: string): KeptDraft<Texts> | undefined {
  const key = attempt(() => sessionStorage.getItem(prefix() + page));
  const draft = key ? read<Texts>(key) : undefined;
  // A first save moves a draft from the page for new things to its own.
  return draft?.page === page ? draft : undefined;
}

/** Makes it the draft that this tab opens on its page. */
export function resumeDraft({ key, page }: { key: string; page: string }): void {
  attempt(() => sessionStorage.setItem(prefix() + page, key));
}

export function discardDraft(key: string): void {
  attempt(() => localStorage.removeItem(key));
  notify();
}

/** False when the storage is full or turned off. */
export function keepDraft<Texts extends Content>(
  page: string,
  work: Work<Texts>,
  key = prefix() + uuid(),
): boolean {
  const record = JSON.stringify({ ...work, page, at: Date.now() });
  const kept = attempt(() => localStorage.setItem(key, record) ?? true) ?? false;
  if (kept) resumeDraft({ key, page });
  notify();
  return kept;
}

/**
 * A key for one editor. Another tab cannot tell whether that editor is still open, so it takes a draft over by
 * removing it. `onTaken` lets an editor that is open put its own back.
 */
export function createDraftKey(onTaken: () => void): string {
  const key = prefix() + uuid();
  const onStorage = (event: StorageEvent): void => {
    if (event.key === key && event.newValue === null) onTaken();
  };
  addEventListener('storage', onStorage);
  onCleanup(() => removeEventListener('storage', onStorage));
  return key;
}

function read<Texts extends Content>(key: string): KeptDraft<Texts> | undefined {
  const record = attempt(() => JSON.parse(localStorage.getItem(key) ?? '') as KeptDraft<Texts>);
  if (!record) return undefined;
  if (record.page) return { ...record, key };
  // 0.2.0 named the page in the key, and kept no etag.
  const [, kind = 'workflow', id = 'new'] = /^(workflow|script)\.(.+)/.exec(key.slice(prefix().length)) ?? [];
  const base = id === 'new' ? undefined : record.base && { ...record.base, id, etag: '' };
  return { key, page: hrefOf(kind, id), content: record.content, base };
}

function attempt<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}
