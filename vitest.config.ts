import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['server/test/**/*.test.ts', 'client/src/**/*.test.ts', 'e2e/**/*.test.ts'],
    globalSetup: 'server/test/support/global-setup.ts',
    // Many tests mostly wait, on leases and on other processes, so there are more workers than a small machine has cores.
    maxWorkers: 3,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
    // Node runs the server's TypeScript itself, as it does in a checkout, and starts much faster than through Vite.
    server: { deps: { external: [/server\/src\//] } },
  },
});
