import type { AnyVariables, TypedDocumentNode } from '@urql/core';
import { createSignal, mergeProps } from 'solid-js';
import { LARGEST_PAGE } from './live-list.ts';
import { createLiveQuery, type LiveOptions, type LiveQuery } from './live-query.ts';

export interface Excerpt<Data, Row> extends LiveQuery<Data> {
  readonly rows: Row[];
  readonly total: number;
  readonly hasMore: boolean;
  loadMore(): Promise<void>;
}

interface ExcerptOptions<Data, Variables, Row> extends LiveOptions<Omit<Variables, 'first'>> {
  excerpt: (data: Data) => { nodes: Row[]; totalCount: number } | null | undefined;
  /** How many rows it has at first, and gains with each `loadMore`. */
  step: number;
}

/** A live query over the first rows of a ranked list, which has no cursors. The document takes `$first: Int`. */
export function createExcerpt<Data, Variables extends AnyVariables, Row>(
  document: TypedDocumentNode<Data, Variables>,
  { excerpt, step, variables, topics }: ExcerptOptions<NoInfer<Data>, NoInfer<Variables>, Row>,
): Excerpt<Data, Row> {
  const [first, setFirst] = createSignal(step);
  const live = createLiveQuery(document, {
    variables: () => ({ ...variables?.(), first: first() }) as unknown as Variables,
    topics,
    keepPrevious: true,
  });
  const list = () => (live.data ? excerpt(live.data) : undefined);
  return mergeProps(live, {
    get rows() {
      return list()?.nodes ?? [];
    },
    get total() {
      return list()?.totalCount ?? 0;
    },
    get hasMore() {
      return first() < Math.min(list()?.totalCount ?? 0, LARGEST_PAGE);
    },
    loadMore() {
      setFirst(Math.min(first() + step, LARGEST_PAGE));
      return live.refetch();
    },
  });
}
