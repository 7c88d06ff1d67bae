// Runs the named benchmarks, or all of them, on one Postgres with full durability.
import { readdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { startTestPostgres } from '../../server/test/support/postgres.ts';

const SUFFIX = '.bench.ts';
const all = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const names = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = names.filter((name) => !all.includes(name));
if (unknown.length > 0) {
  console.error(`There is no benchmark "${unknown[0]}". Choose from: ${all.join(', ')}.`);
  process.exit(2);
}

const postgres = await startTestPostgres();
process.env.TEST_DATABASE_URL = postgres.url;
console.log(
  `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`,
);
let failed = false;
for (const name of names) {
  console.log(`\n${name}\n\n| Work | Watchbill | Peer | Result | Target |\n| --- | --- | --- | --- | --- |`);
  try {
    const { measure } = await import(`./${name}${SUFFIX}`);
    for (const { work, ours, peer = '', result = '', target = '', met } of await measure()) {
      const verdict = met === undefined ? '' : met ? ': met' : ': MISSED';
      console.log(`| ${work} | ${ours} | ${peer} | ${result} | ${target}${verdict} |`);
      failed ||= met === false;
    }
  } catch (error) {
    console.error(error);
    failed = true;
  }
}
await postgres.stop();
process.exit(failed ? 1 : 0);
