import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { tickAfterStepBack } from '../../src/automations/clock-steps.ts';
import { stepOf } from '../../src/platform/clock.ts';
import {
  afterOccurrences,
  createAutomation,
  noticesOf,
  QUICK,
  readAutomation,
  tool,
} from '../support/automations.ts';
import { fakeTimeOfDay, startOwnPostgres } from '../support/own-postgres.ts';
import { answerWait, endedRun, parkedRun, readRun, saveWorkflow, startRun } from '../support/runs.ts';
import { startServerProcess } from '../support/server-process.ts';
import { addSshServer } from '../support/sshd.ts';

const HOUR = 3_600_000;
const at = (text) => new Date(`2027-01-${text}:00Z`);

test(
  'steps of an hour stop no schedule, end no script or wait, stretch no sleep, and are told',
  { timeout: 120_000 },
  async () => {
    const time = fakeTimeOfDay();
    onTestFinished(time.close);
    const postgres = await startOwnPostgres({ env: time.env });
    onTestFinished(postgres.close);
    const server = await startServerProcess({ databaseUrl: postgres.url, env: time.env });
    onTestFinished(server.close);
    const sshd = await addSshServer(server);
    onTestFinished(sshd.close);
    const start = async (node) => startRun(server, await saveWorkflow(server, { nodes: [node] }));
    const titles = async () => (await noticesOf(server)).map(({ title }) => title);
    const id = await createAutomation(server, { workflow: QUICK, trigger: { interval: { every: '1s' } } });
    const ticksOn = async () =>
      afterOccurrences(server, id, (await readAutomation(server, id)).occurrences.length + 2);

    const run = 'touch started; until [ -e go ]; do sleep 0.1; done';
    const script = await start({ id: 's', kind: 'script', server: 'test', run, timeout: '30m' });
    await expect.poll(() => existsSync(join(sshd.home, 'started'))).toBe(true);
    await ticksOn();
    const nap = await start(tool('nap', 'sleep', { duration: '3s' }));
    await parkedRun(server, nap);
    time.step(-3600);
    const { occurrences } = await ticksOn();
    expect(new Set(occurrences.map(({ dueAt }) => dueAt)).size).toBe(occurrences.length);
    expect((await endedRun(server, nap)).status).toBe('SUCCEEDED');
    expect(await titles()).toEqual(['The clock stepped back by 1 hour']);

    const gate = await start({
      id: 'gate',
      kind: 'interrupt',
      approval: true,
      message: 'Go on?',
      timeout: '30m',
    });
    const longNap = await start(tool('nap', 'sleep', { duration: '30m' }));
    const { waits } = await parkedRun(server, gate);
    await parkedRun(server, longNap);
    time.step(7200);
    await expect.poll(titles).toContain('The clock stepped forward by 2 hours');
    await ticksOn();
    await answerWait(server, waits[0].id, 'RESUME');
    writeFileSync(join(sshd.home, 'go'), '');
    for (const id of [script, gate]) expect((await endedRun(server, id)).status).toBe('SUCCEEDED');
    expect((await readRun(server, longNap)).status).toBe('WAITING');
    expect(await titles()).toHaveLength(2);
  },
);

test('downtime and a machine that stood still are no steps, and a step back while nothing ran is one', () => {
  expect([stepOf(0, HOUR), stepOf(HOUR, 900), stepOf(-2000, -1500)]).toEqual([0, 0, 0]);
  expect([stepOf(0, -HOUR), stepOf(-HOUR, 900 - HOUR), stepOf(HOUR, HOUR + 900)]).toEqual([
    -HOUR,
    -HOUR,
    HOUR,
  ]);
});

test('after a step back an interval goes on soon, never early, and on none of its old ticks', async () => {
  await fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 86_400 }),
      fc.nat(86_400_000),
      fc.nat(400 * 24 * HOUR),
      (seconds, since, back) => {
        const every = seconds * 1000;
        const trigger = { kind: 'INTERVAL', every: `${seconds}s`, startAt: at('01T00:00').toISOString() };
        const fired = +at('01T00:00') + 5 * every;
        const now = fired + (since % every) - back;
        const next = +tickAfterStepBack(trigger, new Date(fired + every), new Date(now), []);
        expect(next - now).toBeLessThanOrEqual(2 * every);
        expect(next + back).toBeGreaterThanOrEqual(fired + every);
        expect(next > fired || (next - fired) % every !== 0).toBe(true);
      },
    ),
    { seed: 1 },
  );
});

test('after a step back a calendar passes over what has fired, and not over what a wrong clock skipped', () => {
  const daily = { kind: 'CALENDAR', times: ['03:00'], weekdays: [], daysOfMonth: [], timeZone: 'UTC' };
  const next = (now, ...fired) => tickAfterStepBack(daily, at('21T03:00'), at(now), fired.map(at));
  expect(next('20T02:30', '20T03:00')).toEqual(at('21T03:00'));
  expect(next('17T12:00', '18T03:00', '19T03:00', '20T03:00')).toEqual(at('21T03:00'));
  expect(next('02T12:00', '20T03:00')).toEqual(at('03T03:00'));
});
