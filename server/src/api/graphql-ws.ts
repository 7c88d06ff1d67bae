import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type ExecutionArgs, type ExecutionResult, type GraphQLError } from 'graphql';
import { CloseCode, handleProtocols, makeServer, type SubscribePayload } from 'graphql-ws';
import { type WebSocket, WebSocketServer } from 'ws';
import { reviveNumeral } from '../platform/json.ts';
import { type Caller, callerOf } from './caller.ts';
import { withoutHttpDetails } from './errors.ts';
import type { GraphqlOverHttp } from './graphql-http.ts';
import { MAX_BODY_BYTES } from './http.ts';
import { operationOf, type Pipeline } from './pipeline.ts';
import type { Revocations } from './revocations.ts';
import type { Services } from './services.ts';

const PING_INTERVAL_MS = 30_000;
const GOING_AWAY = 1001;
/** Unlike graphql-ws's own code for a server error, clients connect again after this one. */
const TRY_AGAIN_LATER = 1013;

interface Connection {
  socket: WebSocket;
  caller: Caller;
}

/** graphql-ws hands the operation's arguments back to `execute` and `subscribe`, so they carry what runs them. */
interface Runnable extends ExecutionArgs {
  run(): Promise<ExecutionResult>;
}

export interface GraphqlOverWebSocket {
  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void;
  /** Tells every client to connect again, to another server. */
  hangUp(): void;
}

export function createGraphqlOverWebSocket(
  { access, config, log }: Services,
  { yoga }: GraphqlOverHttp,
  pipeline: Pipeline,
  revocations: Revocations,
): GraphqlOverWebSocket {
  /** The same steps as Yoga takes for an HTTP request, through the same plugins. */
  async function prepare(caller: Caller, { query, operationName, variables }: SubscribePayload) {
    const { schema, parse, validate, contextFactory, execute, subscribe } = yoga.getEnveloped(
      await pipeline.admit(caller),
    );
    const document = parse(query);
    const errors: GraphQLError[] = validate(schema, document);
    if (errors.length > 0) return pipeline.present({ errors }).errors;
    const args = {
      schema,
      document,
      operationName,
      variableValues: variables,
      contextValue: await contextFactory(),
    };
    const isSubscription = operationOf(document, operationName).operation === 'subscription';
    return { ...args, run: async () => (isSubscription ? subscribe(args) : execute(args)) };
  }

  const run = (args: ExecutionArgs) => (args as Runnable).run().then(pipeline.present, pipeline.refusal);

  const protocol = makeServer<Record<string, unknown> | undefined, Connection>({
    async onConnect({ connectionParams, extra: { caller, socket } }) {
      const authorization = connectionParams?.authorization ?? connectionParams?.Authorization;
      if (typeof authorization === 'string') caller.authorization = authorization;
      const actor = await access.authenticate(caller);
      if (!actor || socket.readyState !== socket.OPEN) return;
      socket.once(
        'close',
        revocations.watch(caller, actor, () => socket.close(CloseCode.Forbidden, 'Your access has changed')),
      );
    },
    onSubscribe: ({ extra }, _id, payload) =>
      prepare(extra.caller, payload).catch((error: unknown) => pipeline.refusal(error).errors),
    onError: (_context, _id, _payload, errors) => pipeline.present({ errors }).errors.map(withoutHttpDetails),
    onNext: (_context, _id, _payload, _args, { data, errors }) =>
      errors && { data, errors: errors.map(withoutHttpDetails) },
    jsonMessageReviver: reviveNumeral,
    execute: run,
    subscribe: run,
  });

  function serve(socket: WebSocket, request: IncomingMessage): void {
    const closed = protocol.opened(
      {
        protocol: socket.protocol,
        // Resolves once the operating system has taken the message, so a subscription goes at its reader's pace.
        send: (message) =>
          new Promise((resolve) => {
            // Many subscriptions on one socket are woken together, and share one write.
            if (!request.socket.writableCorked) {
              request.socket.cork();
              process.nextTick(() => request.socket.uncork());
            }
            // A dead socket fails at once, and its close must get a turn to be noticed.
            socket.send(message, (error) => (error ? setImmediate(resolve) : resolve()));
            // A client that asks without reading the answers must not pile them up either.
            if (request.socket.writableNeedDrain) socket.pause();
          }),
        close: (code, reason) => socket.close(code, reason),
        onMessage: (handle) =>
          socket.on('message', (message: Buffer) => {
            handle(message.toString()).catch((err: unknown) => {
              log.error({ err }, 'WebSocket message failed');
              socket.close(TRY_AGAIN_LATER, 'Try again later');
            });
          }),
      },
      { socket, caller: callerOf(request, config) },
    );
    request.socket.on('drain', () => socket.resume());
    // ws closes the socket by itself, with a code that names the client's mistake.
    socket.on('error', () => {});
    socket.once('close', (code, reason) => void closed(code, String(reason)));
    dropWhenSilent(socket, request);
  }

  const sockets = new WebSocketServer({
    noServer: true,
    path: '/graphql',
    maxPayload: MAX_BODY_BYTES,
    handleProtocols,
  });

  return {
    upgrade: (request, stream, head) => sockets.handleUpgrade(request, stream, head, serve),
    hangUp() {
      sockets.close();
      for (const socket of sockets.clients) socket.close(GOING_AWAY, 'The server is stopping');
    },
  };
}

/** Pings also keep proxies from closing a quiet connection. A slow reader's pong is late, so reading counts too. */
function dropWhenSilent(socket: WebSocket, request: IncomingMessage): void {
  let isAlive = true;
  const heard = () => (isAlive = true);
  socket.on('pong', heard);
  request.socket.on('drain', heard);
  const timer = setInterval(() => {
    if (!isAlive) return socket.terminate();
    isAlive = false;
    socket.ping();
  }, PING_INTERVAL_MS);
  socket.once('close', () => clearInterval(timer));
}
