/** A clock that stands still until it is moved: for schedules, and for the sleeps, timeouts and retries of runs. */
export function movableClock() {
  let time = Date.now();
  const timers = new Set();
  function ringDue() {
    for (const timer of [...timers].sort((a, b) => a.at - b.at))
      if (timer.at <= time && timers.delete(timer)) timer.action();
  }
  return {
    now: () => new Date(time),
    nowIn: async () => new Date(time),
    steady: () => time,
    at(at, action) {
      const timer = { at, action };
      timers.add(timer);
      if (at <= time) setImmediate(ringDue);
      return () => void timers.delete(timer);
    },
    advance(ms) {
      time += ms;
      ringDue();
    },
    onStep() {},
    start() {},
    async stop() {},
  };
}

/** A running clock whose time of day is `ahead()` milliseconds fast. */
export function shiftedClock(ahead) {
  const now = () => new Date(Date.now() + ahead());
  return {
    ...movableClock(),
    now,
    nowIn: async () => now(),
    steady: Date.now,
    at(at, action) {
      const timer = setTimeout(() => action(), Math.min(at - Date.now(), 2 ** 31 - 1));
      return () => clearTimeout(timer);
    },
  };
}
