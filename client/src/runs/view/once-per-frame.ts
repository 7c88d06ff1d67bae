/** A hidden tab draws no frames, and its work must not pile up meanwhile. */
const LONGEST_WAIT_MS = 250;

/** However often the returned function is called, `work` runs once before the next frame. */
export function oncePerFrame(work: () => void): () => void {
  let pending: { frame: number; timer: ReturnType<typeof setTimeout> } | undefined;

  function run(): void {
    cancelAnimationFrame(pending?.frame ?? 0);
    clearTimeout(pending?.timer);
    pending = undefined;
    work();
  }

  return () =>
    void (pending ??= { frame: requestAnimationFrame(run), timer: setTimeout(run, LONGEST_WAIT_MS) });
}
