// A query's cost counts values, and says nothing of their size: 300 outputs are cheap to ask for, and a gigabyte to send.
// So every reply is measured before it is sent. That alone would come too late for the long values, which is why their
// resolvers fetch them through the operation's `Reply`, and it stops fetching as soon as the limit is passed.

import type { ExecutionResult } from 'graphql';
import pLimit, { type LimitFunction } from 'p-limit';
import { AppError } from '../platform/errors.ts';

const MAX_REPLY_BYTES = 32 * 1024 * 1024;
/** JSON's longest escape, as in `\u0001`. */
const MOST_BYTES_PER_CHARACTER = 6;
const FETCHES_AT_ONCE = 4;

/** The size of one operation's reply, or of one event of a subscription. */
export class Reply {
  #bytes = 0;
  #turns: LimitFunction | undefined;

  /** For a value whose size is known. Its siblings are counted first, so a list that is too large fetches nothing. */
  async fetch<T>(bytes: number, read: () => T | Promise<T>): Promise<T> {
    this.#bytes += bytes;
    await Promise.resolve();
    this.#refuseIfTooLarge();
    return read();
  }

  /** For a value whose size is known only once it has been read. */
  fetchInTurn<T>(read: () => Promise<T>): Promise<T> {
    return (this.#turns ??= pLimit(FETCHES_AT_ONCE))(async () => {
      this.#refuseIfTooLarge();
      const value = await read();
      this.#bytes += roughLengthOf(value);
      return value;
    });
  }

  /** Throws in place of a result that is too large. The next result starts afresh. */
  checked(result: ExecutionResult): ExecutionResult {
    this.#refuseIfTooLarge();
    this.#bytes = roughLengthOf(result.data);
    if (this.#bytes <= MAX_REPLY_BYTES && this.#bytes * MOST_BYTES_PER_CHARACTER > MAX_REPLY_BYTES)
      this.#bytes = Buffer.byteLength(JSON.stringify(result.data));
    this.#refuseIfTooLarge();
    this.#bytes = 0;
    return result;
  }

  #refuseIfTooLarge(): void {
    if (this.#bytes <= MAX_REPLY_BYTES) return;
    throw new AppError(
      'reply_too_large',
      'The reply would pass the limit of 32 MB. Ask for smaller pages with `first` and `after`, or for fewer fields. ' +
        'For a run\'s outputs, use `nodesAt(path: "", first: 5)` or `node(path:)`. A mutation has still taken effect.',
    );
  }
}

/** About the length of its JSON, before escapes. It is found without making that text. */
function roughLengthOf(value: unknown): number {
  if (typeof value === 'string') return value.length + 3;
  if (typeof value !== 'object' || value === null) return 8;
  let length = 2;
  if (Array.isArray(value)) for (const item of value) length += roughLengthOf(item);
  else
    for (const key in value)
      length += key.length + 3 + roughLengthOf((value as Record<string, unknown>)[key]);
  return length;
}
