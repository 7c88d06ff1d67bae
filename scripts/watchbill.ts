// The `watchbill` command of a checkout: builds what the command needs and is out of date, then becomes it.
import { buildClient, generate } from './steps.ts';

/** The rest are clients of the API, which load nothing that is generated. */
const SERVER_COMMANDS = ['serve', 'worker', 'backup', 'restore', 'reset-password', 'rotate-key'];
const command = process.argv.slice(2).find((arg) => !arg.startsWith('-')) ?? '';

const startedIn = process.cwd();
process.chdir(`${import.meta.dirname}/..`);
if (SERVER_COMMANDS.includes(command)) generate();
if (command === 'serve') buildClient();
process.chdir(startedIn);

await import('../server/src/cli/main.ts');
