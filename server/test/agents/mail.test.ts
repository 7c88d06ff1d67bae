import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { greetingName, sendMail } from '../../src/agents/outgoing/smtp.ts';
import { startRelay } from '../support/relay.ts';
import { runToEnd } from '../support/runs.ts';
import { SMTP_PASSWORD, startSmtpServer } from '../support/smtp.ts';
import { startTestApp } from '../support/test-app.ts';
import { toolWorkflow } from './helpers.ts';

const app = await startTestApp({ pollIntervalMs: 100 });
afterAll(app.close);

const send = (to) => runToEnd(app, toolWorkflow('send_email', { to, subject: 'Disk', body: 'Full.' }));

async function mailServer(tls, settings) {
  const smtp = await startSmtpServer(tls);
  onTestFinished(smtp.close);
  await smtp.saveSettings(app, settings);
  return smtp;
}

test.each([
  ['STARTTLS', false],
  ['TLS', true],
])('%s with a password works once the certificate is trusted, and not before', async (security, secure) => {
  const request =
    'req -x509 -newkey ed25519 -nodes -keyout - -subj /CN=mail -addext subjectAltName=IP:127.0.0.1';
  const pem = execFileSync('openssl', request.split(' '), { encoding: 'utf8', stdio: 'pipe' });
  const smtp = await mailServer({ key: pem, cert: pem, secure }, { security });
  expect((await send('ops@example.com')).error.message).toContain('NODE_EXTRA_CA_CERTS');
  expect(smtp.seen.signIns).toBe(0);

  const trusted = getCACertificates();
  onTestFinished(() => setDefaultCACertificates(trusted));
  setDefaultCACertificates([pem.slice(pem.indexOf('-----BEGIN CERTIFICATE'))]);
  expect((await send('ops@example.com')).status).toBe('SUCCEEDED');
  expect(smtp.messages).toMatchObject([{ secure: true, greeting: expect.stringMatching(/^[a-z\d]/i) }]);
});

test.each([
  ['web-1', 'Watchbill <ops@Example.com>', 'example.com'],
  ['ip-10-0-0-5.ec2.internal', 'ops@example.com', 'example.com'],
  ['localhost.localdomain', 'ops@bücher.example', 'xn--bcher-kva.example'],
  ['watch.example.org', 'ops@example.com', 'watch.example.org'],
  ['web-1', 'root@localhost', 'web-1'],
])('a machine named %s that sends as %s greets with %s', (machine, from, name) => {
  expect(greetingName(machine, from)).toBe(name);
});

test('send_email comes back to a greylisted recipient, and writes once to the others', async () => {
  const smtp = await mailServer();
  smtp.greylisted.add('slow@example.com');
  const run = send(['quick@example.com', 'slow@example.com']);
  await expect.poll(() => smtp.seen.putOff).toBe(1);
  smtp.greylisted.clear();
  expect((await run).output).toEqual({ sentTo: ['quick@example.com', 'slow@example.com'] });
  expect(smtp.messages.map(({ to }) => to)).toEqual([['quick@example.com'], ['slow@example.com']]);
});

test('a message takes one connection', async () => {
  const smtp = await mailServer();
  await send('ops@example.com');
  expect([smtp.seen.signIns, smtp.messages.length]).toEqual([1, 1]);
});

test("a node's retries do not repeat a wrong password", async () => {
  const smtp = await mailServer(undefined, { password: 'not-this-one' });
  const workflow = toolWorkflow('send_email', { to: 'ops@example.com', subject: 'Disk', body: '' });
  Object.assign(workflow.nodes[0], { retries: 2, retryDelay: '1s' });
  expect((await runToEnd(app, workflow)).error.code).toBe('email_failed');
  expect(smtp.seen.signIns).toBe(1);
});

test('the test email reports a recipient that is turned down', async () => {
  await mailServer();
  await expect(app.graphql('mutation { sendTestEmail(to: "refused@example.com") }')).rejects.toThrow(
    'No such mailbox',
  );
});

test('a connection that ends while the effect is being marked is replaced', async () => {
  const smtp = await mailServer();
  const relay = await startRelay(smtp.port);
  onTestFinished(relay.close);
  const server = {
    host: '127.0.0.1',
    port: relay.port,
    security: 'NONE',
    username: 'watchbill',
    password: SMTP_PASSWORD,
    from: 'watchbill@example.com',
  };
  await sendMail(server, { to: ['ops@example.com'], subject: 'Disk', text: 'Full.' }, async () => {
    relay.cut();
    await sleep(200);
  });
  expect(smtp.messages).toHaveLength(1);
});
