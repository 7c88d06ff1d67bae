// Back and Forward return to a page as it was left: its lists as long, and scrolled as far.

const RESTORE_WITHIN_MS = 5000;

let returnedTo: string | undefined;
const scrollTops = new Map<string, number>();

addEventListener('popstate', () => (returnedTo = location.href));

/** Whether the page on show was reached by Back or Forward. */
export function hasComeBack(): boolean {
  if (returnedTo !== location.href) returnedTo = undefined;
  return returnedTo !== undefined;
}

export function rememberScroll(scroller: HTMLElement): void {
  scrollTops.set(location.href, scroller.scrollTop);
}

/** For a page that has just opened. Its rows are still loading, so this waits until it is long enough. */
export function restoreScroll(scroller: HTMLElement): void {
  const { href } = location;
  const top = (hasComeBack() && scrollTops.get(href)) || 0;
  const giveUpAt = performance.now() + RESTORE_WITHIN_MS;
  scroller.scrollTo(0, 0);
  (function whenLongEnough() {
    if (location.href !== href || scroller.scrollTop > 0 || performance.now() > giveUpAt) return;
    if (scroller.scrollHeight - scroller.clientHeight + 1 >= top) scroller.scrollTo(0, top);
    else requestAnimationFrame(whenLongEnough);
  })();
}
