// A press often changes what is under the pointer or has the focus: Pause becomes Resume, the next card slides up, a
// dialog opens. The second half of a double click, a double tap or a doubled Enter would then land on something that
// the person has not seen. So each press is watched for a moment, and once its control has gone, been renamed or been
// busy, a repeat of that press is dropped before any handler hears of it. A control that stays as it was takes every
// press, however fast.
//
// Repeats are told by time and place. `event.detail` would not do: browsers reset it when the target changes, and
// touch screens and keys do not count at all.

/** A little over the 500 ms that most systems allow for a double click. */
const REPEAT_WITHIN_MS = 600;
/** How far, in pixels, a hand strays between two presses at one place. */
const REACH = { mouse: 8, finger: 24 };

const CONTROL = `a, button, input, label, select, summary, textarea, .overlay,
  [role=button], [role=menuitem], [role=option], [role=tab], [role=treeitem]`;
const ACTIVATING_KEYS = new Set(['Enter', ' ']);
/** What follows a `pointerdown` or `keydown`, and is dropped with it. */
const REST_OF_PRESS = ['mousedown', 'pointerup', 'mouseup', 'click', 'dblclick', 'keyup'];

interface Press {
  event: PointerEvent | KeyboardEvent;
  endedAt: number;
  wasRepeated: boolean;
  /** Whether a repeat would now mean something else. Once true, it stays so. */
  isOutdated: () => boolean;
  forget: () => void;
}

let last: Press | undefined;

/** Covers the place of an outdated click, so that what came there does not light up as if it could be clicked. */
const cover = Object.assign(document.createElement('div'), { className: 'repeat-cover' });

export function guardAgainstRepeats(): void {
  const options = { capture: true };
  addEventListener('pointerdown', onPress, options);
  addEventListener('keydown', onPress, options);
  addEventListener('pointerup', onRelease, options);
  for (const type of REST_OF_PRESS) addEventListener(type, onRestOfPress, options);
  // Someone who types or scrolls has moved on. A ticked box fires `input` too, but not as an InputEvent.
  addEventListener('input', (event) => event instanceof InputEvent && forgetLast(), options);
  addEventListener('wheel', forgetLast, { ...options, passive: true });
}

function onPress(event: PointerEvent | KeyboardEvent): void {
  if (last && isUnmeant(event, last)) {
    last.wasRepeated = true;
    last.endedAt = event.timeStamp;
    drop(event);
    return;
  }
  forgetLast();
  if (event instanceof PointerEvent ? event.button === 0 : ACTIVATING_KEYS.has(event.key))
    last = watch(event);
}

function onRestOfPress(event: Event): void {
  // The time limit lets through a later click that no press came before, as a screen reader's.
  if (last?.wasRepeated && event.isTrusted && event.timeStamp - last.endedAt < REPEAT_WITHIN_MS) drop(event);
}

function isUnmeant(event: PointerEvent | KeyboardEvent, first: Press): boolean {
  if (!isSamePress(first.event, event)) return false;
  if (event instanceof KeyboardEvent && event.repeat) {
    // A held key acts once. Space is left to scroll and type, and a button takes it only when it is let go.
    return first.isOutdated() || (event.key === 'Enter' && controlFor(event) !== null);
  }
  return event.timeStamp - first.endedAt < REPEAT_WITHIN_MS && first.isOutdated();
}

function onRelease(event: PointerEvent): void {
  const press = last;
  if (!press || !isSamePress(press.event, event)) return forgetLast();
  press.endedAt = event.timeStamp;
  const { clientX, clientY } = press.event as PointerEvent;
  const reach = reachOf(event);
  cover.style.cssText = `left: ${clientX - reach}px; top: ${clientY - reach}px; padding: ${reach}px`;

  requestAnimationFrame(function coverWhileOutdated() {
    if (last !== press) return;
    if (performance.now() - press.endedAt >= REPEAT_WITHIN_MS) return cover.remove();
    if (!cover.isConnected && press.isOutdated()) document.body.append(cover);
    requestAnimationFrame(coverWhileOutdated);
  });
}

function watch(event: PointerEvent | KeyboardEvent): Press {
  const control = controlFor(event);
  const meaning = meaningOf(control);
  let hasChanged = false;
  // A quick request leaves its button busy for less than a frame.
  const observer = new MutationObserver(() => (hasChanged ||= meaningOf(control) !== meaning));
  if (control)
    observer.observe(control, { attributes: true, characterData: true, childList: true, subtree: true });
  return {
    event,
    endedAt: event.timeStamp,
    wasRepeated: false,
    isOutdated: () => (hasChanged ||= controlFor(event) !== control),
    forget: () => observer.disconnect(),
  };
}

function forgetLast(): void {
  last?.forget();
  last = undefined;
  cover.remove();
}

/** The control that this press would reach if it were made now. */
function controlFor(event: PointerEvent | KeyboardEvent): Element | null {
  const reached =
    event instanceof PointerEvent
      ? document.elementFromPoint(event.clientX, event.clientY)
      : document.activeElement;
  return reached?.closest(CONTROL) ?? null;
}

function meaningOf(control: Element | null): string {
  return [control?.textContent, control?.ariaLabel, control?.matches(':disabled')].join('\n');
}

function isSamePress(first: PointerEvent | KeyboardEvent, next: PointerEvent | KeyboardEvent): boolean {
  if (first instanceof KeyboardEvent) return next instanceof KeyboardEvent && next.key === first.key;
  if (next instanceof KeyboardEvent || next.button !== first.button) return false;
  const distance = Math.max(Math.abs(next.clientX - first.clientX), Math.abs(next.clientY - first.clientY));
  return distance < reachOf(next);
}

function reachOf({ pointerType }: PointerEvent): number {
  return pointerType === 'mouse' ? REACH.mouse : REACH.finger;
}

function drop(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
