import { useNavigate, useParams, useSearchParams } from '@solidjs/router';
import { createEffect, createMemo, on, onCleanup, Show, untrack, type JSX } from 'solid-js';
import { NEW } from '../../../server/src/platform/etag.ts';
import { createLiveRead } from '../graphql/live-query.ts';
import { hrefOf } from '../shell/hrefs.ts';
import { NotFound } from '../shell/PageBoundary.tsx';
import { Loaded } from '../ui/States.tsx';
import { draftOn } from './draft-storage.ts';
import { createDraft, type Content, type Draft, type Opening, type Subject } from './draft.ts';

interface DraftPageProps<Texts extends Content> {
  subject: Subject<Texts>;
  /** What follows `new` in the address. Each starting point has a draft of its own. */
  origin?: string;
  /** What a new one starts as, or null when its origin does not exist. */
  blank: () => Promise<Texts | null>;
  children: (draft: Draft<Texts>) => JSX.Element;
}

/** Opens a draft of the workflow or script that the route's `id` names, or of a new one. */
export function DraftPage<Texts extends Content>(props: DraftPageProps<Texts>): JSX.Element {
  const { subject } = props;
  const params = useParams<{ id: string }>();
  const [search] = useSearchParams<{ view: string }>();
  const navigate = useNavigate();
  let open: Draft<Texts> | undefined;

  // A first save changes the address. The editor must stay on screen through that, since someone may be typing in it.
  const visit = createMemo<{ id: string; page: string }>((last) => {
    const id = decodeURIComponent(params.id);
    const page = hrefOf(subject.kind, id, id === 'new' ? props.origin : '');
    return last && page === untrack(() => open?.page() ?? last.page) ? last : { id, page };
  });

  async function read({ id, page }: { id: string; page: string }): Promise<Opening<Texts> | undefined> {
    const blank = id === 'new' && (await props.blank());
    const saved = id === 'new' ? blank && { etag: NEW, version: 0, content: blank } : await subject.read(id);
    const found = draftOn<Texts>(page);
    // Unsaved changes to something that has been deleted can still be opened.
    const start = saved || found?.base;
    return start && { page, start, found };
  }

  function Editor(own: { opening: Opening<Texts> }): JSX.Element {
    const draft = createDraft(subject, own.opening);
    open = draft;
    onCleanup(() => (open = undefined));
    const follow = (page: string): void =>
      navigate(search.view ? `${page}?view=${search.view}` : page, { replace: true });
    createEffect(on(draft.page, follow, { defer: true }));
    return props.children(draft);
  }

  return (
    <Show when={visit()} keyed>
      {(current) => {
        // Held outside the store, which would wrap each text in a proxy.
        let opening: Opening<Texts> | undefined;
        const loading = createLiveRead(
          async () => ({ exists: Boolean((opening = await read(current))) }),
          {},
        );
        return (
          <Loaded query={loading}>
            {(_loaded) => (opening ? <Editor opening={opening} /> : <NotFound what={subject.kind} />)}
          </Loaded>
        );
      }}
    </Show>
  );
}
