import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { parse } from 'yaml';
import { startModelServer } from '../support/model-server.ts';
import { answerWait, endedRun, logOf, parkedRun, runToEnd, saveWorkflow, startRun } from '../support/runs.ts';
import { addSshServer } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';
import { startAlertmanager } from '../support/alertmanager.ts';
import { afterOccurrences } from '../support/automations.ts';

const DB_PASSWORD = 'dump-password-0123';
const exampleText = (name) =>
  readFileSync(new URL(`../../../examples/${name}.yaml`, import.meta.url), 'utf8');
const realOpenssl = execFileSync('sh', ['-c', 'command -v openssl'], { encoding: 'utf8' }).trim();

/** Whatever could change this machine or reach another is one of these. They keep their state in the home folder. */
const STAND_INS = {
  sudo: 'shift 4; exec "$@"',
  df: 'echo "Filesystem Blocks Used Available Capacity"; echo "disk 100 85 15 85%"',
  uptime: 'echo "up 3 days"',
  journalctl: 'echo "worker ran out of memory"',
  socat:
    'read -r command; if [ "$command" = "show stat" ]; then cat stats; else echo "$command" >> calls; fi',
  'apt-get': 'echo "apt-get $1" >> calls; test ! -e broken-mirror',
  sysctl: 'grep -c reboot calls || true',
  systemctl:
    'case $1 in reboot|restart|reload) echo "systemctl $*" >> calls ;; is-active) [ ! -e unhealthy ] || exit 3; [ "$2" = --quiet ] || echo active ;; esac',
  pg_dump: `test "$PGPASSWORD" = ${DB_PASSWORD} && echo "using $PGPASSWORD" >&2 && for last; do :; done && echo rows > "$last"`,
  pg_restore: 'test -s "$2"',
  nginx: 'grep -q worker_processes "$4" && echo "nginx $1" >> calls',
  openssl: `if [ "$1" = s_client ]; then cat site.pem; else exec ${realOpenssl} "$@"; fi`,
};

let app, sshd, backup, model, bin;
beforeAll(async () => {
  bin = mkdtempSync(join(tmpdir(), 'watchbill-stand-ins-'));
  for (const [name, body] of Object.entries(STAND_INS))
    writeFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  [app, model] = await Promise.all([startTestApp(), startModelServer()]);
  sshd = await addSshServer(app, { name: 'db-1', path: [bin] });
  backup = await addSshServer(app, { name: 'backup-1', path: [bin] });
  for (const name of ['lb-1', 'web-1', 'web-2'])
    await sshd.register(app, { name, tags: name === 'lb-1' ? [] : ['web'] });
  await model.saveKey(app, { shared: true });
  await app.graphql(
    `mutation { saveSecret(input: { name: "db-password", value: "${DB_PASSWORD}" }) { id } }`,
  );

  // No example runs unless scripts find the stand-ins, with sudo and without.
  const names = Object.keys(STAND_INS);
  for (const sudo of [false, true]) {
    const probe = {
      id: 'probe',
      kind: 'script',
      server: 'db-1',
      sudo,
      parse: 'lines',
      run: `command -v ${names.join(' ')}; pwd`,
    };
    const { output } = await runToEnd(app, { nodes: [probe] });
    if (String(output) !== String([...names.map((name) => join(bin, name)), sshd.home]))
      throw new Error(`Unsafe to run: ${output}`);
  }
  const { examples } = await app.graphql(`{ examples { document needs { document } } }`);
  for (const { document } of examples.flatMap((example) => [...example.needs, example]))
    await saveWorkflow(app, document);
});
beforeEach(() => {
  writeFileSync(join(sshd.home, 'calls'), '');
  writeFileSync(join(sshd.home, 'stats'), '');
  model.reset();
});
afterAll(async () => {
  await app.close();
  await Promise.all([sshd.close(), backup.close(), model.close()]);
  rmSync(bin, { recursive: true });
});

const calls = () => readFileSync(join(sshd.home, 'calls'), 'utf8').split('\n').filter(Boolean);
const run = async (id, inputs = {}) => endedRun(app, await startRun(app, id, { inputs }));
const notices = async () =>
  (await app.graphql(`{ notifications { nodes { title body } } }`)).notifications.nodes;

async function approved(runId) {
  const [wait] = (await parkedRun(app, runId)).waits;
  await answerWait(app, wait.id, 'RESUME');
  return { wait, ...(await endedRun(app, runId)) };
}

/** With the example's own defaults. A timed one is made manual again, so that only the test fires it. */
async function automate(id, more = {}) {
  const input = { id, workflowId: id, ...parse(exampleText(id)).automationDefaults, ...more };
  await app.graphql(`query ($input: AutomationInput!) { previewTrigger(input: $input) { cadence } }`, {
    input,
  });
  await app.graphql(
    `mutation ($input: AutomationInput!) { createAutomation(commandId: "${id}", input: $input) { duplicate } }`,
    {
      input: input.trigger.webhook ? input : { ...input, trigger: { manual: true } },
    },
  );
}

