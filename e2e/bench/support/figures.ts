export function percentile(values, fraction) {
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * fraction), values.length - 1)];
}

export const median = (values) => percentile(values, 0.5);

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs the sides in turn, so that a slow spell on the machine hits all of them. Gives each side's median. */
export async function interleaved({ warmUps = 2, rounds = 7 }, sides) {
  const samples = Object.fromEntries(Object.keys(sides).map((name) => [name, []]));
  for (let round = -warmUps; round < rounds; round++) {
    for (const [name, side] of Object.entries(sides)) {
      const value = await side();
      if (round >= 0) samples[name].push(value);
    }
  }
  return Object.fromEntries(Object.entries(samples).map(([name, values]) => [name, median(values)]));
}

export const whole = (value) => Math.round(value).toLocaleString('en-US');
export const millis = (ms) =>
  ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms < 100 ? 1 : 0)} ms`;
export const times = (ratio) => `${ratio.toFixed(1)}×`;

/** A row that compares two times. */
export function against(work, { ours, peer }, name, target) {
  const ratio = peer / ours;
  return {
    work,
    ours: millis(ours),
    peer: `${name}: ${millis(peer)}`,
    result: times(ratio),
    target: `${target}×`,
    met: ratio >= target,
  };
}
