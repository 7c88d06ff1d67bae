import type { JSX } from 'solid-js';

/** Three watches on a ship's roster, with the current one in brass. */
export function Logo(props: { size?: number }): JSX.Element {
  return <img src="/favicon.svg" alt="" width={props.size ?? 24} height={props.size ?? 24} />;
}
