import type { CombinedError } from '@urql/core';

/** A refusal from the server, or `unreachable` when no reply came. */
export class ApiError extends Error {
  readonly code: string;
  /** All of the error's `extensions`, such as a validation's `problems`. */
  readonly details: Record<string, unknown>;

  constructor(code: string, message: string, details: Record<string, unknown> = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

export function apiErrorOf(error: CombinedError | undefined): ApiError {
  const first = error?.graphQLErrors[0];
  if (!first) return new ApiError('unreachable', 'Watchbill cannot be reached. Check your connection.');
  const { code } = first.extensions;
  return new ApiError(typeof code === 'string' ? code : 'internal', first.message, first.extensions);
}

export function asApiError(thrown: unknown): ApiError {
  if (thrown instanceof ApiError) return thrown;
  return new ApiError('internal', thrown instanceof Error ? thrown.message : String(thrown));
}
