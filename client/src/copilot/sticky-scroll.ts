import { createSignal, onCleanup, onMount } from 'solid-js';

export interface StickyScroll {
  /** The `ref` of a scrolling element with one child. */
  attach(element: HTMLElement): void;
  isAtEnd(): boolean;
  toEnd(): void;
}

const SLACK_PX = 40;

/** Keeps the end in view as content grows, until the person scrolls up to read. */
export function createStickyScroll(): StickyScroll {
  const [isAtEnd, setAtEnd] = createSignal(true);
  let scroller: HTMLElement | undefined;

  function toEnd(): void {
    setAtEnd(true);
    scroller?.scrollTo({ top: scroller.scrollHeight });
  }

  function attach(element: HTMLElement): void {
    scroller = element;
    let lastTop = 0;
    element.addEventListener('scroll', () => {
      const { scrollTop, scrollHeight, clientHeight } = element;
      // Growing content also leaves a gap, so only moving up counts as leaving the end.
      if (scrollHeight - scrollTop - clientHeight < SLACK_PX) setAtEnd(true);
      else if (scrollTop < lastTop) setAtEnd(false);
      lastTop = scrollTop;
    });
    const resizes = new ResizeObserver(() => isAtEnd() && toEnd());
    onMount(() => [element, ...element.children].forEach((each) => resizes.observe(each)));
    onCleanup(() => resizes.disconnect());
  }

  return { attach, isAtEnd, toEnd };
}
