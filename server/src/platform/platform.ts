import { type Logger, pino } from 'pino';
import { type Clock, openClock } from './clock.ts';
import type { Config } from './config.ts';
import { type Database, openDatabase } from './database.ts';
import { createDisk, type Disk } from './disk.ts';
import { createFeed, type Feed } from './feed.ts';
import { type Jobs, openJobs } from './jobs.ts';
import { migrate } from './migrate.ts';

export interface Platform {
  config: Config;
  log: Logger;
  clock: Clock;
  disk: Disk;
  db: Database;
  feed: Feed;
  jobs: Jobs;
}

export type PlatformOverrides = Partial<Pick<Platform, 'clock' | 'log'>>;

export async function openPlatform(
  config: Config,
  { clock: givenClock, log = pino({ level: config.logLevel }) }: PlatformOverrides,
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
    const clock = givenClock ?? (await openClock(db, log));
    jobs = await openJobs({ config, db, feed, log, clock });
    await disk.measure();
    feed.start();
    disk.start();
    return { config, log, clock, disk, db, feed, jobs, close };
  } catch (error) {
    await close();
    throw error;
  }
}
