import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { migrate } from '../../src/platform/migrate.ts';
import { startTestApp } from '../support/test-app.ts';

const app = await startTestApp({ worker: false });
afterAll(app.close);

/** Each model's columns, as `table.column` with a `?` when it may be null. Prisma reads a null list as empty. */
function columnsInPrismaSchema() {
  const source = readdirSync('prisma/schema')
    .map((file) => readFileSync(`prisma/schema/${file}`, 'utf8'))
    .join('\n');
  const models = [...source.matchAll(/^model (\w+) \{\n(.*?)^\}/gms)];
  const isRelation = (type) => models.some(([, name]) => name === type);
  return models.flatMap(([, , body]) => {
    const [, table] = /@@map\("(\w+)"\)/.exec(body);
    return [...body.matchAll(/^ +(\w+) +(\w+)(\?)?(?:.*@map\("(\w+)"\))?/gm)]
      .filter(([, , type]) => !isRelation(type))
      .map(([, field, , optional = '', column = field]) => `${table}.${column}${optional}`);
  });
}

test('the migrations make exactly the columns that the Prisma schema describes', async () => {
  const columns = await app.db.query(`
    SELECT table_name || '.' || column_name || CASE WHEN is_nullable = 'YES' AND data_type <> 'ARRAY' THEN '?' ELSE '' END AS name
    FROM information_schema.columns WHERE table_schema = 'public' AND table_name <> 'migration'`);
  expect(new Set(columns.map(({ name }) => name))).toEqual(new Set(columnsInPrismaSchema()));
});

test('a database from a later version is refused', async () => {
  await app.db.query(`INSERT INTO migration (name) VALUES ('9999_future')`);
  await expect(migrate(app.db)).rejects.toMatchObject({ code: 'database_too_new' });
});
