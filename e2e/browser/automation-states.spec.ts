import {
  control,
  createAutomation,
  QUICK,
  readAutomation,
  revise,
  runOnce,
  tool,
} from '../../server/test/support/automations.ts';
import { expect, test } from './support/fixtures.ts';
import { button, field, link } from './support/gestures.ts';
import { checkPage } from './support/looks.ts';
import { loseReplyTo } from './support/outages.ts';

test.use({ timezoneId: 'Asia/Kolkata' });

const daily = { calendar: { times: ['09:00'], timeZone: 'UTC' } };

test('the form and the pages say what will happen, and what did not', async ({ page, server }) => {
  const id = await createAutomation(server, { workflow: QUICK, title: 'Certificates', trigger: daily });
  const nextRuns = page.getByRole('list', { name: 'Next runs' }).getByRole('listitem');
  await page.goto(`/automations/${id}/edit`);
  await page.getByRole('radio', { name: 'Monthly' }).check();
  await field(page, 'Days of the month').fill('1.5');
  await expect(page.getByText('"1.5" is not a day of the month')).toBeVisible();
  await expect(button(page, 'Save')).toBeDisabled();
  await field(page, 'Days of the month').fill('1-3');
  await expect(page.getByText('Monthly on day 1, day 2 and day 3')).toBeVisible();

  const questions = [];
  page.on('dialog', (dialog) => {
    questions.push(dialog.message());
    void dialog.dismiss();
  });
  await link(page.getByRole('navigation').first(), 'Runs').click();
  await expect.poll(() => questions).toEqual(['Discard your changes?']);

  await page.getByLabel('Trigger').selectOption('ONCE');
  const at = page.getByLabel('At', { exact: true });
  await at.fill('2099-03-03T09:00');
  // Retyping one part of a time leaves the others as they are.
  await at.press('Backspace');
  await at.pressSequentially('04');
  await expect(at).toHaveValue(/^2099-(04-03|03-04)T09:00$/);
  await at.fill('2099-03-01T09:00');
  await expect(nextRuns).toHaveText(['1 Mar 2099, 09:00:00']);
  await button(page, 'Save').click();
  await expect(page.getByText('Once at 1 Mar 2099, 09:00:00 · Next run')).toBeVisible();

  await control(server, 'pauseAutomation', id);
  await page.goto(`/automations/${id}/edit`);
  await expect(page.getByText('It is paused. If you resumed it now:')).toBeVisible();
  await checkPage(page, 'automation-edit-paused');

  const stopAt = '2098-01-01T00:00:00Z';
  await control(server, 'resumeAutomation', id);
  await revise(server, id, { stopAt });
  await page.goto(`/automations/${id}`);
  await expect(page.getByText('Missed', { exact: true })).toBeVisible();
  await expect(page.getByRole('main')).not.toContainText(/Completed|not fired yet/);
  await checkPage(page, 'automation-missed');

  const failing = await createAutomation(server, {
    workflow: { nodes: [tool('check', 'fail', { message: 'Behind.' })] },
    title: 'PostgreSQL replication watchdog',
    trigger: { event: { type: 'replica.lagging' } },
    retry: { attempts: 1 },
  });
  await runOnce(server, failing);
  await page.goto('/automations');
  const row = page.getByRole('row', { name: /watchdog/ });
  await expect(row).toBeVisible();
  await checkPage(page, 'automations-failing');
  await page.setViewportSize({ width: 390, height: 844 });
  await expect(row).toHaveText(/Failing/, { useInnerText: true });

  // A Pause whose reply was lost must not make the next one count as its repeat.
  await page.goto(`/automations/${failing}?tab=details`);
  await loseReplyTo(page, 'PauseAutomation');
  await button(page, 'Pause').click();
  await expect(page.getByText('may or may not have been done')).toBeVisible();
  await button(page, 'Resume').click();
  await button(page, 'Pause').click();
  await expect(page.getByText('This automation is paused, so it ignores the event')).toBeVisible();
  expect((await readAutomation(server, failing)).state).toBe('PAUSED');
  await page.setViewportSize({ width: 1360, height: 1100 });
  await checkPage(page, 'automation-paused-event');
});
