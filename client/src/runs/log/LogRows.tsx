import { createEffect, createMemo, createSignal, For, type JSX, on, onCleanup, Show } from 'solid-js';
import type { LogRow } from './log-buffer.ts';
import type { LogReader } from './log-reader.ts';
import styles from './LogView.module.css';

const ROW_HEIGHT = 20;
const SPARE_ROWS = 10;
/** Another page is asked for when the window's edge is this near. */
const EDGE_ROWS = 200;

interface LogRowsProps {
  reader: LogReader;
  isFollowing: boolean;
  onFollowingChange: (isFollowing: boolean) => void;
  /** A row to scroll to and mark, once it has loaded. */
  reveal?: LogRow;
  children: (row: () => LogRow) => JSX.Element;
}

/**
 * Draws only the rows in view. They all have one height, so no position is ever measured, and the place is kept
 * by arithmetic when rows join or leave at the top.
 */
export function LogRows(props: LogRowsProps): JSX.Element {
  const [viewport, setViewport] = createSignal<HTMLElement>();
  const [height, setHeight] = createSignal(0);
  /** The number of the row at the top edge, with a fraction for one that is partly hidden. */
  const [top, setTop] = createSignal(0);
  const first = createMemo(() => props.reader.buffer().first);
  const end = createMemo(() => props.reader.buffer().end);
  const revealed = createMemo(() => props.reveal && props.reader.buffer().numberOf(props.reveal));
  const rowsInView = (): number => height() / ROW_HEIGHT;
  const drawn = createMemo(() => {
    const from = Math.max(first(), Math.floor(top()) - SPARE_ROWS);
    const to = Math.min(end(), Math.ceil(top() + rowsInView()) + SPARE_ROWS);
    return Array.from({ length: to - from }, (_, index) => from + index);
  });
  let lastScrollTop = 0;

  function scrollToRow(number: number): void {
    const element = viewport();
    if (!element) return;
    element.scrollTop = (number - first()) * ROW_HEIGHT;
    lastScrollTop = element.scrollTop;
    setTop(first() + lastScrollTop / ROW_HEIGHT);
  }

  function onScroll({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void {
    if (scrollTop === lastScrollTop) return;
    const isAtBottom = scrollHeight - clientHeight - scrollTop < ROW_HEIGHT / 2;
    lastScrollTop = scrollTop;
    setTop(first() + scrollTop / ROW_HEIGHT);
    props.onFollowingChange(isAtBottom && props.reader.isAtEnd());
  }

  createEffect(() => {
    const observer = new ResizeObserver(([entry]) => setHeight(entry?.target.clientHeight ?? 0));
    const element = viewport();
    if (element) observer.observe(element);
    onCleanup(() => observer.disconnect());
  });
  createEffect(on([end, height, () => props.isFollowing], () => props.isFollowing && scrollToRow(end())));
  createEffect(on(first, () => scrollToRow(props.isFollowing ? end() : top()), { defer: true }));
  createEffect(on(revealed, (number) => number !== undefined && scrollToRow(number - rowsInView() / 2)));
  createEffect(() => {
    if (props.reader.isLoading()) return;
    if (top() - first() < EDGE_ROWS) props.reader.loadEarlier();
    if (end() - top() < EDGE_ROWS) props.reader.loadLater();
  });

  return (
    <div
      ref={setViewport}
      class={styles.viewport}
      role="log"
      aria-label="Log"
      aria-live="off"
      tabIndex={0}
      onScroll={(event) => onScroll(event.currentTarget)}
    >
      <div
        class={styles.rows}
        style={{
          height: `${(end() - first()) * ROW_HEIGHT}px`,
          'padding-top': `${((drawn()[0] ?? first()) - first()) * ROW_HEIGHT}px`,
        }}
      >
        <For each={drawn()}>
          {(number) => {
            const row = createMemo(() => props.reader.buffer().rowAt(number), undefined, {
              equals: isSameRow,
            });
            return (
              <div
                class={styles.row}
                style={{ height: `${ROW_HEIGHT}px` }}
                data-stream={row()?.event.stream}
                data-revealed={number === revealed() || undefined}
              >
                <Show when={row()}>{(shown) => props.children(shown)}</Show>
              </div>
            );
          }}
        </For>
      </div>
    </div>
  );
}

function isSameRow(a: LogRow | undefined, b: LogRow | undefined): boolean {
  return a?.text === b?.text && a?.event === b?.event;
}
