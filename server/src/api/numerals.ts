// Numbers on their way into GraphQL. A value of the JSON scalar keeps its digits; an Int is an ordinary number.
import {
  type GraphQLSchema,
  type GraphQLType,
  getNamedType,
  isInputObjectType,
  Kind,
  type OperationDefinitionNode,
  typeFromAST,
  type ValueNode,
} from 'graphql';
import { isJsonObject, type Json, type JsonObject, numberFrom, Numeral } from '../platform/json.ts';

/** A JSON value that is written in the document itself. */
export function jsonOfLiteral(node: ValueNode, variables?: Readonly<Record<string, unknown>> | null): Json {
  switch (node.kind) {
    case Kind.INT:
    case Kind.FLOAT:
      return numberFrom(node.value);
    case Kind.LIST:
      return node.values.map((item) => jsonOfLiteral(item, variables) ?? null);
    case Kind.OBJECT:
      return Object.fromEntries(
        node.fields.map(({ name, value }) => [name.value, jsonOfLiteral(value, variables)]),
      );
    case Kind.VARIABLE:
      return variables?.[node.name.value] as Json;
    case Kind.NULL:
      return null;
    default:
      return node.value;
  }
}

/** The built-in scalars know nothing of Numerals, and `10.0` is a fair way to send an Int. */
export function fitVariables(
  schema: GraphQLSchema,
  { variableDefinitions = [] }: OperationDefinitionNode,
  variables: JsonObject,
): void {
  for (const { variable, type } of variableDefinitions) {
    const name = variable.name.value;
    if (Object.hasOwn(variables, name))
      variables[name] = fitted(variables[name] as Json, typeFromAST(schema, type));
  }
}

function fitted(value: Json, type: GraphQLType | undefined): Json {
  const named = getNamedType(type);
  if (!named || named.name === 'JSON') return value;
  if (value instanceof Numeral) return named.name === 'ID' ? String(value) : Number(value);
  if (Array.isArray(value)) return value.map((item) => (Array.isArray(item) ? item : fitted(item, named)));
  if (!isJsonObject(value) || !isInputObjectType(named)) return value;
  const fields = named.getFields();
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, fitted(inner, fields[key]?.type)]),
  );
}
