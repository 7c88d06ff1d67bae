import { expect, test } from 'vitest';
import { runChaos, SHORT } from './chaos.ts';

test.for([true, false])(
  'nothing is lost or repeated under faults, with NOTIFY: %s',
  { timeout: 300_000 },
  async (notify) => {
    const { violations, summary } = await runChaos({ ...SHORT, seed: 1, notify });
    expect(violations).toEqual([]);
    expect(summary.scriptsRun).toBeGreaterThan(SHORT.runs);
  },
);

test('the checker finds scripts that ran twice when fencing is broken', { timeout: 300_000 }, async () => {
  const { violations } = await runChaos({
    runs: 300,
    faults: 2,
    seed: 1,
    notify: true,
    only: 'lease',
    breakFencing: true,
  });
  expect(violations.join('\n')).toMatch(/ran 2 times|ran after it had finished/);
});
