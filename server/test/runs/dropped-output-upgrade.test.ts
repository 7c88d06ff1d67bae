import { readFileSync } from 'node:fs';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';

const MIGRATION = new URL('../../../prisma/migrations/0019_dropped_output/migration.sql', import.meta.url);

test('an output that 0.2.0 dropped is still too large, and inputs that only look so are left alone', async () => {
  const client = new pg.Client(process.env.TEST_DATABASE_URL);
  await client.connect();
  onTestFinished(() => client.end());
  const inputs = { outputTooLarge: true };
  const states = [
    { status: 'SUCCEEDED', inputs, exitCode: 0, outputTooLarge: true, unsafeToRepeat: true },
    { status: 'SUCCEEDED', inputs },
  ];
  await client.query(
    `CREATE TEMPORARY TABLE run_event AS SELECT 'node' AS type, data, seq FROM unnest($1::text[]) WITH ORDINALITY AS given (data, seq)`,
    [states.map((state) => JSON.stringify(state))],
  );
  await client.query(readFileSync(MIGRATION, 'utf8'));
  const { rows } = await client.query('SELECT data::json FROM run_event ORDER BY seq');
  expect(rows.map(({ data }) => data)).toEqual([
    { status: 'SUCCEEDED', inputs, exitCode: 0, outputDropped: 'too_large', unsafeToRepeat: true },
    states[1],
  ]);
});
