import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { graphql, rootFields, schema } from '../support/schema-walk.ts';

test('the fixed names are kept', () => {
  const fixed = graphql.buildSchema(
    readFileSync(new URL('fixtures/fixed-names.graphql', import.meta.url), 'utf8'),
  );
  const breaking = graphql
    .findSchemaChanges(fixed, schema)
    .filter(({ type }) => type in graphql.BreakingChangeType);
  expect(breaking.map(({ description }) => description)).toEqual([]);
});

test('every root field has a description', () => {
  expect(rootFields.filter(({ field }) => !field.description).map(({ name }) => name)).toEqual([]);
});
