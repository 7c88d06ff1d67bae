import { defineConfig } from '@playwright/test';
import { launchOptions } from './e2e/browser/support/chromium.ts';

export default defineConfig({
  testDir: 'e2e/browser',
  globalSetup: './e2e/browser/support/global-setup.ts',
  workers: 2,
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  use: {
    launchOptions,
    viewport: { width: 1360, height: 850 },
    actionTimeout: 20_000,
    locale: 'en-GB',
    screenshot: 'only-on-failure',
  },
});
