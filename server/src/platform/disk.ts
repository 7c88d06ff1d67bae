// Keeps the embedded Postgres from running out of disk.
//
// Postgres stops altogether when it cannot write its log, and even a delete needs room. So Watchbill stops storing new
// work while some is left. Another program can still take that, so a reserve file is held back too. It is given up when
// Postgres would otherwise stop, or when an admin frees space, and is made again once there is plenty.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm, statfs, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { type Background, createLoop } from './background.ts';
import type { Config } from './config.ts';
import { AppError } from './errors.ts';

export interface DiskRoom {
  /** `full` is below the least that must stay free. */
  level: 'ample' | 'low' | 'full';
  freeBytes: number;
  totalBytes: number;
}

export interface Disk extends Background {
  /** As of a moment ago. Undefined when the database is on a disk that this process cannot see. */
  room(): DiskRoom | undefined;
  measure(): Promise<DiskRoom | undefined>;
  isFull(): boolean;
  /** Resolves at once unless the disk is full. */
  untilRoom(): Promise<void>;
  /** Gives up the reserve for work that frees space. New work stays stopped until that is done. */
  lendingReserve(work: () => Promise<void>): Promise<void>;
}

const MB = 1e6;
const LOOK_INTERVAL_MS = 250;
const DEFAULT_MIN_FREE_MB = 128;
/** Four files of Postgres's log. */
const RESERVE_MB = 68;
const LAST_BYTES = 34 * MB;
const LOW_SHARE = 0.1;
const MOST_LOW_BYTES = 5000 * MB;

export function diskFullError(): AppError {
  return new AppError(
    'disk_full',
    "The database's disk is full, so this cannot be stored. An admin can free space in Settings → Storage.",
  );
}

export function createDisk(config: Config, log: Logger): Disk {
  const folder = config.databaseFolder;
  let room: DiskRoom | undefined;
  let loans = 0;
  const isFull = () => loans > 0 || room?.level === 'full';

  async function measure(): Promise<DiskRoom | undefined> {
    if (!folder) return undefined;
    return (room = await roomIn(folder, config.minFreeMb));
  }

  const watching = createLoop({
    name: 'watching the disk',
    log,
    intervalMs: LOOK_INTERVAL_MS,
    async pass() {
      const found = await measure();
      if (!found || !folder) return;
      await giveUpReserveIfNeeded(folder, found);
      if (found.level === 'ample' && loans === 0 && !existsSync(reserveIn(folder))) await makeReserve(folder);
    },
  });

  return {
    start: () => (folder ? watching.start() : undefined),
    stop: watching.stop,
    room: () => room,
    measure,
    isFull,
    async untilRoom() {
      while (isFull()) await sleep(LOOK_INTERVAL_MS).then(measure);
    },
    async lendingReserve(work) {
      if (!folder || !isFull()) return work();
      loans++;
      try {
        await rm(reserveIn(folder), { force: true });
        await work();
        await measure();
      } finally {
        loans--;
      }
    },
  };
}

/** Also called before Postgres starts, which it could not do on a disk with nothing left. */
export async function giveUpReserveIfNeeded(folder: string, room?: DiskRoom): Promise<void> {
  if (!existsSync(reserveIn(folder))) return;
  if ((room ?? (await roomIn(folder))).freeBytes < LAST_BYTES) await rm(reserveIn(folder), { force: true });
}

async function roomIn(folder: string, minFreeMb = DEFAULT_MIN_FREE_MB): Promise<DiskRoom> {
  const { bavail, blocks, bsize } = await statfs(folder);
  const [freeBytes, totalBytes] = [bavail * bsize, blocks * bsize];
  const lowBytes = Math.max(2 * minFreeMb * MB, Math.min(totalBytes * LOW_SHARE, MOST_LOW_BYTES));
  const level = freeBytes < minFreeMb * MB ? 'full' : freeBytes < lowBytes ? 'low' : 'ample';
  return { level, freeBytes, totalBytes };
}

function reserveIn(folder: string): string {
  return join(folder, 'reserve');
}

/** Random, so that a filesystem that compresses still sets the room aside. */
function makeReserve(folder: string): Promise<void> {
  return writeFile(reserveIn(folder), Array<Buffer>(RESERVE_MB).fill(randomBytes(MB)));
}
