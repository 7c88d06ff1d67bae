// When a channel's notices wait for a digest, as a pure function.
import { durationMs } from '../../platform/duration.ts';

export const WINDOW_MS = durationMs('1m');
export const AT_ONCE = 5;

/** A window opens with the first notice after the last one has closed. */
export interface Window {
  windowEndsAt: Date | null;
  windowCount: number;
  /** The window just before had more than `AT_ONCE`, so all of this one's notices wait. */
  isStorm: boolean;
}

/** Counts one more notice. `digestAt` is null if it goes at once. */
export function countNotice(before: Window, now: Date): Window & { digestAt: Date | null } {
  const left = Number(before.windowEndsAt) - +now;
  // Far more than a window is left only after the clock was set back.
  const window =
    left > 0 && left <= 2 * WINDOW_MS
      ? { ...before, windowCount: before.windowCount + 1 }
      : {
          windowEndsAt: new Date(+now + WINDOW_MS),
          windowCount: 1,
          isStorm: before.windowCount > AT_ONCE && Math.abs(left) < WINDOW_MS,
        };
  return { ...window, digestAt: window.isStorm || window.windowCount > AT_ONCE ? window.windowEndsAt : null };
}
