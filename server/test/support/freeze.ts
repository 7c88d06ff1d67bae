/** Stops this thread as SIGSTOP would: time passes, and nothing runs. */
export function freezeFor(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
