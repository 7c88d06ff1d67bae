import { expect, test } from 'vitest';
import { runChaos, SHORT } from './chaos.ts';

test.concurrent.each([true, false])(
  'nothing is lost or repeated under faults, with notifications %s',
  async (notify) => {
    const { violations, summary } = await runChaos({ ...SHORT, seed: 1, notify });
    expect(violations).toEqual([]);
    expect(summary.takeovers).toBeGreaterThan(0);
  },
  300_000,
);
