import { randomUUID } from 'node:crypto';
import { GraphQLError } from 'graphql';
import type { Logger } from 'pino';
import { AppError } from '../platform/errors.ts';

/** What a caller may be told. An unexpected error goes to the log, and the caller gets only a reference to it. */
export function publicErrorOf(error: unknown, log: Logger): AppError {
  if (error instanceof AppError) return error;
  const reference = randomUUID();
  log.error({ err: error, reference }, 'request failed');
  return new AppError(
    'internal_error',
    `Something went wrong on the server. Try again, or look for ${reference} in its log.`,
  );
}

export function graphqlErrorOf(error: unknown, log: Logger): GraphQLError {
  let cause = error;
  while (cause instanceof GraphQLError && cause.originalError) cause = cause.originalError;
  if (cause instanceof GraphQLError) return error as GraphQLError;
  const { code, message, details } = publicErrorOf(cause, log);
  const { nodes, path } = error instanceof GraphQLError ? error : {};
  return new GraphQLError(message, { nodes, path, extensions: { ...details, code } });
}
