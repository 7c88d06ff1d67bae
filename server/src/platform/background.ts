import type { Logger } from 'pino';

/** Work that goes on until it is stopped. `stop` resolves once the work in hand is done. */
export interface Background {
  start(): void;
  stop(): Promise<void>;
}

/** A sleep that can be cut short. A ring while nobody sleeps ends the next sleep, so none is lost. */
export class Alarm {
  #rung = false;
  #wake: (() => void) | undefined;

  readonly ring = (): void => {
    this.#rung = true;
    this.#wake?.();
  };

  /** Resolves true when rung, false when the time ran out. */
  async sleep(ms: number): Promise<boolean> {
    if (!this.#rung) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        timer = setTimeout(resolve, ms);
      });
      clearTimeout(timer);
    }
    const rung = this.#rung;
    this.#rung = false;
    return rung;
  }
}

export interface LoopOptions {
  name: string;
  log: Logger;
  intervalMs: number;
  /** One pass. It may return how many milliseconds to sleep instead of the interval. */
  pass(stopping: AbortSignal): Promise<number | void>;
  /** Subscribes `wake` to whatever should end a sleep early, and returns how to unsubscribe. */
  wakeOn?(wake: () => void): () => void;
}

/** A loop that outlives errors, such as a database outage. */
export function createLoop({
  name,
  log,
  intervalMs,
  pass,
  wakeOn,
}: LoopOptions): Background & { wake(): void } {
  const alarm = new Alarm();
  const stopping = new AbortController();
  let finished: Promise<void> | undefined;

  async function run(): Promise<void> {
    const unsubscribe = wakeOn?.(alarm.ring);
    while (!stopping.signal.aborted) {
      const pause = await pass(stopping.signal).catch((err: unknown) => log.error({ err }, `${name} failed`));
      if (pause !== 0) await alarm.sleep(pause ?? intervalMs);
    }
    unsubscribe?.();
  }

  return {
    wake: alarm.ring,
    start: () => void (finished ??= run()),
    async stop() {
      stopping.abort();
      alarm.ring();
      await finished;
    },
  };
}
