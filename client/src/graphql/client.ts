import {
  type AnyVariables,
  Client,
  createRequest,
  fetchExchange,
  type OperationResult,
  subscriptionExchange,
  type TypedDocumentNode,
} from '@urql/core';
import { type ApiError, apiErrorOf } from './errors.ts';
import { reportAccessChange, socket } from './socket.ts';

/** There is no cache: pages hold their own data, and read it again when the server says that it changed. */
export const client = new Client({
  url: '/graphql',
  preferGetMethod: false,
  exchanges: [
    fetchExchange,
    subscriptionExchange({
      forwardSubscription: ({ query = '', variables }) => ({
        subscribe: (sink) => ({ unsubscribe: socket.subscribe({ query, variables }, sink) }),
      }),
    }),
  ],
});

let lastKey = 0;

// urql joins operations that share a key. A read would then get a reply from before the change that prompted it,
// and a second subscriber would miss what the first had been sent.
function separateRequest<Data, Variables extends AnyVariables>(
  document: TypedDocumentNode<Data, Variables>,
  variables: Variables,
) {
  return { ...createRequest(document, variables), key: ++lastKey };
}

function dataOf<Data>({ data, error }: OperationResult<Data>): Data {
  if (data && !error) return data;
  const refusal = apiErrorOf(error);
  if (refusal.code === 'unauthenticated') reportAccessChange();
  throw refusal;
}

/** Reads once. Throws an `ApiError`. */
export async function query<Data, Variables extends AnyVariables>(
  document: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
): Promise<Data> {
  return dataOf<Data>(await client.executeQuery(separateRequest(document, variables)));
}

/** Sends a mutation as it is. Throws an `ApiError`. Components use `createMutation`. */
export async function mutate<Data, Variables extends AnyVariables>(
  document: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
): Promise<Data> {
  return dataOf<Data>(await client.mutation(document, variables));
}

export interface Listener<Data> {
  onData: (data: Data) => void;
  onError?: (error: ApiError) => void;
}

/** Returns the function that stops it. After a reconnect it starts again with the same variables. */
export function subscribe<Data, Variables extends AnyVariables>(
  document: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  { onData, onError }: Listener<NoInfer<Data>>,
): () => void {
  const { unsubscribe } = client
    .executeSubscription(separateRequest(document, variables))
    .subscribe((result) => {
      if (result.error) onError?.(apiErrorOf(result.error));
      // urql repeats the last result, with `hasNext` off, when a subscription completes.
      else if (result.data && result.hasNext) onData(result.data);
    });
  return unsubscribe;
}
