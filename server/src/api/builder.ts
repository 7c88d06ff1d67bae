import SchemaBuilder from '@pothos/core';
import PrismaPlugin from '@pothos/plugin-prisma';
import RelayPlugin from '@pothos/plugin-relay';
import ScopeAuthPlugin, { type AuthFailure, AuthScopeFailureType } from '@pothos/plugin-scope-auth';
import { Temporal } from 'temporal-polyfill';
import { type Ability, may, refusalOf } from '../access/policy.ts';
import { AppError, type Failure } from '../platform/errors.ts';
import { getDatamodel, type default as PrismaTypes } from '../platform/generated/pothos.ts';
import { isJsonObject, type Json, type JsonObject } from '../platform/json.ts';
import { type Context, unauthenticated } from './context.ts';
import { jsonOfLiteral } from './numerals.ts';

export const MAX_PAGE_SIZE = 500;
export const DEFAULT_PAGE_SIZE = 50;

export const builder = new SchemaBuilder<{
  Context: Context;
  PrismaTypes: PrismaTypes;
  DefaultFieldNullability: false;
  DefaultEdgesNullability: false;
  DefaultNodeNullability: false;
  /**
   * Every root field names one: `public`, or an ability without which the field is of no use. Which folder, vault or
   * row a person may touch is for the service to ask.
   */
  AuthScopes: { may: Ability; public: boolean };
  Scalars: {
    ID: { Input: string; Output: string };
    DateTime: { Input: Date; Output: Date };
    JSON: { Input: Json; Output: unknown };
  };
}>({
  plugins: [ScopeAuthPlugin, RelayPlugin, PrismaPlugin],
  defaultFieldNullability: false,
  relay: {
    nodesOnConnection: true,
    nodeQueryOptions: false,
    nodesQueryOptions: false,
    edgesFieldOptions: { nullable: false },
    nodeFieldOptions: { nullable: false },
  },
  prisma: {
    client: ({ services }) => services.db.prisma,
    dmmf: getDatamodel(),
    maxConnectionSize: MAX_PAGE_SIZE,
    defaultConnectionSize: DEFAULT_PAGE_SIZE,
  },
  scopeAuth: {
    authorizeOnSubscribe: true,
    authScopes: ({ viewer }) => ({ public: true, may: (ability) => viewer !== null && may(viewer, ability) }),
    unauthorizedError: (_parent, { viewer }, _info, { failure }) =>
      viewer ? refusalOf(missingIn(failure)) : unauthenticated(),
  },
});

function missingIn(failure: AuthFailure | undefined): Ability {
  if (failure?.kind === AuthScopeFailureType.AuthScope) return failure.parameter as Ability;
  return failure && 'failures' in failure ? missingIn(failure.failures[0]) : 'administer';
}

builder.queryType({});
builder.mutationType({});
builder.subscriptionType({});

builder.scalarType('DateTime', {
  description: 'An ISO 8601 time with a zone, such as 2027-03-01T09:00:00Z.',
  serialize: (value) => value.toISOString(),
  parseValue(value) {
    try {
      // Date.parse would read 30 February as 2 March.
      return new Date(Temporal.Instant.from(value as string).epochMilliseconds);
    } catch {
      throw new AppError('invalid_input', 'Write a real time with its zone, such as 2027-03-01T09:00:00Z.');
    }
  },
});

builder.scalarType('JSON', {
  description: 'Any JSON value. A number keeps all its digits.',
  serialize: (value) => value,
  parseValue: (value) => value as Json,
  parseLiteral: jsonOfLiteral,
});

export const FailureType = builder.objectRef<Failure>('Failure').implement({
  description: 'Why something failed or cannot start.',
  fields: (t) => ({
    code: t.exposeString('code', { description: 'Stable and lower-case.' }),
    message: t.exposeString('message'),
  }),
});

/** Narrows a JSON argument that must be an object. */
export function objectArgument(name: string, value: Json | undefined): JsonObject | undefined {
  if (value == null || isJsonObject(value)) return value ?? undefined;
  throw new AppError('invalid_input', `\`${name}\` must be a JSON object, such as {"name": "value"}.`);
}
