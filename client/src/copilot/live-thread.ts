import { batch, onCleanup } from 'solid-js';
import { createStore, reconcile } from 'solid-js/store';
import { query, subscribe } from '../graphql/client.ts';
import { ApiError, asApiError } from '../graphql/errors.ts';
import { toast } from '../ui/toast.ts';
import { type Entry, type Thread, ThreadChanged, ThreadPage } from './documents.ts';

interface ThreadState {
  thread?: Thread;
  /** Oldest first. */
  entries: Entry[];
  /** The cursor of the entries before the ones that are loaded. */
  earlier: string | null;
  error?: ApiError;
}

export interface LiveThread {
  state: ThreadState;
  reload(): void;
  loadEarlier(): Promise<void>;
}

const inThreadOrder = (a: Entry, b: Entry): number => a.position - b.position || (a.id < b.id ? -1 : 1);

/** Reads the end of a thread, then follows it from that revision, so that a reload or a lost socket misses nothing. */
export function createLiveThread(id: string, onAdded: (entry: Entry) => void): LiveThread {
  const [state, setState] = createStore<ThreadState>({ entries: [], earlier: null });
  let stop = (): void => {};
  let isClosed = false;
  onCleanup(() => {
    isClosed = true;
    stop();
  });

  async function readPage(after: string | null) {
    const { thread } = await query(ThreadPage, { id, after });
    if (!thread) throw new ApiError('not_found', 'This thread was deleted, or belongs to someone else.');
    const { entries, revision, ...rest } = thread;
    const unseen = entries.nodes.filter((entry) => !state.entries.some((shown) => shown.id === entry.id));
    setState({
      entries: [...unseen, ...state.entries].sort(inThreadOrder),
      earlier: entries.pageInfo.hasNextPage ? entries.pageInfo.endCursor : null,
    });
    return { thread: rest, revision };
  }

  function merge(entry: Entry): void {
    const index = state.entries.findLastIndex((shown) => shown.id === entry.id);
    if (index >= 0) return setState('entries', index, reconcile(entry));
    // An entry on a page that is not loaded will be read in its new state along with that page.
    if (state.earlier && state.entries[0] && inThreadOrder(entry, state.entries[0]) < 0) return;
    setState('entries', (shown) => [...shown, entry].sort(inThreadOrder));
    onAdded(entry);
  }

  async function open(): Promise<void> {
    stop();
    setState({ error: undefined, thread: undefined, entries: [] });
    let { thread, revision } = await readPage(null);
    if (isClosed) return;
    setState({ thread });
    stop = subscribe(ThreadChanged, () => ({ id, after: revision }), {
      onData: ({ threadChanged: update }) =>
        batch(() => {
          revision = update.revision;
          setState('thread', reconcile(update.thread));
          update.entries.forEach(merge);
        }),
      onError: (error) => setState({ error }),
      // It ends when the thread is deleted, perhaps in another tab. Reading again says so.
      onEnd: reload,
    });
  }

  const reload = (): void => void open().catch((thrown: unknown) => setState({ error: asApiError(thrown) }));
  reload();
  return {
    state,
    reload,
    async loadEarlier() {
      await readPage(state.earlier).catch((thrown: unknown) => toast.error(asApiError(thrown).message));
    },
  };
}
