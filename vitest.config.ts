import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** The package tests take minutes, so they start first. The fault trial wants the machine to itself, so it goes last. */
class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification) =>
      Number(moduleId.includes('e2e/chaos')) - Number(moduleId.includes('e2e/package'));
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    include: ['server/test/**/*.test.ts', 'client/src/**/*.test.ts', 'e2e/**/*.test.ts'],
    globalSetup: 'server/test/support/global-setup.ts',
    // Many tests mostly wait, on leases and on other processes, so there are more workers than a small machine has cores.
    maxWorkers: 4,
    sequence: { sequencer: SlowestFirst },
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
    // Node runs the server's TypeScript itself, as it does in a checkout, and starts much faster than through Vite.
    server: { deps: { external: [/server\/src\//] } },
  },
});
