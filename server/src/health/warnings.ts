// What can be wrong with Watchbill itself. The app's banners, /healthz and the alarms all read these checks.
import ms from 'ms';
import type { Automations } from '../automations/automations.ts';
import { formatBytes } from '../platform/bytes.ts';
import { holdSetting } from '../platform/hold.ts';
import { isReadOnly } from '../platform/outage.ts';
import type { Platform } from '../platform/platform.ts';
import { countWorkers } from '../platform/workers.ts';
import type { Runs } from '../runs/runs.ts';
import { newestSize } from './sizes.ts';

export interface HealthDeps extends Platform {
  runs: Runs;
  automations: Automations;
}

export interface Check {
  code: string;
  title: string;
  /** The page where an admin can deal with it. */
  link?: string;
  /** It means that nothing can be stored, which fails /healthz. */
  stopsWrites?: boolean;
  /** Without this it is only shown, and not told to the channels. */
  alarm?: {
    /** The title of the notice that it is over. */
    over: string;
    /** It may pass by itself, as during a restart, so it is told only if it lasts. */
    waits?: boolean;
    /** The database could not store a notice. */
    unstored?: boolean;
  };
  /** What is wrong and what to do, or nothing. */
  find(): Promise<string | false | undefined>;
}

export interface Warning extends Omit<Check, 'find'> {
  message: string;
}

export const DEFAULT_PATIENCE_MS = 30_000;
const LATE_SECONDS = 60;
const NEARLY_FULL_SHARE = 0.9;
const STORAGE_PAGE = '/settings/storage';
const FREE_SPACE = 'An admin can free space in Settings → Storage.';

export function ownChecks({ config, db, disk, automations }: HealthDeps): Check[] {
  const isHeld = async () => (await holdSetting.read(db)) !== null;
  return [
    {
      code: 'disk_full',
      title: "The database's disk is full",
      link: STORAGE_PAGE,
      stopsWrites: true,
      alarm: { over: 'Watchbill has room again, and work goes on' },
      find: async () =>
        disk.isFull() &&
        `Nothing new starts, and runs in progress wait to store their results. ${FREE_SPACE}`,
    },
    {
      code: 'writes_refused',
      title: 'The database refuses to store anything',
      link: STORAGE_PAGE,
      stopsWrites: true,
      alarm: { over: 'The database takes writes again', unstored: true },
      async find() {
        if (performance.now() - db.diskFullAt() < (config.alarmPatienceMs ?? DEFAULT_PATIENCE_MS))
          return `Postgres says that its disk is full. Give it more room. ${FREE_SPACE}`;
        return (
          (await isReadOnly(db)) && 'Postgres is read-only. It may be a standby, or past a limit on its size.'
        );
      },
    },
    {
      code: 'disk_low',
      title: "The database's disk is nearly full",
      link: STORAGE_PAGE,
      alarm: { over: "The database's disk is no longer nearly full" },
      async find() {
        const room = disk.room();
        if (room)
          return room.level !== 'ample' && `It has ${formatBytes(room.freeBytes)} free. ${FREE_SPACE}`;
        if (!config.databaseRoomGb) return false;
        const [bytes, limit] = [await newestSize(db), config.databaseRoomGb * 1e9];
        return (
          bytes > limit * NEARLY_FULL_SHARE &&
          `It takes ${formatBytes(bytes)} of ${formatBytes(limit)}. ${FREE_SPACE}`
        );
      },
    },
    {
      code: 'no_worker',
      title: 'No worker is running',
      alarm: { over: 'A worker is running again', waits: true },
      find: async () =>
        (await countWorkers(db)) === 0 &&
        !(await isHeld()) &&
        'No schedule fires and no run goes on until one starts. Start a worker, or the server without --no-worker.',
    },
    {
      code: 'schedules_late',
      title: 'Schedules are late',
      alarm: { over: 'Schedules are on time again', waits: true },
      async find() {
        const seconds = await automations.scheduleLag();
        // A full disk or a missing worker says more.
        if (seconds < LATE_SECONDS || disk.isFull() || (await countWorkers(db)) === 0) return false;
        return `An automation has been due for ${ms(seconds * 1000, { long: true })}. Look at the workers' logs and load.`;
      },
    },
  ];
}
