import { type Logger, pino } from 'pino';
import { type Clock, systemClock } from './clock.ts';
import type { Config } from './config.ts';
import { type Database, openDatabase } from './database.ts';
import { createDisk, type Disk } from './disk.ts';
import { createFeed, type Feed } from './feed.ts';
import { type Jobs, openJobs } from './jobs.ts';
import { migrate } from './migrate.ts';
import { openSteadyClock, type SteadyClock } from './steady-clock.ts';

export interface Platform {
  config: Config;
  log: Logger;
  clock: Clock;
  steadyClock: SteadyClock;
  disk: Disk;
  db: Database;
  feed: Feed;
  jobs: Jobs;
}

export type PlatformOverrides = Partial<Pick<Platform, 'clock' | 'log'>>;

export async function openPlatform(
  config: Config,
  { clock = systemClock, log = pino({ level: config.logLevel }) }: PlatformOverrides,
): Promise<Platform & { close(): Promise<void> }> {
  const db = openDatabase(config.databaseUrl, log);
  const feed = createFeed(config, db, log);
  const disk = createDisk(config, log);
  let jobs: Jobs | undefined;

  async function close(): Promise<void> {
    await Promise.all([jobs?.close(), feed.stop(), disk.stop()]);
    await db.close();
  }

  try {
    await migrate(db);
    const steadyClock = await openSteadyClock(db, log);
    jobs = await openJobs({ config, db, feed, log, steadyClock });
    await disk.measure();
    feed.start();
    disk.start();
    return { config, log, clock, steadyClock, disk, db, feed, jobs, close };
  } catch (error) {
    await close();
    throw error;
  }
}
