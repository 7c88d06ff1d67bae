// Builds whatever is out of date, then becomes `watchbill serve`.
import { buildClient, generate } from './steps.ts';

generate();
buildClient();

// npm swallows the `--` that comes before a script's own arguments, and pnpm passes it on.
const args = process.argv.slice(2).filter((arg) => arg !== '--');
process.argv.splice(2, Infinity, 'serve', ...args);
await import('../server/src/cli/main.ts');
