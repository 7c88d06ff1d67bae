import { createSignal, type JSX, Show } from 'solid-js';
import { formatDateTime, formatDuration, formatRelative } from './format.ts';

const [second, tick] = createSignal(undefined, { equals: false });
setInterval(tick, 1000);

/** The time, as a signal that changes once a second. */
export function now(): number {
  second();
  return Date.now();
}

export function RelativeTime(props: { at: string }): JSX.Element {
  return (
    <time dateTime={props.at} title={formatDateTime(props.at)}>
      {formatRelative(props.at, now())}
    </time>
  );
}

/** Counts up for as long as there is no `to`. */
export function Duration(props: { from?: string | null; to?: string | null }): JSX.Element {
  const elapsed = (from: string): number => (props.to ? Date.parse(props.to) : now()) - Date.parse(from);
  return <Show when={props.from}>{(from) => <time>{formatDuration(elapsed(from()))}</time>}</Show>;
}
