import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, expect, test } from 'vitest';
import { createAutomation, movableClock, noticesOf, runOnce, tool } from '../support/automations.ts';
import { startSmtpServer } from '../support/smtp.ts';
import { startTestApp } from '../support/test-app.ts';

const clock = movableClock();
const app = await startTestApp({ clock, pollIntervalMs: 100 });
const smtp = await startSmtpServer();

/** By path: how the receiver answers, and what it was sent. */
const receivers = new Map();
async function receive(request, response) {
  const receiver = receivers.get(request.url);
  const body = request.method === 'POST' ? await json(request) : {};
  const [status, headers, text] = (await receiver.answer(body)) ?? [200];
  receiver.requests.push({ method: request.method, status, ...body });
  response.writeHead(status, headers).end(text);
}
const site = createServer((request, response) => void receive(request, response));
await once(site.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${site.address().port}`;

afterAll(async () => {
  site.closeAllConnections();
  site.close();
  await smtp.close();
  await app.close();
});

function receiverAt(answer = () => {}) {
  const receiver = { path: `/${randomUUID()}`, answer, requests: [] };
  receiver.taken = () => receiver.requests.filter(({ status }) => status === 200).map(({ title }) => title);
  receivers.set(receiver.path, receiver);
  return receiver;
}

async function saveChannel(input) {
  const { saveChannel: saved } = await app.graphql(
    'mutation ($input: ChannelInput!) { saveChannel(input: $input) { id } }',
    { input: { id: `c-${randomUUID()}`, kind: 'WEBHOOK', isDefault: false, ...input } },
  );
  return saved.id;
}

const channelTo = ({ path }, input) => saveChannel({ url: origin + path, ...input });

const stateOf = async (id) =>
  (await app.graphql('{ channels { id lastError pending hasSecret } }')).channels.find(
    (channel) => channel.id === id,
  );

/** Posts a notice for each title, in order. */
async function tell(channels, titles, body = '') {
  const node = {
    id: 'all',
    kind: 'map',
    items: titles,
    body: tool(undefined, 'notify', { title: '{{ item }}', body }),
  };
  await runOnce(app, await createAutomation(app, { workflow: { nodes: [node] }, channels }));
}

const alarmsAbout = async (id) => (await noticesOf(app, null)).filter(({ title }) => title.includes(id));

test('a silent channel with a backlog holds up no other', async () => {
  const gate = Promise.withResolvers();
  const [silent, healthy] = [receiverAt(() => gate.promise), receiverAt()];
  const backlog = Array.from({ length: 5 }, (_, index) => `Notice ${index}`);
  await tell([await channelTo(silent)], backlog);
  await tell([await channelTo(healthy)], ['Urgent']);
  await expect.poll(healthy.taken, { timeout: 20_000 }).toEqual(['Urgent']);
  gate.resolve();
  await expect.poll(silent.taken).toEqual(backlog);
});

test('after an outage, notices arrive in their order', async () => {
  const receiver = receiverAt(() => [503]);
  const id = await channelTo(receiver);
  await tell([id], ['Failed']);
  await expect
    .poll(() => stateOf(id))
    .toMatchObject({ pending: 1, lastError: expect.stringContaining('503') });
  receiver.answer = () => {};
  await tell([id], ['Recovered']);
  await expect.poll(receiver.taken).toEqual(['Failed', 'Recovered']);
  await expect.poll(() => stateOf(id)).toMatchObject({ pending: 0, lastError: null });
});

test('a notice that the receiver objects to does not block the next', async () => {
  const receiver = receiverAt(({ title }) => (title === 'Odd' ? [422] : undefined));
  await tell([await channelTo(receiver)], ['Odd', 'Plain']);
  await expect.poll(() => receiver.requests.map(({ status }) => status)).toEqual([422, 200]);
});

test('a 301 gets the whole POST again, and a 302 is no delivery', async () => {
  const target = receiverAt();
  await tell([await channelTo(receiverAt(() => [301, { location: target.path }]))], ['Moved']);
  await expect.poll(() => target.requests).toMatchObject([{ method: 'POST', title: 'Moved' }]);

  const id = await channelTo(receiverAt(() => [302, { location: target.path }]));
  await tell([id], ['Behind a sign-in']);
  await expect
    .poll(() => stateOf(id))
    .toMatchObject({ pending: 1, lastError: expect.stringContaining('302') });
  expect(target.requests).toHaveLength(1);
});

test("Slack's Retry-After is honoured, and saving the channel sends what is pending at once", async () => {
  const limited = receiverAt(() => [429, { 'retry-after': '1800' }, 'rate_limited']);
  const id = await channelTo(limited, { kind: 'SLACK' });
  await tell([id], ['First', 'Second']);
  await expect
    .poll(() => stateOf(id))
    .toMatchObject({ lastError: expect.stringContaining('429: rate_limited') });
  const [{ minutes }] = await app.db.query(
    `SELECT round(extract(epoch FROM max(retry_at) - now()) / 60)::int AS minutes FROM delivery WHERE channel_id = $1`,
    [id],
  );
  expect([minutes, limited.requests.length]).toEqual([30, 1]);

  const mended = receiverAt();
  await channelTo(mended, { id, kind: 'SLACK' });
  await expect
    .poll(() => mended.requests.map(({ text }) => text.split('\n')[0]))
    .toEqual(['First', 'Second']);
});

test('a channel that is gone is given up with its reason, which the other channels hear once', async () => {
  const gone = receiverAt(() => [410, {}, `channel_is_archived at ${gone.path}`]);
  const other = receiverAt();
  const ids = [
    await channelTo(gone, { kind: 'SLACK', isDefault: true }),
    await channelTo(other, { isDefault: true }),
  ];
  await tell([ids[0]], ['One', 'Two']);
  await expect
    .poll(() => stateOf(ids[0]))
    .toMatchObject({ pending: 0, lastError: expect.stringContaining('410: channel_is_archived at /*****') });
  await expect.poll(other.taken).toEqual([`Notices are not reaching the channel "${ids[0]}"`]);
  expect([gone.requests.length, (await alarmsAbout(ids[0])).length]).toEqual([2, 1]);
  await saveChannel({ id: ids[1], isDefault: false });
  await saveChannel({ id: ids[0], kind: 'SLACK', isDefault: false });
});

test('a lasting outage is told, and notices are given up after a day', async () => {
  const id = await channelTo(receiverAt(() => [503]));
  await tell([id], ['One', 'Two', 'Three']);
  await expect.poll(() => stateOf(id)).toMatchObject({ pending: 3, lastError: expect.any(String) });
  expect(await alarmsAbout(id)).toEqual([]);
  clock.advance(16 * 60_000);
  await expect.poll(() => alarmsAbout(id)).toMatchObject([{ body: expect.stringContaining('503') }]);
  clock.advance(86_400_000);
  await saveChannel({ id });
  await expect.poll(() => stateOf(id)).toMatchObject({ pending: 0 });
});

test('deliveries that 0.2.0 left as jobs are sent, in order', async () => {
  const receiver = receiverAt();
  const channelId = await channelTo(receiver);
  await tell([], ['Older', 'Newer']);
  const jobs = (await noticesOf(app, null))
    .filter(({ title }) => ['Older', 'Newer'].includes(title))
    .map(({ id }) => ({ data: { noticeId: Number(id), channelId, attempt: 3 } }));
  const migration = readFileSync('prisma/migrations/0017_deliveries/migration.sql', 'utf8');
  const queue = await app.jobs.queue('notice-delivery');
  await app.db.sqlTransaction(async (tx) => {
    await tx.query('DELETE FROM delivery');
    await queue.add(tx, jobs.toReversed());
    await tx.query(migration.slice(migration.indexOf('DO $$')));
  });
  await expect.poll(receiver.taken).toEqual(['Older', 'Newer']);
});

test('only the last drawing of a progress bar is sent', async () => {
  const slack = receiverAt();
  const bar = 'start\r\nfetch 10%\rfetch 55%\r\u001B[32mfetch 100%\u001B[0m\r\ndone';
  await tell([await channelTo(slack, { kind: 'SLACK' })], ['Pulled'], bar);
  await expect.poll(() => slack.requests[0]?.text).toMatch(/^Pulled\nstart\nfetch 100%\ndone\n\nTime: /);
});

test('a signing secret is seen to be set, and can be removed', async () => {
  const id = await channelTo(receiverAt(), { secret: 'signing-secret' });
  await saveChannel({ id });
  expect((await stateOf(id)).hasSecret).toBe(true);
  await saveChannel({ id, secret: '' });
  expect((await stateOf(id)).hasSecret).toBe(false);
});

test('a greylisted recipient gets each notice later and in order, and holds up nobody', async () => {
  await smtp.saveSettings(app);
  smtp.greylisted.add('slow@example.com');
  const subjectsFor = (address) =>
    smtp.messages.filter(({ to }) => to.includes(address)).map(({ subject }) => subject);
  const id = await saveChannel({ kind: 'EMAIL', recipients: ['quick@example.com', 'slow@EXAMPLE.com'] });
  await tell([id], ['Failed', 'Recovered']);
  await expect.poll(() => subjectsFor('quick@example.com')).toEqual(['Failed', 'Recovered']);
  expect((await stateOf(id)).lastError).toContain('Greylisted');
  smtp.greylisted.clear();
  await expect.poll(() => subjectsFor('slow@example.com')).toEqual(['Failed', 'Recovered']);
  expect(subjectsFor('quick@example.com')).toHaveLength(2);
});

test('a wrong mail password is not tried again', async () => {
  await smtp.saveSettings(app, { password: 'not-this-one' });
  const before = smtp.seen.signIns;
  const id = await saveChannel({ kind: 'EMAIL', recipients: ['ops@example.com'] });
  await tell([id], ['Once']);
  await expect
    .poll(() => stateOf(id))
    .toMatchObject({ pending: 0, lastError: expect.stringContaining('535') });
  expect(smtp.seen.signIns).toBe(before + 1);
});
