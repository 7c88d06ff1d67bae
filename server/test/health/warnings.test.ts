import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { holdSetting } from '../../src/platform/hold.ts';
import { ADMIN_TOKEN } from '../support/api-client.ts';
import { afterOccurrences, createAutomation, QUICK, readAutomation, tool } from '../support/automations.ts';
import { addListeningChannel } from '../support/receiver.ts';
import { endedRun, runToEnd, saveWorkflow, startRun } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';

/** An app with a default channel, and the titles that the channel has been sent. */
async function appWithChannel({ onTestFinished }, options) {
  const app = await startTestApp({ logLevel: 'silent', alarmPatienceMs: 1500, ...options });
  const { titles, close } = await addListeningChannel(app);
  onTestFinished(() => app.close().finally(close));
  // With so little patience, a worker that is slow to start on a busy machine is missed too.
  return { app, told: titles, toldOfDisk: () => titles.filter((title) => !title.includes('worker')) };
}

async function healthOf(app) {
  const response = await fetch(`${app.url}/healthz`);
  return [response.status, ...((await response.json()).warnings ?? [])];
}

async function metricOf(app, name) {
  const response = await fetch(`${app.url}/metrics`, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } });
  return Number(new RegExp(`^${name} (.*)`, 'm').exec(await response.text())[1]);
}

describe.concurrent("Watchbill's own trouble", () => {
  test('with no worker, servers show it and tell the channels once, until one starts', async (t) => {
    const { expect } = t;
    const { app, told } = await appWithChannel(t, { worker: false, alarmPatienceMs: undefined });
    const second = await startTestApp({ databaseUrl: app.databaseUrl, worker: false, alarmPatienceMs: 1000 });
    t.onTestFinished(second.close);
    const id = await createAutomation(app, { workflow: QUICK, trigger: { interval: { every: '1h' } } });
    await expect.poll(() => told).toEqual(['No worker is running']);
    expect(await healthOf(app)).toEqual([200, 'no_worker']);
    expect(await app.graphql('{ warnings { code } }')).toEqual({ warnings: [{ code: 'no_worker' }] });
    expect(await metricOf(app, 'watchbill_workers')).toBe(0);
    expect(await metricOf(app, 'watchbill_schedule_lag_seconds')).toBeGreaterThan(0);

    second.startWorker();
    await afterOccurrences(app, id, 1);
    await expect.poll(() => told).toEqual(['No worker is running', 'A worker is running again']);
    expect(await healthOf(app)).toEqual([200]);
    expect(await metricOf(app, 'watchbill_workers')).toBe(1);
    expect(await metricOf(app, 'watchbill_schedule_lag_seconds')).toBe(0);
  });

  test('a hold is neither a missing worker nor lag', async ({ expect, onTestFinished }) => {
    const app = await startTestApp({ worker: false });
    onTestFinished(app.close);
    await createAutomation(app, { workflow: QUICK, trigger: { interval: { every: '1s' } } });
    const now = new Date().toISOString();
    await holdSetting.write(app.db, { backupMadeAt: now, since: now });
    expect(await healthOf(app)).not.toContain('no_worker');
    expect(await metricOf(app, 'watchbill_schedule_lag_seconds')).toBe(0);
  });

  test('a disk that fills is told early, stops new work in words, and still lets an admin free space', async (t) => {
    const { expect } = t;
    const databaseFolder = mkdtempSync(join(tmpdir(), 'watchbill-disk-'));
    t.onTestFinished(() => rmSync(databaseFolder, { recursive: true }));
    const { app, toldOfDisk } = await appWithChannel(t, { databaseFolder });
    const old = await runToEnd(app, QUICK);
    await expect.poll(() => healthOf(app)).toEqual([200]);
    const id = await createAutomation(app, { workflow: QUICK, trigger: { interval: { every: '1s' } } });
    const nap = await saveWorkflow(app, { nodes: [tool('nap', 'sleep', { duration: '400ms' })] });
    // The disk stays as it is, and the least that must be free rises to meet it.
    const freeMb = app.disk.room().freeBytes / 1e6;

    app.config.minFreeMb = freeMb * 0.75;
    await expect.poll(toldOfDisk).toEqual(["The database's disk is nearly full"]);
    expect(await healthOf(app)).toEqual([200, 'disk_low']);

    const napping = await startRun(app, nap);
    app.config.minFreeMb = freeMb * 2;
    await expect.poll(() => toldOfDisk().at(-1)).toBe("The database's disk is full");
    expect(await healthOf(app)).toEqual([503, 'disk_full', 'disk_low']);
    await expect(startRun(app, nap)).rejects.toMatchObject({ code: 'disk_full' });
    expect((await fetch(`${app.url}/hooks/${id}`, { method: 'POST' })).status).toBe(507);
    await app.graphql('mutation { freeSpace(keepDays: 0) { bytes } }');
    expect(await app.db.prisma.run.count({ where: { id: old.id } })).toBe(0);
    expect(existsSync(join(databaseFolder, 'reserve'))).toBe(false);

    const stopped = await readAutomation(app, id);
    app.config.minFreeMb = 64;
    expect((await endedRun(app, napping)).status).toBe('SUCCEEDED');
    await afterOccurrences(app, id, stopped.occurrences.length + 1);
    await expect.poll(toldOfDisk).toContain('Watchbill has room again, and work goes on');
  });

  test('when another Postgres has no room, errors name the disk, health fails and the channels hear', async (t) => {
    const { expect } = t;
    const { app, toldOfDisk } = await appWithChannel(t, {});
    const workflowId = await saveWorkflow(app, QUICK);
    const refuseInserts = (table) =>
      app.db.pool.query(
        `CREATE OR REPLACE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
         CREATE TRIGGER no_room BEFORE INSERT ON ${table} EXECUTE FUNCTION no_room()`,
      );
    for (const table of ['run_event', 'notice', 'workflow_version']) await refuseInserts(table);
    await expect(saveWorkflow(app, QUICK)).rejects.toMatchObject({ code: 'disk_full' });
    const runId = await startRun(app, workflowId);
    await expect.poll(() => healthOf(app)).toEqual([503, 'writes_refused']);
    await expect.poll(() => toldOfDisk()[0]).toBe('The database refuses to store anything');

    await app.db.pool.query('DROP FUNCTION no_room CASCADE');
    expect((await endedRun(app, runId)).status).toBe('SUCCEEDED');
    await expect.poll(() => toldOfDisk().at(-1)).toBe('The database takes writes again');

    app.config.databaseRoomGb = 0.001;
    await expect.poll(() => toldOfDisk().at(-1)).toBe("The database's disk is nearly full");
  });
});