const stateOf = async (id) =>
  (
    await app.graphql(
      `{ automation(id: "${id}") { busy currentRunId occurrences(first: 1) { nodes { status answer } } } }`,
    )
  ).automation;

async function fire(id) {
  await app.graphql(`mutation { runAutomationNow(commandId: "${randomUUID()}", id: "${id}") { duplicate } }`);
  await expect.poll(async () => (await stateOf(id)).busy).toBe(false);
  return (await stateOf(id)).occurrences.nodes[0];
}

test('the disk check speaks only above its threshold', async () => {
  await automate('disk-check', { inputs: { threshold: 80 } });
  expect((await run('disk-check')).node.warn.status).toBe('SKIPPED');
  expect((await run('disk-check', { threshold: 9 })).node.warn.status).toBe('SUCCEEDED');
  expect((await notices())[0].title).toBe('db-1 is 85% full');
  await fire('disk-check');
  expect((await fire('disk-check')).answer).toBe('no-fuller');
  expect(await notices()).toHaveLength(2);
});

test('the rolling release runs as written', async () => {
  await saveWorkflow(app, exampleText('rolling-release'));
  model.reply('Released.');
  const release = await approved(
    await startRun(app, 'rolling-release', { inputs: { version: '1.10', token: 'registry-token' } }),
  );
  expect(release).toMatchObject({ status: 'SUCCEEDED', response: 'Released.' });
  expect(release.node.probe.output).toEqual(['checked /', 'checked /login']);
  expect(model.requests[0].messages.at(-1).content).toContain('{"web-1":"released 1.10 on');
});

test('the first-boot file imports as written', async () => {
  const fresh = await startTestApp({ worker: false, firstBootDocument: exampleText('first-boot') });
  const { automations, workflow } = await fresh.graphql(
    `{ automations { nodes { id } } workflow(id: "health-report") { graph } }`,
  );
  await fresh.close();
  expect(automations.nodes.map(({ id }) => id).sort()).toEqual(['pro:explain-failure', 'sched:daily-health']);
  expect(workflow.graph.edges).toContainEqual({ from: 'collector', to: 'writer' });
});

test('the database dump uses its secret unseen, and prunes only old dumps', async () => {
  await automate('database-dump');
  execFileSync(
    'sh',
    ['-c', 'mkdir dumps; touch -d "30 days ago" dumps/app-20200101T023000Z.dump dumps/app-other.dump'],
    { cwd: sshd.home },
  );
  const dump = await run('database-dump');
  expect(dump.response).toMatch(/^Wrote .*app-\d{8}T\d{6}Z\.dump/);
  expect(readdirSync(join(sshd.home, 'dumps')).filter((name) => !dump.response.includes(name))).toEqual([
    'app-other.dump',
  ]);
  expect(await logOf(app, dump.id)).toContain('using *****');
  const copied = join(backup.home, basename(dump.node.dump.output));
  expect([readFileSync(copied, 'utf8'), statSync(copied).mode & 0o777]).toEqual(['rows\n', 0o600]);
});

test('the config push shows its diffs, validates, and reloads only where it changed', async () => {
  // Each server gets a file of its own in the home folder, in place of the real one.
  const text = exampleText('config-push').replaceAll('/etc/nginx/nginx.conf', '"{{ server.name }}.conf"');
  expect(text).not.toContain('/etc/');
  await saveWorkflow(app, text);
  await approved(await startRun(app, 'config-push'));
  writeFileSync(join(sshd.home, 'calls'), '');
  await app.graphql('mutation { changeServers(servers: ["web-2"], change: { setVars: { workers: 8 } }) }');
  const { wait, status } = await approved(await startRun(app, 'config-push'));
  expect(wait.payload).toMatchObject({
    'web-1': { changed: false },
    'web-2': { diff: expect.stringContaining('-worker_processes auto;\n+worker_processes 8;') },
  });
  expect([status, calls()]).toEqual(['SUCCEEDED', ['nginx -t', 'systemctl reload nginx']]);
});

test('the certificate check speaks only on a change', async () => {
  await automate('certificate-check');
  const noticesAfter = async (days) => {
    const request = `req -x509 -newkey ed25519 -nodes -keyout site.key -out site.pem -subj /CN=test -days ${days}`;
    execFileSync(realOpenssl, request.split(' '), { cwd: sshd.home, stdio: 'ignore' });
    expect((await fire('certificate-check')).status).toBe('SUCCEEDED');
    return (await notices())
      .filter(({ title }) => title.includes('certificate'))
      .map(({ title }) => title.split(' ').at(-1));
  };
  expect(await noticesAfter(90)).toEqual([]);
  expect(await noticesAfter(5)).toEqual(['expiring']);
  expect(await noticesAfter(4)).toEqual(['expiring']);
  expect(await noticesAfter(90)).toEqual(['valid', 'expiring']);
});

