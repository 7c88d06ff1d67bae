import type { AnyVariables, TypedDocumentNode } from '@urql/core';
import { type Listener, subscribe } from './client.ts';
import { socket } from './socket.ts';

/**
 * A subscription with a cursor. `variables` is asked again whenever the socket drops, so the stream goes on from
 * the last event that arrived instead of from where it first began.
 */
export function subscribeResumably<Data, Variables extends AnyVariables>(
  document: TypedDocumentNode<Data, Variables>,
  variables: () => NoInfer<Variables>,
  listener: Listener<NoInfer<Data>>,
): () => void {
  let stop = subscribe(document, variables(), listener);
  const stopWatching = socket.on('closed', () => {
    // The new one starts first, so that the socket is never without a subscriber and keeps retrying.
    const stopStale = stop;
    stop = subscribe(document, variables(), listener);
    stopStale();
  });
  return () => {
    stopWatching();
    stop();
  };
}
