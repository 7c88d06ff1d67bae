import './Page.css';
import './Table.css';
import { createSignal, For, Index, type JSX, Show } from 'solid-js';
import { Button } from './Button.tsx';

export interface Column<Row> {
  header: string;
  cell: (row: Row) => JSX.Element;
  /** For a column of buttons. */
  hideHeader?: boolean;
  hideOnPhone?: boolean;
  align?: 'start' | 'end';
  width?: string;
}

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  columns: Column<Row>[];
}

/** A link with the class `row-link` makes its whole row clickable. */
export function Table<Row>(props: TableProps<Row>): JSX.Element {
  const cellAttributes = (column: Column<Row>) => ({
    class: column.hideOnPhone ? 'hide-on-phone' : undefined,
    style: { 'text-align': column.align, '--width': column.width },
  });
  return (
    <div class="card rows table" role="group" aria-label={props.label} tabIndex={0}>
      <table aria-label={props.label}>
        <thead>
          <tr>
            <Index each={props.columns}>
              {(column) => (
                <th scope="col" {...cellAttributes(column())}>
                  <span classList={{ 'sr-only': column().hideHeader }}>{column().header}</span>
                </th>
              )}
            </Index>
          </tr>
        </thead>
        <tbody>
          <For each={props.rows}>
            {(row) => (
              <tr>
                <Index each={props.columns}>
                  {(column) => <td {...cellAttributes(column())}>{column().cell(row)}</td>}
                </Index>
              </tr>
            )}
          </For>
        </tbody>
      </table>
    </div>
  );
}

export function List(props: { label: string; children: JSX.Element }): JSX.Element {
  return (
    <ul class="card rows list" aria-label={props.label}>
      {props.children}
    </ul>
  );
}

interface ListRowProps {
  title: JSX.Element;
  href?: string;
  description?: JSX.Element;
  leading?: JSX.Element;
  /** At the far end: times, badges and buttons. */
  children?: JSX.Element;
}

export function ListRow(props: ListRowProps): JSX.Element {
  return (
    <li class="list-row">
      {props.leading}
      <div class="grow">
        <div class="list-title truncate">
          <Show when={props.href} fallback={props.title}>
            <a class="row-link" href={props.href}>
              {props.title}
            </a>
          </Show>
        </div>
        <div class="muted small truncate">{props.description}</div>
      </div>
      <div class="row small">{props.children}</div>
    </li>
  );
}

export function LoadMore(props: { list: { hasMore: boolean; loadMore(): Promise<void> } }): JSX.Element {
  const [isLoading, setLoading] = createSignal(false);

  function load(): void {
    setLoading(true);
    void props.list.loadMore().finally(() => setLoading(false));
  }

  return (
    <Show when={props.list.hasMore}>
      <Button class="load-more" variant="ghost" loading={isLoading()} onClick={load}>
        Show more
      </Button>
    </Show>
  );
}
