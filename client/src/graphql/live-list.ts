import type { AnyVariables, TypedDocumentNode } from '@urql/core';
import { createComputed, createMemo, createSignal, mergeProps, on } from 'solid-js';
import { hasComeBack } from '../ui/going-back.ts';
import { query } from './client.ts';
import { createLiveRead, type LiveOptions, type LiveQuery } from './live-query.ts';

export const LARGEST_PAGE = 500;
/** How many pages each list had on show, by address and filters. */
const pagesLeftOpen = new WeakMap<object, Map<string, number>>();

export interface Connection<Row> {
  nodes: Row[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export interface LiveList<Row> extends LiveQuery<Row[]> {
  readonly hasMore: boolean;
  loadMore(): Promise<void>;
}

interface LiveListOptions<Data, Variables, Row> extends LiveOptions<Omit<Variables, 'first' | 'after'>> {
  connection: (data: Data) => Connection<Row> | null | undefined;
  pageSize?: number;
  /** Read every page, for a list that must leave nothing out. */
  whole?: boolean;
}

/** A live query over a connection. The document takes `$first: Int` and `$after: String`. */
export function createLiveList<Data, Variables extends AnyVariables, Row>(
  document: TypedDocumentNode<Data, Variables>,
  {
    connection,
    whole = false,
    pageSize = whole ? LARGEST_PAGE : 50,
    ...options
  }: LiveListOptions<NoInfer<Data>, NoInfer<Variables>, Row>,
): LiveList<Row> {
  const [hasMore, setHasMore] = createSignal(false);
  const filters = createMemo(() => JSON.stringify(options.variables?.()));
  let pagesShown = 1;
  const placeOf = () => `${location.href} ${filters()}`;
  const pagesAt = pagesLeftOpen.get(document) ?? new Map<string, number>();
  pagesLeftOpen.set(document, pagesAt);
  createComputed(
    on(filters, () => {
      if (!hasComeBack()) pagesAt.delete(placeOf());
      pagesShown = pagesAt.get(placeOf()) ?? 1;
    }),
  );

  // Every page is read again, because a change can move rows from one to the next.
  async function readPages(variables: object): Promise<Row[]> {
    const rows: Row[] = [];
    let page: Connection<Row> | null | undefined;
    for (let count = 0; whole || count < pagesShown; count++) {
      const paging = { first: pageSize, after: page?.pageInfo.endCursor };
      page = connection(await query(document, { ...variables, ...paging } as unknown as Variables));
      rows.push(...(page?.nodes ?? []));
      if (!page?.pageInfo.hasNextPage) break;
    }
    setHasMore(page?.pageInfo.hasNextPage ?? false);
    return rows;
  }

  const live = createLiveRead(readPages, { keepPrevious: true, ...options });
  return mergeProps(live, {
    get hasMore() {
      return hasMore();
    },
    loadMore() {
      pagesAt.set(placeOf(), ++pagesShown);
      return live.refetch();
    },
  });
}
