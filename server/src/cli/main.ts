import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { AppError } from '../platform/errors.ts';
import { packageRoot } from '../platform/package-root.ts';
import type { ServeOptions } from './serve.ts';

// Not in Node's default place, the shared temporary folder, where another account could plant code.
enableCompileCache(join(packageRoot, 'node_modules/.cache/compiled'));
const { Command, Option } = await import('commander');
const { registerClientCommands } = await import('./client/commands.ts');

// Each command imports its own code when it runs, so that the client commands never load the server.
const program = new Command('watchbill')
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError('Add --help to see the usage.');

await registerClientCommands(program, process.argv.slice(2));

program.commandsGroup('Running the server:');

program
  .command('serve')
  .description('run the API, the web app and a worker')
  .option('--no-worker', 'leave the worker out')
  .option('--config <file>', 'on first boot, import agents, workflows and schedules from this file')
  .action(async (options: ServeOptions) => (await import('./serve.ts')).serve(options));

program
  .command('worker')
  .description('run a worker only')
  .action(async () => (await import('./serve.ts')).work());

program
  .command('backup')
  .description('save the database, without its master key, also while the server runs')
  .argument('[file]', 'where to write it (default: watchbill-<time>.tar)')
  // What every backup now does. Scripts that were written for 0.2.0 pass it.
  .addOption(new Option('--no-key').hideHelp())
  .option('--json', 'print the result as JSON')
  .action(async (file?: string, options = {}) => (await import('./backup.ts')).backup(file, options));

program
  .command('restore')
  .description('load a backup into an empty data folder or database, on hold')
  .argument('<file>', 'a file that `backup` wrote')
  .option('--key-file <file>', "its master key (default: WATCHBILL_SECRET_KEY, else the data folder's)")
  .option('--without-key', 'if that key is lost, restore everything but the secrets')
  .option('--json', 'print the result as JSON')
  .action(async (file: string, options = {}) => (await import('./restore.ts')).restore(file, options));

program
  .command('reset-password')
  .description('print a one-time link that sets a new password')
  .argument('[email]', 'whose password (default: the only admin)')
  .action(async (email?: string) => (await import('./reset-password.ts')).resetPassword(email));

program
  .command('rotate-key')
  .description('replace the master key')
  .action(async () => (await import('./rotate-key.ts')).rotateKey());

try {
  await program.parseAsync();
} catch (error) {
  // A stack helps with a fault of ours, but not with a refusal or a file that cannot be opened.
  const speaksForItself = error instanceof AppError || (error instanceof Error && 'syscall' in error);
  console.error(speaksForItself ? error.message : error);
  process.exitCode = 1;
}
