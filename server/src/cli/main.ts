import { Command } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { AppError } from '../platform/errors.ts';
import type { ServeOptions } from './serve.ts';

// Each command imports its own code when it runs, so that the client commands never load the server.
const program = new Command('watchbill')
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError('Add --help to see the usage.');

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

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof AppError ? error.message : error);
  process.exitCode = 1;
}
