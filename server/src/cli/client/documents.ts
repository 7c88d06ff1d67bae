// The types of a query's result and variables, worked out from its text and the schema. None of this exists at run time.
import type { initGraphQLTada, ResultOf } from 'gql.tada';
import type { introspection } from '../../../../client/src/graphql/generated/introspection.d.ts';
import type { Json } from '../../platform/json.ts';

declare const parse: ReturnType<
  typeof initGraphQLTada<{
    introspection: introspection;
    disableMasking: true;
    scalars: { ID: string; DateTime: string; JSON: Json };
  }>
>;
// `parse` is overloaded, so its result can be named only through a call.
const _parsed = <const Query extends string>(query: Query) => parse(query);
type Parsed<Query extends string> = ReturnType<typeof _parsed<Query>>;

export type DataOf<Query extends string> = ResultOf<Parsed<Query>>;

/** One row of the connection that the query calls `page`. */
export type RowOf<Query extends string> =
  DataOf<Query> extends { page: { nodes: (infer Row)[] } } ? Row : never;
