import {
  type AnyVariables,
  Client,
  createRequest,
  type ExecutionResult,
  type OperationResult,
  subscriptionExchange,
  type TypedDocumentNode,
} from '@urql/core';
import { parseJson } from '../../../server/src/platform/json.ts';
import { type ApiError, apiErrorOf } from './errors.ts';
import { reportAccessChange, socket } from './socket.ts';

const RESTART_AFTER_MS = 2000;

let personHeader: Record<string, string> = {};

/** Tabs share a cookie. From now on the server refuses this one's requests if that cookie becomes someone else's. */
export function actOnlyAs(personId: string): void {
  personHeader = { 'x-watchbill-person': personId };
}

/** There is no cache: pages hold their own data, and read it again when the server says that it changed. */
const client = new Client({
  url: '/graphql',
  exchanges: [
    subscriptionExchange({
      enableAllOperations: true,
      forwardSubscription: (body, { kind, context }) => {
        if (kind !== 'subscription') return { subscribe: (sink) => post(body, sink) };
        // graphql-ws sends this same payload after each reconnect, and so reads the variables anew.
        const payload = {
          query: body.query ?? '',
          get variables() {
            return context.currentVariables();
          },
        };
        return { subscribe: (sink) => ({ unsubscribe: socket.subscribe(payload, sink) }) };
      },
    }),
  ],
});

interface Sink {
  next(result: ExecutionResult): void;
  error(error: unknown): void;
  complete(): void;
}

/** In place of urql's own fetch, which sorts the keys of what it sends and rounds long numbers in what it reads. */
function post(body: object, sink: Sink): { unsubscribe(): void } {
  const headers = {
    accept: 'application/graphql-response+json',
    'content-type': 'application/json',
    ...personHeader,
  };
  fetch('/graphql', { method: 'POST', headers, body: JSON.stringify(body) })
    .then(async (response) => {
      sink.next(parseJson<ExecutionResult>(await response.text()));
      sink.complete();
    })
    .catch(sink.error);
  // Nothing cancels a read or a mutation.
  return { unsubscribe() {} };
}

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
  // A full load leaves nothing of the earlier person's in memory.
  if (refusal.code === 'person_changed') location.reload();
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
  /** The server has nothing more to send. */
  onEnd?: () => void;
}

/**
 * Returns the function that stops it. It starts again after every lost connection. Give the variables as a function
 * when they hold a cursor, so that the stream goes on from the last event that arrived.
 */
export function subscribe<Data, Variables extends AnyVariables>(
  document: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables> | (() => NoInfer<Variables>),
  { onData, onError, onEnd }: Listener<NoInfer<Data>>,
): () => void {
  const currentVariables = typeof variables === 'function' ? variables : () => variables;
  let restartTimer: ReturnType<typeof setTimeout> | undefined;

  function onResult({ data, error, hasNext }: OperationResult<Data>): void {
    // graphql-ws gives up on some close codes, such as that of a server whose database is away.
    if (error?.networkError) restartTimer ??= setTimeout(restart, RESTART_AFTER_MS);
    else if (error) refuse(apiErrorOf(error));
    // urql repeats the last result, with `hasNext` off, when a subscription completes.
    else if (!hasNext) onEnd?.();
    else if (data) onData(data);
  }

  // Access that ends while the socket is down closes no socket.
  function refuse(refusal: ApiError): void {
    if (refusal.code === 'unauthenticated') reportAccessChange();
    onError?.(refusal);
  }

  function restart(): void {
    restartTimer = undefined;
    current = start();
  }

  const start = () =>
    client
      .executeSubscription(separateRequest(document, currentVariables()), { currentVariables })
      .subscribe(onResult);
  let current = start();
  return () => {
    clearTimeout(restartTimer);
    current.unsubscribe();
  };
}
