import { chromium } from '@playwright/test';
import { build } from 'vite';
import { startServerProcess } from '../../../server/test/support/server-process.ts';
import { launchOptions } from '../../browser/support/chromium.ts';
import { createAdmin } from '../../browser/support/fixtures.ts';

/** A real server with the built app, and a browser context that is signed in to it. `cleanup` closes both. */
export async function openApp(cleanup, { viewport = { width: 1360, height: 850 }, env = {} } = {}) {
  if (!process.env.SKIP_BUILD) await build({ root: 'client', logLevel: 'error' });
  const server = cleanup.adopt(await startServerProcess({ env }), (started) => started.close());
  const browser = cleanup.use(await chromium.launch(launchOptions));
  const context = await browser.newContext({ baseURL: server.url, viewport });
  context.setDefaultTimeout(180_000);
  await context.addCookies(await createAdmin(server));
  return { server, context };
}
