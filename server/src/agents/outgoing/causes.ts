import { messageOf } from '../../platform/errors.ts';

/** An error and what caused it, outermost first. */
export function causesOf(error: unknown): unknown[] {
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : (error as Error | null)?.cause;
  return cause ? [error, ...causesOf(cause)] : [error];
}

/** Network clients wrap the telling message, such as ECONNREFUSED, in ones like "fetch failed". */
export function reasonOf(error: unknown): string {
  return messageOf(causesOf(error).at(-1));
}
