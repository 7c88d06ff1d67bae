import {
  automationWhen,
  control,
  createAutomation,
  QUICK,
  readAutomation,
  SLOW,
} from '../../server/test/support/automations.ts';
import { expect, test } from './support/fixtures.ts';
import { button, chooseFromMenu, link } from './support/gestures.ts';
import { startRun } from './support/runs.ts';

const GAP_MS = 400;

/**
 * Presses twice, with `between` in between. The events are stamped as 400 ms apart however long that takes, and
 * both count as a first click, as a browser counts them once the target has changed.
 */
async function twice(page, press, between = async () => {}) {
  const browser = await page.context().newCDPSession(page);
  const start = Date.now();
  await press(browser, start / 1000);
  await between();
  await press(browser, (start + GAP_MS) / 1000);
  await browser.detach();
}

async function centreOf(control) {
  await control.hover();
  const { x, y, width, height } = await control.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

const click = (point) => async (browser, timestamp) => {
  for (const type of ['mousePressed', 'mouseReleased'])
    await browser.send('Input.dispatchMouseEvent', {
      type,
      ...point,
      button: 'left',
      clickCount: 1,
      timestamp,
    });
};

const tap = (point) => async (browser, timestamp) => {
  await browser.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [point], timestamp });
  await browser.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [], timestamp });
};

async function enter(browser, timestamp) {
  const key = { key: 'Enter', code: 'Enter', windowsVirtualKeyCode: 13, timestamp };
  await browser.send('Input.dispatchKeyEvent', { type: 'keyDown', text: '\r', ...key });
  await browser.send('Input.dispatchKeyEvent', { type: 'keyUp', ...key });
}

/** The names of the mutations that the page has sent. */
function mutationsOf(page) {
  const sent = [];
  page.on('request', (request) => sent.push(...(/(?<=mutation )\w+/.exec(request.postData() ?? '') ?? [])));
  return sent;
}

test.use({ hasTouch: true });

test('the rest of a double click or tap does not reach the wait that takes the place of an answered one', async ({
  page,
  server,
}) => {
  for (let count = 0; count < 3; count++) await startRun(server, SLOW);
  const sent = mutationsOf(page);
  const approve = button(page, 'Approve');
  await page.goto('/inbox');
  await expect(approve).toHaveCount(3);

  await twice(page, click(await centreOf(approve.first())), () => expect(approve).toHaveCount(2));
  await page.reload();
  await twice(page, tap(await centreOf(approve.first())), () => expect(approve).toHaveCount(1));
  await page.reload();
  await expect(approve).toHaveCount(1);
  expect(sent).toEqual(['AnswerWait', 'AnswerWait']);
});

test("an automation's controls act once for a doubled press, and one that stays put takes every press", async ({
  page,
  server,
}) => {
  const slow = await createAutomation(server, { workflow: SLOW, trigger: { interval: { every: '1d' } } });
  await automationWhen(server, slow, ({ waiting }) => waiting);
  await control(server, 'stopCurrentOccurrence', slow);
  const sent = mutationsOf(page);
  const doubleClick = async (name, next) =>
    twice(page, click(await centreOf(button(page, name))), () => expect(next).toBeVisible());
  await page.goto(`/automations/${slow}`);

  await doubleClick('Pause', button(page, 'Resume'));
  await doubleClick('Run now', button(page, 'Stop current'));
  await button(page, 'Stop current').click();
  await chooseFromMenu(page, 'More controls', 'Archive');
  await doubleClick('Restore', link(page, 'Edit'));
  await chooseFromMenu(page, 'More controls', 'Archive');
  await expect(button(page, 'Restore')).toBeVisible();

  // A menu opens with its first item in focus, and that is Delete.
  const remove = page.getByRole('menuitem', { name: 'Delete' });
  await button(page, 'More controls').focus();
  await twice(page, enter, () => expect(remove).toBeFocused());
  await expect(remove).toBeFocused();
  // Enter is held while the dialog opens.
  await page.keyboard.press('Home');
  await page.keyboard.down('Enter');
  await expect(button(page, 'Cancel')).toBeFocused();
  await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await button(page, 'Cancel').click();

  expect(sent.filter((name) => name !== 'MarkSeen')).toEqual([
    'PauseAutomation',
    'RunAutomationNow',
    'StopCurrentOccurrence',
    'ArchiveAutomation',
    'RestoreAutomation',
    'ArchiveAutomation',
  ]);

  // The button is the same afterwards, but it was busy in between.
  const listener = await createAutomation(server, {
    workflow: QUICK,
    trigger: { event: { type: 'deployed', whenBusy: 'QUEUE' } },
  });
  await page.goto(`/automations/${listener}?tab=details`);
  await doubleClick('Emit event', page.getByText('Event emitted'));
  await page.reload();
  expect(sent.filter((name) => name === 'EmitEvent')).toHaveLength(1);
  expect((await readAutomation(server, listener)).occurrences).toHaveLength(1);

  const menu = button(page, 'More controls');
  await twice(page, click(await centreOf(menu)), () => expect(menu).toHaveAttribute('aria-expanded', 'true'));
  await expect(menu).toHaveAttribute('aria-expanded', 'false');
});
