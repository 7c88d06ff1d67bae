// A backup's unfinished work has most likely gone on since, on the original. So a restored database is on hold: no
// process starts its background work until an admin has said what to resume.
import { z } from 'zod';
import { type Background, createLoop } from './background.ts';
import type { Platform } from './platform.ts';
import { defineSetting } from './settings.ts';

const holdSchema = z.object({
  backupMadeAt: z.string(),
  /** Whatever was created up to this time came from the backup. */
  since: z.string(),
});

export type Hold = z.infer<typeof holdSchema>;

/** Only a restore sets it, and only into a database that no process uses. So a running process sees it end, never begin. */
export const holdSetting = defineSetting<Hold | null>('hold', holdSchema.nullable(), null);
export const HOLD_TOPIC = 'hold';

export interface HoldGate extends Pick<Background, 'stop'> {
  /** Starts the work now, or else when the hold is released. */
  start(work: Background[]): void;
}

export async function openHoldGate({ config, db, feed, log }: Platform): Promise<HoldGate> {
  let isHeld = (await holdSetting.read(db)) !== null;
  const held: Background[] = [];
  const watching = createLoop({
    name: 'waiting for the hold to be released',
    log,
    intervalMs: config.pollIntervalMs,
    wakeOn: (wake) => feed.subscribe(HOLD_TOPIC, null, wake),
    async pass(stopping) {
      if ((await holdSetting.read(db)) !== null || stopping.aborted) return;
      isHeld = false;
      log.info('the hold was released');
      for (const work of held) work.start();
      void watching.stop();
    },
  });
  return {
    start(works) {
      if (!isHeld) return works.forEach((work) => work.start());
      held.push(...works);
      watching.start();
    },
    stop: watching.stop,
  };
}
