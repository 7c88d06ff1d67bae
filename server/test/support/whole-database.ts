import pg from 'pg';
import { unpack } from '../../src/runs/ledger/packing.ts';

/** Every row of every table as text, with packed ledgers unpacked, to search for what must not be there. */
export async function wholeDatabase(url) {
  const client = new pg.Client(url);
  await client.connect();
  const { rows: tables } = await client.query(
    `SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables
     WHERE schemaname NOT IN ('pg_catalog', 'information_schema')`,
  );
  let text = '';
  for (const { name } of tables)
    text += JSON.stringify((await client.query(`SELECT t::text FROM ${name} t`)).rows);
  const { rows: packed } = await client.query(
    'SELECT packed_ledger FROM run WHERE packed_ledger IS NOT NULL',
  );
  await client.end();
  return text + JSON.stringify(packed.map((row) => unpack(row.packed_ledger)));
}
