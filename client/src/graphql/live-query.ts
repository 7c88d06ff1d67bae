import type { AnyVariables, TypedDocumentNode } from '@urql/core';
import { batch, createComputed, createMemo, createSignal, on, onCleanup } from 'solid-js';
import { createStore, reconcile } from 'solid-js/store';
import { query, subscribe } from './client.ts';
import { type ApiError, asApiError } from './errors.ts';
import { graphql } from './graphql.ts';
import { isReconnecting } from './socket.ts';

const Changed = graphql(`
  subscription Changed($topics: [String!]!) {
    changed(topics: $topics)
  }
`);

/** However busy the server is, a page reads at most a few times a second. */
const REST_BETWEEN_READS_MS = 300;

export interface LiveQuery<Data> {
  /** A store: rows with the same `id` keep their identity, and so their DOM, from one read to the next. */
  readonly data: Data | undefined;
  readonly error: ApiError | undefined;
  /** True until the first reply for the current variables. */
  readonly loading: boolean;
  /** Resolves when a read that began after this call has ended. */
  refetch(): Promise<void>;
}

export interface LiveOptions<Variables> {
  /** Tracked. Return null to hold the query back. */
  variables?: () => Variables | null;
  /** Read again whenever something under one of these topics changes. */
  topics?: string[];
  /** Show the old data while new variables load, as a filtered list should. */
  keepPrevious?: boolean;
}

export function createLiveQuery<Data, Variables extends AnyVariables>(
  document: TypedDocumentNode<Data, Variables>,
  options: LiveOptions<NoInfer<Variables>> = {},
): LiveQuery<Data> {
  return createLiveRead((variables: Variables) => query(document, variables), options);
}

/** Keeps the result of any read current. Replies never arrive out of order. */
export function createLiveRead<Data, Variables>(
  read: (variables: Variables) => Promise<Data>,
  { variables = () => ({}) as Variables, topics = [], keepPrevious = false }: LiveOptions<Variables>,
): LiveQuery<Data> {
  const [store, setStore] = createStore<{ data?: Data }>({});
  const [error, setError] = createSignal<ApiError>();
  const [loading, setLoading] = createSignal(false);
  const serialized = createMemo(() => JSON.stringify(variables()));
  let refetch = (): Promise<void> => Promise.resolve();

  createComputed(
    on(serialized, () => {
      const current = variables();
      let isCurrent = true;
      onCleanup(() => (isCurrent = false));
      setLoading(current !== null);
      setError(undefined);
      if (!keepPrevious || current === null) setStore('data', undefined);

      refetch = oneAtATime(async () => {
        if (!isCurrent || current === null) return;
        const outcome = await read(current).then(
          (data) => ({ data, failure: undefined }),
          (thrown: unknown) => ({ data: undefined, failure: asApiError(thrown) }),
        );
        if (!isCurrent) return;
        batch(() => {
          if (!outcome.failure) setStore(reconcile({ data: outcome.data }));
          setError(outcome.failure);
          setLoading(false);
        });
      });
      void refetch();
    }),
  );

  // A read that failed during an outage is owed another, whether or not anything changes afterwards.
  createComputed(on(isReconnecting, (isDown) => !isDown && error() && void refetch(), { defer: true }));

  if (topics.length > 0) {
    const refresh = withRests(() => refetch());
    onCleanup(subscribe(Changed, { topics }, { onData: () => void refresh() }));
  }

  return {
    get data() {
      return store.data;
    },
    get error() {
      return error();
    },
    get loading() {
      return loading();
    },
    refetch: () => refetch(),
  };
}

/** All the calls made while `work` is running share one more run after it. */
function oneAtATime(work: () => Promise<void>): () => Promise<void> {
  let running = Promise.resolve();
  let queued: Promise<void> | undefined;
  return () =>
    (queued ??= running.then(() => {
      queued = undefined;
      return (running = work());
    }));
}

/** Wraps a read that events prompt: the first runs at once, and a burst shares the ones after it. */
export function withRests(read: () => Promise<void>): () => Promise<void> {
  return oneAtATime(async () => {
    await read();
    await new Promise((resolve) => setTimeout(resolve, REST_BETWEEN_READS_MS));
  });
}
