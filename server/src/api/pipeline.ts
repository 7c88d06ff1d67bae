import {
  type DocumentNode,
  type ExecutionArgs,
  type ExecutionResult,
  getOperationAST,
  GraphQLError,
  type OperationDefinitionNode,
  parse,
  type Source,
} from 'graphql';
import { isAsyncIterable, type Plugin } from 'graphql-yoga';
import { AppError } from '../platform/errors.ts';
import { type JsonObject } from '../platform/json.ts';
import type { Caller } from './caller.ts';
import { type Context, contextFor, unauthenticated } from './context.ts';
import { withPublicErrors } from './errors.ts';
import type { Metrics } from './metrics.ts';
import { fitVariables } from './numerals.ts';
import { costWithinLimits } from './query-limits.ts';
import type { RateLimit } from './rate-limit.ts';
import type { Services } from './services.ts';

/** Validation takes time that grows faster than the document does. */
const MAX_DOCUMENT_TOKENS = 5000;
/** For the rate limit, an operation counts once more for each this much of its cost. */
const COST_PER_OPERATION = 1000;
/** Enough for the public fields, and too little to read the schema. */
const MAX_ANONYMOUS_COST = 40_000;
/** Strangers must not be able to keep the server busy validating. */
const MAX_ANONYMOUS_LENGTH = 2000;

type Stream = AsyncIterableIterator<ExecutionResult>;

/** What happens to every operation, whether it came over HTTP, server-sent events or a WebSocket. */
export interface Pipeline {
  /** Comes first: finds out who is asking, and counts the operation against their rate limit. */
  admit(caller: Caller, response?: Context['response']): Promise<Context>;
  /** Parses, limits, runs and times the operation. */
  plugin: Plugin<Context>;
  /** Comes last: makes the errors of a result fit to send. */
  present<Result extends ExecutionResult>(result: Result): Result;
  /** The result for an operation that threw. */
  refusal(error: unknown): { errors: GraphQLError[] };
}

export function createPipeline(services: Services, metrics: Metrics, limit: RateLimit): Pipeline {
  const spend = ({ viewer, caller: { address } }: Context, cost: number) =>
    limit(viewer ? { personId: viewer.id } : { address, at: 'graphql' }, cost);

  const present: Pipeline['present'] = (result) =>
    withPublicErrors(result, services.log, (code) => metrics.errors.inc({ code }));

  const refusal: Pipeline['refusal'] = (error) =>
    present({
      errors: [
        error instanceof GraphQLError ? error : new GraphQLError('', { originalError: error as Error }),
      ],
    });

  /** Makes the variables fit to use and enforces the limits. Gives the operation's type. */
  async function prepare({
    schema,
    document,
    operationName,
    variableValues,
    contextValue,
  }: ExecutionArgs): Promise<string> {
    const context = contextValue as Context;
    const definition = operationOf(document, operationName);
    const variables = (variableValues ?? {}) as JsonObject;
    fitVariables(schema, definition, variables);
    const cost = costWithinLimits({ schema, document, definition, variables });
    if (!context.viewer && cost > MAX_ANONYMOUS_COST) throw unauthenticated();
    if (cost >= COST_PER_OPERATION) await spend(context, Math.floor(cost / COST_PER_OPERATION));
    return definition.operation;
  }

  /** Asks for an event only when the transport asks for one, so a reader that stalls holds the source still. */
  function presentStream(source: Stream, { reply }: Context): Stream {
    let isOpen = true;
    metrics.subscriptions.inc();
    async function close(): Promise<IteratorResult<ExecutionResult>> {
      if (isOpen) {
        isOpen = false;
        metrics.subscriptions.dec();
        // The source may be in the middle of a read, which nobody needs to wait for.
        Promise.resolve(source.return?.()).catch(refusal);
      }
      return { done: true, value: undefined };
    }
    return {
      async next() {
        if (!isOpen) return close();
        try {
          const { done, value } = await source.next();
          return done ? await close() : { value: present(reply.checked(value)) };
        } catch (error) {
          if (!isOpen) return close();
          await close();
          return { value: refusal(error) };
        }
      },
      return: close,
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }

  return {
    present,
    refusal,
    async admit(caller, response) {
      const context = await contextFor(services, caller, response);
      await spend(context, 1);
      return context;
    },
    plugin: {
      onParse({ context, params: { source }, setParseFn }) {
        const text = typeof source === 'string' ? source : source.body;
        if (!context.viewer && text.length > MAX_ANONYMOUS_LENGTH) throw unauthenticated();
        setParseFn(parseWithinLimits);
      },
      onExecute: ({ executeFn, setExecuteFn }) =>
        setExecuteFn(async (args) => {
          const type = await prepare(args);
          const startedAt = performance.now();
          const result = (await executeFn(args)) as ExecutionResult;
          metrics.operationSeconds.observe({ type }, (performance.now() - startedAt) / 1000);
          return (args.contextValue as Context).reply.checked(result);
        }),
      onSubscribe: ({ subscribeFn, setSubscribeFn }) =>
        setSubscribeFn(async (args) => {
          await prepare(args);
          const result: unknown = await subscribeFn(args);
          return isAsyncIterable(result)
            ? presentStream(result as Stream, args.contextValue as Context)
            : result;
        }),
    },
  };
}

export function operationOf(
  document: DocumentNode,
  name: string | null | undefined,
): OperationDefinitionNode {
  const definition = getOperationAST(document, name);
  if (!definition)
    throw new AppError('invalid_query', 'Set `operationName` to one operation of the document.');
  return definition;
}

function parseWithinLimits(source: string | Source): DocumentNode {
  try {
    return parse(source, { maxTokens: MAX_DOCUMENT_TOKENS });
  } catch (error) {
    // The parser recurses, so thousands of nested brackets overflow its stack.
    const { message, positions, source } =
      error instanceof GraphQLError ? error : new GraphQLError('The document is nested too deeply.');
    const extensions = { code: 'invalid_query', http: { status: 400, spec: true } };
    throw new GraphQLError(message, { positions, source, extensions });
  }
}