test('the rolling patch takes one server at a time, and leaves one that failed drained', async () => {
  await automate('rolling-patch');
  const [drain, undrain] = ['drain', 'ready'].map(
    (state) => (name) => `set server web/${name} state ${state}`,
  );
  const patch = (name) => [drain(name), 'apt-get update', 'apt-get --yes', 'systemctl reboot', undrain(name)];
  expect((await approved(await startRun(app, 'rolling-patch'))).status).toBe('SUCCEEDED');
  expect(calls()).toEqual([...patch('web-1'), ...patch('web-2')]);
  expect((await notices())[0]).toEqual({
    title: 'Patched 2 web servers',
    body: 'web-1 is back in service\nweb-2 is back in service',
  });

  writeFileSync(join(sshd.home, 'broken-mirror'), '');
  expect((await approved(await startRun(app, 'rolling-patch'))).status).toBe('FAILED');
  expect(calls().slice(10)).toEqual([drain('web-1'), 'apt-get update']);
  expect((await notices())[0].title).toBe('web-1 stays drained');
  rmSync(join(sshd.home, 'broken-mirror'));
});

test('a patched server that fails its health check stays drained, and says so', async () => {
  const impatient = exampleText('patch-server')
    .replace('id: patch-server', 'id: impatient')
    .replace('retries: 40', 'retries: 0');
  writeFileSync(join(sshd.home, 'unhealthy'), '');
  const patched = await run(await saveWorkflow(app, impatient), { server: 'web-2' });
  rmSync(join(sshd.home, 'unhealthy'));
  expect([patched.node['await-boot'].status, calls().at(-1)]).toEqual(['FAILED', 'systemctl reboot']);
  expect((await notices())[0].title).toBe('web-2 stays drained');
});

test('a server that someone put in maintenance is left there', async () => {
  writeFileSync(join(sshd.home, 'stats'), `web,web-1,0,0,0${','.repeat(13)}MAINT,1\n`);
  const patched = await run('patch-server', { server: 'web-1' });
  expect([patched.error.message, patched.node.warn.status, calls()]).toEqual([
    expect.stringContaining('web-1 is in maintenance'),
    'SKIPPED',
    [],
  ]);
});

test("two hosts' alerts wait side by side; one resolves, and the other is approved and mended", async () => {
  const webhookSecret = 'alertmanager-secret-0123';
  await automate('alert-restart', { webhookSecret });
  model.reply('It ran out of memory.', 'It ran out of memory.');
  const url = await startAlertmanager(
    [
      {
        url: `${app.url}/hooks/alert-restart`,
        http_config: { authorization: { credentials: webhookSecret } },
      },
    ],
    '1s',
  );
  const alert = (host, more) => ({
    labels: { alertname: 'ServiceDown', instance: `${host}:9100`, service: 'shop' },
    ...more,
  });
  const send = (...alerts) =>
    fetch(`${url}/api/v2/alerts`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(alerts),
    });
  const waiting = async () =>
    (await app.graphql('{ waiting { nodes { key runId automationId } } }')).waiting.nodes.filter(
      ({ automationId }) => automationId === 'alert-restart',
    );
  const keys = async () => (await waiting()).map(({ key }) => key).sort();

  await send(alert('web-1'), alert('web-2'));
  await expect.poll(keys, { timeout: 30_000 }).toEqual(['shop on web-1:9100', 'shop on web-2:9100']);
  await send(alert('web-1', { endsAt: new Date() }));
  await expect.poll(keys, { timeout: 30_000 }).toEqual(['shop on web-2:9100']);
  expect(calls()).toEqual([]);
  const { wait, response } = await approved((await waiting())[0].runId);
  expect(wait.message).toBe('Restart shop on web-2?\n\nIt ran out of memory.\n');
  expect([response, calls()]).toEqual(['shop is active', ['systemctl restart shop.service']]);
  expect(model.requests.at(-1).messages.at(-1).content).toContain('worker ran out of memory');
  const { occurrences } = await afterOccurrences(app, 'alert-restart', 2);
  expect(occurrences.map(({ status, error }) => error?.code ?? status).sort()).toEqual([
    'SUCCEEDED',
    'resolved',
  ]);
});

test('the daily digest sees the facts and its last digest', async () => {
  await automate('daily-digest');
  model.reply('All is well.', 'Nothing changed.');
  await fire('daily-digest');
  expect(await fire('daily-digest')).toEqual({ status: 'SUCCEEDED', answer: 'Nothing changed.' });
  expect(JSON.stringify(model.requests[1].messages)).toMatch(/All is well.*web-2.*up 3 days/);
  expect((await notices())[0]).toEqual({ title: 'Daily digest', body: 'Nothing changed.' });
});
