import { expect, test } from 'vitest';
import { runChaos, SHORT } from './chaos.ts';

test('nothing is lost or repeated under faults', { timeout: 300_000 }, async () => {
  const { violations, summary } = await runChaos({ ...SHORT, seed: 1, notify: true });
  expect(violations).toEqual([]);
  expect(summary.scriptsRun).toBeGreaterThan(SHORT.runs);
});
