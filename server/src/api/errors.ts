import { randomUUID } from 'node:crypto';
import { PothosValidationError } from '@pothos/core';
import { type ExecutionResult, GraphQLError, type GraphQLFormattedError } from 'graphql';
import type { Logger } from 'pino';
import { isDiskFull, sqlStateOf } from '../platform/database.ts';
import { diskFullError } from '../platform/disk.ts';
import { AppError } from '../platform/errors.ts';

/** Refusals of a request as a whole. An error in one field leaves the status at 200. */
const HTTP_BY_CODE: Record<string, { status: number; spec?: true }> = {
  // `spec` keeps the status at 200 for clients that accept only application/json, as GraphQL over HTTP asks.
  query_too_deep: { status: 400, spec: true },
  query_too_costly: { status: 400, spec: true },
  reply_too_large: { status: 400, spec: true },
  page_too_large: { status: 400, spec: true },
  invalid_request: { status: 400 },
  request_too_large: { status: 413 },
  rate_limited: { status: 429 },
  internal_error: { status: 500 },
  disk_full: { status: 507 },
};

const CODE_BY_YOGA_CODE: Record<string, string> = {
  BAD_REQUEST: 'invalid_request',
  GRAPHQL_PARSE_FAILED: 'invalid_query',
  GRAPHQL_VALIDATION_FAILED: 'invalid_query',
  OPERATION_RESOLUTION_FAILURE: 'invalid_query',
};

const PRISMA_ROW_MISSING = 'P2025';
const POSTGRES_BAD_CHARACTER = '22021';

/** What a caller may be told. An unexpected error goes to the log, and the caller gets only a reference to it. */
export function publicErrorOf(error: unknown, log: Logger): AppError {
  if (error instanceof AppError) return error;
  if (isDiskFull(error)) return diskFullError();
  if ((error as { code?: unknown } | null)?.code === PRISMA_ROW_MISSING)
    return new AppError('not_found', 'What this refers to has been deleted.');
  if (sqlStateOf(error) === POSTGRES_BAD_CHARACTER) {
    return new AppError('invalid_input', 'An id, name or search cannot hold a NUL character. Leave it out.');
  }
  const reference = randomUUID();
  log.error({ err: error, reference }, 'request failed');
  return new AppError(
    'internal_error',
    `Something went wrong on the server. Try again, or look for ${reference} in its log.`,
  );
}

class PublicError extends GraphQLError {}

/** Gives each error a stable lower-case code and a message that is safe to send. Doing so twice changes nothing. */
export function withPublicErrors<Result extends ExecutionResult>(
  result: Result,
  log: Logger,
  onError: (code: string) => void,
): Result {
  if (!result.errors) return result;
  const errors = result.errors.map((error) => {
    if (error instanceof PublicError) return error;
    const { code, message, details } = explain(error, log);
    onError(code);
    const { nodes, source, positions, path } = error;
    const http = error.extensions.http ?? (path ? undefined : HTTP_BY_CODE[code]);
    return new PublicError(message, {
      nodes,
      source,
      positions,
      path,
      extensions: { ...details, code, http },
    });
  });
  return { ...result, errors };
}

/** Yoga takes the HTTP status out of the errors that it sends. Errors that go another way need the same. */
export function withoutHttpDetails(error: GraphQLError): GraphQLFormattedError {
  const { http, ...extensions } = error.extensions;
  return { ...error.toJSON(), extensions };
}

function explain(error: GraphQLError, log: Logger): AppError {
  const cause = rootCauseOf(error);
  if (cause instanceof AppError) return cause;
  // Pothos refuses a malformed cursor this way.
  if (cause instanceof PothosValidationError) return new AppError('invalid_input', cause.message);
  // Without a path, an error is about the request itself, and not about running a field.
  const aboutRequest = !error.path && (cause instanceof GraphQLError || error.extensions.code);
  return aboutRequest ? requestErrorOf(error) : publicErrorOf(cause, log);
}

function rootCauseOf(error: unknown): unknown {
  return error instanceof GraphQLError && error.originalError ? rootCauseOf(error.originalError) : error;
}

function requestErrorOf({ message, extensions }: GraphQLError): AppError {
  const code = typeof extensions.code === 'string' ? extensions.code : 'invalid_input';
  return new AppError(CODE_BY_YOGA_CODE[code] ?? code.toLowerCase(), withoutEchoedValue(message));
}

/** GraphQL quotes the input that it refuses, and that may be a whole credential. */
function withoutEchoedValue(message: string): string {
  return message.replace(/(?:,? found|(?<=a non string value)): .*/is, '.').replace(/([.?])\.$/, '$1');
}
