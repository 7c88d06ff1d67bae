const LIMIT_MS = 1000;
/** Reading the processor's time is a system call, which most templates are too quick to need. */
const LOOK_EVERY_MS = 20;

/** Ends a template that computes for too long. Liquid's own limit goes by the clock, so a busy or frozen machine trips it. */
export class WorkLimit {
  #lookAt = performance.now() + LOOK_EVERY_MS;
  #start: NodeJS.CpuUsage | undefined;

  /** Liquid calls this before each tag. */
  check(): void {
    if (performance.now() < this.#lookAt) return;
    this.#lookAt = performance.now() + LOOK_EVERY_MS;
    const { user, system } = process.threadCpuUsage((this.#start ??= process.threadCpuUsage()));
    if ((user + system) / 1000 > LIMIT_MS) throw new Error('template render limit exceeded');
  }
}
