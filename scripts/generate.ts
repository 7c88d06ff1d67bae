// Writes everything that is derived from the source: the Prisma client, schema.graphql and the client's types for it.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { minifyIntrospection, outputIntrospectionFile } from '@gql.tada/internal';
import { introspectionFromSchema, lexicographicSortSchema, printSchema } from 'graphql';

execFileSync(process.execPath, ['node_modules/prisma/build/index.js', 'generate'], {
  stdio: ['ignore', 'ignore', 'inherit'],
  // Naming any existing file stops Prisma from downloading a schema engine that generation does not use.
  env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' },
});

const schema = lexicographicSortSchema((await import('../server/src/api/schema.ts')).schema);
writeFileSync('schema.graphql', `${printSchema(schema)}\n`);

mkdirSync('client/src/graphql/generated', { recursive: true });
writeFileSync(
  'client/src/graphql/generated/introspection.d.ts',
  outputIntrospectionFile(minifyIntrospection(introspectionFromSchema(schema)), {
    fileType: '.d.ts',
    shouldPreprocess: true,
  }),
);
