import type { IncomingMessage, ServerResponse } from 'node:http';
import {
  createYoga,
  type GraphQLParams,
  isAsyncIterable,
  type Plugin,
  type YogaServerInstance,
} from 'graphql-yoga';
import { AppError } from '../platform/errors.ts';
import { isJsonObject, type JsonObject, parseJson } from '../platform/json.ts';
import { callerOf } from './caller.ts';
import type { Context } from './context.ts';
import { withoutHttpDetails } from './errors.ts';
import { readBody } from './http.ts';
import { applyMutationRules } from './mutation-rules.ts';
import type { Pipeline } from './pipeline.ts';
import type { Revocations } from './revocations.ts';
import { schema } from './schema.ts';
import type { Services } from './services.ts';

applyMutationRules(schema);

const JSON_TYPE = /^application\/json\s*(;|$)/i;

interface NodeExchange {
  req: IncomingMessage;
  res: ServerResponse;
}

export interface GraphqlOverHttp {
  yoga: YogaServerInstance<NodeExchange, Context>;
  /** Ends every stream of server-sent events without completing it, so that its client connects again. */
  hangUp(): void;
}

/** GraphQL over HTTP and server-sent events. */
export function createGraphqlOverHttp(
  services: Services,
  pipeline: Pipeline,
  revocations: Revocations,
): GraphqlOverHttp {
  const streams = new Set<ServerResponse>();

  function follow(
    stream: AsyncIterable<unknown>,
    { caller, actor }: Context,
    response: ServerResponse,
  ): void {
    const unwatch = revocations.watch(caller, actor, () => response.destroy());
    // Yoga ends a subscription only if it began to send it, which it does not for a client that has gone or wants JSON.
    function release(): void {
      unwatch();
      streams.delete(response);
      void stream[Symbol.asyncIterator]().return?.();
    }
    if (response.closed) return release();
    streams.add(response.once('close', release));
    // Stops nginx from holding events back.
    response.setHeader('x-accel-buffering', 'no');
  }

  const transport: Plugin<Context, NodeExchange> = {
    onRequestParse({ request, serverContext: { req }, setRequestParser, endResponse, fetchAPI }) {
      if (request.method !== 'POST') return;
      // Any site can make a browser post a form, but none can make it post JSON.
      if (JSON_TYPE.test(req.headers['content-type'] ?? '')) return setRequestParser(() => readParams(req));
      const refusal = new AppError(
        'invalid_request',
        'Send the request with "Content-Type: application/json".',
      );
      const errors = pipeline.refusal(refusal).errors.map(withoutHttpDetails);
      endResponse(fetchAPI.Response.json({ errors }, { status: 415 }));
    },
    async onParams({ context, request, params, setParams }) {
      const { req, res } = context;
      if (request.method === 'GET' && params.variables) {
        // Yoga has read them with JSON.parse.
        const variables = new URL(request.url).searchParams.get('variables') ?? '{}';
        setParams({ ...params, variables: parseJson<JsonObject>(variables) });
      }
      Object.assign(context, await pipeline.admit(callerOf(req, services.config), res));
    },
    onResultProcess({ result, setResult, serverContext }) {
      if (isAsyncIterable(result)) follow(result, serverContext as unknown as Context, serverContext.res);
      else if (!Array.isArray(result)) setResult(pipeline.present(result));
    },
  };

  return {
    yoga: createYoga<NodeExchange, Context>({
      schema,
      plugins: [transport, pipeline.plugin],
      // readBody holds the limit, for every endpoint.
      maxRequestBodySize: false,
      // The pipeline masks errors, for every transport.
      maskedErrors: false,
      cors: false,
      logging: false,
      multipart: false,
      graphiql: false,
      landingPage: false,
      requestId: false,
    }),
    hangUp: () => streams.forEach((response) => response.destroy()),
  };
}

const utf8 = new TextDecoder();

async function readParams(request: IncomingMessage): Promise<GraphQLParams> {
  const text = utf8.decode(await readBody(request));
  try {
    const params = parseJson(text);
    if (isJsonObject(params)) return params;
  } catch {
    // The parser's own message quotes the body, which may hold a secret.
  }
  throw new AppError(
    'invalid_request',
    'The body must be one JSON object, such as {"query": "{ viewer { name } }"}.',
  );
}
