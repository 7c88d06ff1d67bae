import { readFile } from 'node:fs/promises';
import { flushCompileCache } from 'node:module';
import { newSecret } from '../access/secrets.ts';
import { SAFE_TOKEN_LENGTH } from '../access/token-guesses.ts';
import { type App, openApp } from '../app.ts';
import { AppError, messageOf } from '../platform/errors.ts';
import { watchbillCommand } from '../platform/own-command.ts';
import { takeTurns } from '../platform/take-turns.ts';
import { reachPostgres } from './database.ts';
import { type Settings, settingsFrom } from './environment.ts';
import { announceLocalServer } from './local-server.ts';
import { createServerLog } from './log.ts';
import { drainOnSignal, listenForStop } from './stopping.ts';

export interface ServeOptions {
  worker: boolean;
  config?: string;
}

export async function serve({ worker, config }: ServeOptions): Promise<void> {
  const localToken = newSecret('wb');
  const firstBootDocument = config === undefined ? undefined : await readFirstBoot(config);
  const settings = { ...settingsFrom(process.env), localToken, firstBootDocument };
  // Loads while Postgres starts. A worker never loads it.
  const loadingApi = import('../api/server.ts');
  await runUntilStopped(settings, async (app, stack) => {
    const { startApiServer } = await loadingApi;
    const server = await startApiServer(app);
    stack.defer(server.close);
    const withdraw = await app.db.transaction(async (tx) => {
      await takeTurns(tx, 'watchbill local servers');
      return announceLocalServer(settings.dataDir, { url: server.url, token: localToken });
    });
    stack.defer(withdraw);
    if (worker) app.startWorker();
    if (settings.adminToken && settings.adminToken.length < SAFE_TOKEN_LENGTH) {
      app.log.warn(
        `WATCHBILL_ADMIN_TOKEN could be guessed. Use ${SAFE_TOKEN_LENGTH} random characters or more.`,
      );
    }

    const firstAdmin = await app.access.inviteFirstAdmin();
    const link = firstAdmin && `${settings.publicUrl ?? server.url}${firstAdmin.path}`;
    const welcome = link ? `Create the first admin with this one-time link:\n\n  ${link}\n` : '';
    app.log.info({ url: server.url, worker }, 'serving');
    // For people, so it goes to stderr and leaves stdout to the JSON log.
    console.error(`\nWatchbill is running at ${server.url}\n${welcome}`);
  });
}

export async function work(): Promise<void> {
  await runUntilStopped({ ...settingsFrom(process.env), workerOnly: true }, async (app) => {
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

/** Opens the app, waits for a signal, drains, then closes everything in the reverse of the order that it opened in. */
async function runUntilStopped(
  settings: Settings,
  start: (app: App, stack: AsyncDisposableStack) => Promise<void>,
): Promise<void> {
  const log = createServerLog(settings.logLevel);
  const stop = listenForStop();
  const postgres = await reachPostgres(settings, log);
  const stack = new AsyncDisposableStack();
  let app: App;
  try {
    app = await openApp({ ...settings, databaseUrl: postgres.url }, { log });
    stack.defer(app.close);
    // Once it has said that it is running, no outage may end it.
    const hold = await app.holds.read();
    await start(app, stack);
    if (hold) tellOfHold(app, hold);
  } catch (error) {
    await stack.disposeAsync().finally(postgres.stop);
    throw error;
  }
  // Node would write it only on a clean exit.
  flushCompileCache();

  const drained = await drainOnSignal(app, stop, settings.drainSeconds, () => stack.disposeAsync());
  // What was cut short is still running, and would only report that its database has gone.
  log.level = 'silent';
  await postgres.stop();
  process.exit(drained ? 0 : 1);
}

function tellOfHold({ log }: App, hold: object): void {
  log.warn(hold, 'on hold after a restore: nothing fires or goes on until an admin releases it');
  console.error(
    `It is on hold after a restore, so nothing fires or goes on. Release it in the app, or with \`${watchbillCommand()} hold release\`.`,
  );
}
