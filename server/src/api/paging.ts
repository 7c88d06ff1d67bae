import {
  type DefaultConnectionArguments,
  type ResolveCursorConnectionArgs,
  resolveCursorConnection,
} from '@pothos/plugin-relay';
import type { z } from 'zod';
import { AppError } from '../platform/errors.ts';
import { isJsonObject } from '../platform/json.ts';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from './builder.ts';

/** A column that can be null takes the long form. */
type Sort = 'asc' | 'desc' | { sort: 'asc'; nulls: 'last' };
type Order = Record<string, Sort | undefined>;

interface PageQuery {
  cursor?: object;
  take?: number;
  where?: object;
  orderBy: Order | Order[];
}

/**
 * Turns a query's cursor into a bound on its sort columns, all of which the cursor must hold. Prisma's own cursor
 * gives an empty page once its row is deleted, drops a row once its row leaves the filter, and may page in memory.
 */
export function seeking<Query extends PageQuery>(query: Query): Query {
  const { cursor, take = 0, where = {}, orderBy } = query;
  if (!cursor) return query;
  // A compound key's values are one level down.
  const at = Object.assign({}, cursor, ...Object.values(cursor).filter(isJsonObject)) as Record<
    string,
    unknown
  >;
  const columns = [orderBy].flat().flatMap((order) => Object.entries(order));
  const later = columns.flatMap(([column, sort], index) => {
    const ties = Object.fromEntries(columns.slice(0, index).map(([earlier]) => [earlier, at[earlier]]));
    return testsBeyond(at[column], sort, take < 0).map((test) => ({ ...ties, [column]: test }));
  });
  return { ...query, cursor: undefined, skip: undefined, where: { AND: [where, { OR: later }] } };
}

function testsBeyond(value: unknown, sort: Sort | undefined, backwards: boolean): (object | null)[] {
  const upwards = (sort === 'desc') === backwards;
  if (value === null) return upwards ? [] : [{ not: null }];
  if (!upwards) return [{ lt: value }];
  return typeof sort === 'object' ? [{ gt: value }, null] : [{ gt: value }];
}

/** A connection whose order is no unique key. Its cursors hold the sort columns, which `placeSchema` picks from a row. */
export function sortedConnection<Place extends object, Row extends Place>(
  args: DefaultConnectionArguments,
  placeSchema: z.ZodType<Place>,
  find: (page: { cursor: Place | undefined; take: number }) => Promise<Row[]>,
): ReturnType<typeof resolveCursorConnection<Promise<Row[]>>> {
  const toCursor = (row: object) => Buffer.from(JSON.stringify(placeSchema.parse(row))).toString('base64url');
  function placeOf(cursor: string | undefined): Place | undefined {
    try {
      return cursor ? placeSchema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString())) : undefined;
    } catch {
      throw new AppError('invalid_input', 'That is not a cursor of this list. Pass one that it gave you.');
    }
  }
  return resolveCursorConnection(
    { args, defaultSize: DEFAULT_PAGE_SIZE, maxSize: MAX_PAGE_SIZE, toCursor },
    async ({ after, before, inverted, limit }: ResolveCursorConnectionArgs) => {
      const rows = await find({ cursor: placeOf(after ?? before), take: inverted ? -limit : limit });
      return inverted ? rows.reverse() : rows;
    },
  );
}
