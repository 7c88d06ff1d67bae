import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { expect } from '@playwright/test';

const PHONE = { width: 390, height: 844 };

/** Fails on any serious or critical violation that axe finds in the page as it stands. */
export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ['violations'] })
    .analyze();
  const serious = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
  expect.soft(serious).toEqual([]);
}

/** Saves `<name>-light.png`, `-dark.png` and `-phone.png` in the folder that SCREENSHOTS names, if it is set. */
export async function screenshots(page, name) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  const save = (look) =>
    page.screenshot({ path: join(folder, `${name}-${look}.png`), animations: 'disabled' });
  const desktop = page.viewportSize();
  await save('light');
  await page.emulateMedia({ colorScheme: 'dark' });
  await save('dark');
  await page.emulateMedia({ colorScheme: 'light' });
  await page.setViewportSize(PHONE);
  await save('phone');
  await page.setViewportSize(desktop);
}

/** Fails if the page scrolls sideways at a phone's width, or breaks a word there. */
async function expectFitsPhone(page) {
  const desktop = page.viewportSize();
  await page.setViewportSize(PHONE);
  const overflow = () => page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth);
  await expect.poll(overflow, { message: 'pixels of sideways scroll at 390 px' }).toBe(0);
  expect.soft(await page.evaluate(brokenWords), 'words that break at 390 px').toEqual([]);
  await page.setViewportSize(desktop);
}

/** Runs in the page. A word of ordinary length always has room, unless its column was squeezed. */
function brokenWords() {
  const broken = [];
  for (const cell of document.querySelectorAll('td, h1, li')) {
    const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode());) {
      if (text.parentElement.closest('pre, code')) continue;
      for (const { 0: word, index } of text.data.matchAll(/\b[a-z]{2,14}\b/gi)) {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(word);
      }
    }
  }
  return broken;
}

/** Every check of how a page looks. */
export async function checkPage(page, name) {
  await screenshots(page, name);
  await expectAccessible(page);
  await expectFitsPhone(page);
}
