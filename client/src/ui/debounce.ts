import { type Accessor, createEffect, createSignal, onCleanup, untrack } from 'solid-js';

/** Follows `source` once it has stopped changing, as when someone pauses in their typing. */
export function createDebounced<Value>(source: Accessor<Value>, pauseMs = 200): Accessor<Value> {
  const [settled, setSettled] = createSignal(untrack(source));
  createEffect(() => {
    const value = source();
    const timer = setTimeout(() => setSettled(() => value), pauseMs);
    onCleanup(() => clearTimeout(timer));
  });
  return settled;
}
