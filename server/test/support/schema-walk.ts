import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

// Loaded by Node, as the server's copy is: graphql-js refuses types from a second copy of itself.
export const graphql = createRequire(import.meta.url)('graphql');
export const schema = graphql.buildSchema(
  readFileSync(new URL('../../../schema.graphql', import.meta.url), 'utf8'),
);

export const rootFields = ['query', 'mutation', 'subscription'].flatMap((operation) =>
  Object.values(schema.getRootType(operation).getFields()).map((field) => ({
    operation,
    field,
    name: field.name,
  })),
);

/** The smallest value that the type accepts, with `word` for every id and text. */
function sampleOf(wrapped, word) {
  const type = graphql.getNullableType(wrapped);
  if (graphql.isListType(type)) return [];
  if (graphql.isEnumType(type)) return (type.getValue('RESEARCH') ?? type.getValues()[0]).name;
  if (graphql.isInputObjectType(type)) {
    const fields = Object.values(type.getFields());
    const needed = type.isOneOf ? fields.slice(0, 1) : fields.filter(graphql.isRequiredInputField);
    return Object.fromEntries(needed.map((field) => [field.name, sampleOf(field.type, word)]));
  }
  return { Int: 1, Float: 1, Boolean: false, JSON: {}, DateTime: '2030-01-01T00:00:00Z' }[type.name] ?? word;
}

/** Every field that needs no argument, down to this many objects. Connections do not count as a level. */
function selectionOf(wrapped, depth) {
  const type = graphql.getNamedType(wrapped);
  if (graphql.isLeafType(type)) return '';
  const isPaged = type.name.endsWith('Connection');
  const fields = Object.values(type.getFields()).flatMap((field) => {
    const isLeaf = graphql.isLeafType(graphql.getNamedType(field.type));
    const isSkipped =
      field.args.some(graphql.isRequiredArgument) || ['edges', 'pageInfo'].includes(field.name);
    if (isSkipped || depth === 0 || (depth === 1 && !isLeaf && !isPaged)) return [];
    const first = field.args.some(({ name }) => name === 'first') ? '(first: 3)' : '';
    return `${field.name}${first} ${selectionOf(field.type, isPaged ? depth : depth - 1)}`;
  });
  return `{ __typename ${fields.join(' ')} }`;
}

/** A request for a root field. With `everyArgument`, the optional ids and texts are given too. */
export function sampleOperation(
  { operation, field },
  { word = 'nothing', depth = 0, everyArgument = false } = {},
) {
  const isWord = ({ name, type }) =>
    ['ID', 'String'].includes(type.name) && !/^(after|before|expected)/.test(name);
  const args = field.args.filter(
    (each) => graphql.isRequiredArgument(each) || (everyArgument && isWord(each)),
  );
  const bracketed = (each) => (args.length > 0 ? `(${args.map(each).join(', ')})` : '');
  const valueOf = ({ name, type }) => [name, name === 'commandId' ? randomUUID() : sampleOf(type, word)];
  return [
    `${operation} ${bracketed(({ name, type }) => `$${name}: ${type}`)} {
      ${field.name} ${bracketed(({ name }) => `${name}: $${name}`)} ${selectionOf(field.type, depth)} }`,
    Object.fromEntries(args.map(valueOf)),
  ];
}
