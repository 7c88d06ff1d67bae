import { readFile } from 'node:fs/promises';
import { newSecret } from '../access/secrets.ts';
import { type App, openApp } from '../app.ts';
import { AppError, messageOf } from '../platform/errors.ts';
import { reachPostgres } from './database.ts';
import { type Settings, settingsFrom } from './environment.ts';
import { announceLocalServer } from './local-server.ts';

export interface ServeOptions {
  worker: boolean;
  config?: string;
}

export async function serve({ worker, config }: ServeOptions): Promise<void> {
  const localToken = newSecret('wb');
  const firstBootDocument = config === undefined ? undefined : await readFirstBoot(config);
  const settings = { ...settingsFrom(process.env), localToken, firstBootDocument };
  await runUntilStopped(settings, async (app, stack) => {
    const { startApiServer } = await import('../api/server.ts');
    const server = await startApiServer(app);
    stack.defer(server.close);
    stack.defer(await announceLocalServer(settings.dataDir, { url: server.url, token: localToken }));
    if (worker) app.startWorker();

    const firstAdmin = await app.access.inviteFirstAdmin();
    const link = firstAdmin && `${settings.publicUrl ?? server.url}${firstAdmin.path}`;
    const welcome = link ? `Create the first admin with this one-time link:\n\n  ${link}\n` : '';
    app.log.info({ url: server.url, worker }, 'serving');
    // For people, so it goes to stderr and leaves stdout to the JSON log.
    console.error(`\nWatchbill is running at ${server.url}\n${welcome}`);
  });
}

export async function work(): Promise<void> {
  await runUntilStopped(settingsFrom(process.env), async (app) => {
    app.startWorker();
    app.log.info({ slots: app.config.workerSlots }, 'working');
    console.error('Watchbill worker is running');
  });
}

function readFirstBoot(path: string): Promise<string> {
  return readFile(path, 'utf8').catch((error: unknown) => {
    throw new AppError('invalid_input', `Cannot read the --config file: ${messageOf(error)}`);
  });
}

/** Opens the app, waits for SIGTERM or SIGINT, then closes everything in the reverse of the order that it opened in. */
async function runUntilStopped(
  settings: Settings,
  start: (app: App, stack: AsyncDisposableStack) => Promise<void>,
): Promise<void> {
  const stopRequested = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  const stack = new AsyncDisposableStack();
  try {
    const postgres = await reachPostgres(settings);
    stack.defer(postgres.stop);
    const app = await openApp({ ...settings, databaseUrl: postgres.url });
    stack.defer(app.close);
    await start(app, stack);
    app.log.info({ signal: await stopRequested }, 'draining');
  } finally {
    await stack.disposeAsync();
  }
}
