import { afterAll, expect, test } from 'vitest';
import { migrate } from '../../src/platform/migrate.ts';
import { startTestApp } from '../support/test-app.ts';
import { columnsInPrismaSchema, describeColumn, indexesInPrismaSchema } from '../support/prisma-schema.ts';

const app = await startTestApp({ worker: false });
afterAll(app.close);

const asPrismaWritesIt = (byDefault, type) =>
  byDefault
    ?.replace(/^nextval.*/, 'autoincrement()')
    .replace('CURRENT_TIMESTAMP', 'now()')
    .replace(/^'(.*)'::[\w[\] "]+$/, (_, value) =>
      type.startsWith('_') ? `[${value.slice(1, -1)}]` : value,
    );

test('the migrations make exactly the columns, types and defaults that the Prisma schema describes', async () => {
  // Prisma reads a null list as empty.
  const columns = await app.db.query(`
    SELECT table_name AS table, column_name AS column, udt_name AS type,
      is_nullable = 'YES' AND data_type <> 'ARRAY' AS "isOptional",
      CASE WHEN is_identity = 'YES' THEN 'nextval' ELSE column_default END AS "byDefault"
    FROM information_schema.columns WHERE table_schema = 'public' AND table_name <> 'migration'`);
  const described = columns.map((column) =>
    describeColumn({ ...column, byDefault: asPrismaWritesIt(column.byDefault, column.type) }),
  );
  expect(described.sort()).toEqual(columnsInPrismaSchema().sort());
});

test('and exactly its keys and indexes, beside the partial and computed ones that it cannot describe', async () => {
  const indexes = await app.db.query(`
    SELECT format('%s %s (%s)', relname, CASE WHEN indisprimary THEN 'id' WHEN indisunique THEN 'unique' ELSE 'index' END,
      (SELECT string_agg(attname, ', ' ORDER BY n) FROM unnest(indkey) WITH ORDINALITY AS key (attnum, n)
       JOIN pg_attribute USING (attnum) WHERE attrelid = indrelid AND n <= indnkeyatts)) AS name
    FROM pg_index JOIN pg_class ON pg_class.oid = indrelid
    WHERE relnamespace = 'public'::regnamespace AND relname <> 'migration' AND indpred IS NULL AND indexprs IS NULL`);
  expect(new Set(indexes.map(({ name }) => name))).toEqual(new Set(indexesInPrismaSchema()));
});

test('a database from a later version is refused', async () => {
  await app.db.query(`INSERT INTO migration (name) VALUES ('9999_future')`);
  await expect(migrate(app.db)).rejects.toMatchObject({ code: 'database_too_new' });
});
