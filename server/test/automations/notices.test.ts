import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  automationWhen,
  createAutomation,
  finish,
  movableClock,
  noticesOf,
  QUICK,
  readAutomation,
  runNow,
  runOnce,
  SLOW,
  tool,
} from '../support/automations.ts';
import { edges } from '../support/runs.ts';
import { startSmtpServer } from '../support/smtp.ts';
import { startTestApp } from '../support/test-app.ts';

const DAY = 86_400_000;
const clock = movableClock();
let app;
beforeAll(async () => void (app = await startTestApp({ clock })));
afterAll(() => app.close());

const titlesOf = async (id) => (await noticesOf(app, id)).map(({ title }) => title);
const notifying = (title, body = '') => ({ nodes: [tool('tell', 'notify', { title, body })] });

describe('rules', () => {
  test.each([
    ['done', []],
    [{ notify: false }, []],
    ['please notify someone', []],
    [{ notify: true, text: 'Disk full' }, [{ title: 'Check', body: 'Disk full' }]],
    [{ notify: { title: 'Full', body: '95%' } }, [{ title: 'Full', body: '95%' }]],
    ['{"notify": {"body": "From a script"}}', [{ title: 'Check', body: 'From a script' }]],
    ['```json\n{"notify": true, "text": "From a model"}\n```', [{ title: 'Check', body: 'From a model' }]],
    [{ body: { notify: true } }, []],
    [['done', [{ notify: false }, { notify: true, text: 'An item' }]], [{ title: 'Check', body: 'An item' }]],
    [
      Array.from('abcdefghijk', (body) => ({ notify: { title: 'Many', body } })),
      [{ title: 'Many', body: 'a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk' }],
    ],
  ])('the output %j tells %j', async (value, told) => {
    const id = await createAutomation(app, {
      title: 'Check',
      workflow: { nodes: [tool('out', 'set', { value })] },
    });
    await runOnce(app, id);
    expect(await noticesOf(app, id)).toMatchObject(told);
  });

  test('the tool and the output together tell once an occurrence', async () => {
    const nodes = [
      tool('a', 'notify', { title: 'Hi\0' }),
      tool('b', 'notify', { title: 'Hi\0' }),
      tool('c', 'set', { value: { notify: true } }),
    ];
    const id = await createAutomation(app, { workflow: { nodes } });
    await runOnce(app, id);
    await runOnce(app, id);
    expect(await titlesOf(id)).toEqual(['Hi\uFFFD', 'Hi\uFFFD']);
  });

  test('a failure is told, recalled daily while it repeats, and so is the recovery', async () => {
    const nodes = [
      {
        id: 'how',
        kind: 'conditional',
        branches: ['a', 'b'].map((label) => ({ label, when: `trigger.input == "${label}"` })),
      },
      tool('a', 'fail', { message: 'A' }),
      tool('b', 'fail', { message: 'B' }),
    ];
    const workflow = { nodes, edges: edges('how a a', 'how b b') };
    const id = await createAutomation(app, { title: 'Backup', workflow, retry: { attempts: 1 } });
    for (const [input, later] of [
      ['a', 0],
      ['a', DAY - 1],
      ['a', 1],
      ['b', 0],
      ['a', 0],
      ['ok', 0],
      ['ok', 0],
      ['a', 0],
    ]) {
      clock.advance(later);
      await runOnce(app, id, { input });
    }
    expect(await titlesOf(id)).toEqual([
      'Backup failed',
      'Backup is still failing',
      'Backup failed',
      'Backup has recovered',
      'Backup failed',
    ]);
  });

  test('a wait is told, recalled daily while it is open, and needs no one once answered', async () => {
    const id = await createAutomation(app, { title: 'Release', workflow: SLOW });
    await runNow(app, id);
    await automationWhen(app, id, ({ unseenCount }) => unseenCount === 1);
    for (const later of [DAY - 1, 1, 1]) {
      clock.advance(later);
      await Promise.all([app.automations.catchUp(), app.automations.catchUp()]);
    }
    expect(await titlesOf(id)).toEqual(['Release is waiting for you', 'Release is still waiting for you']);
    await finish(app, id);
    clock.advance(DAY);
    await app.automations.catchUp();
    expect(await titlesOf(id)).toEqual(Array(2).fill('Release was approved by Server owner'));
    expect((await readAutomation(app, id)).unseenCount).toBe(0);
  });
});

describe('inbox', () => {
  const mark = (api, variables) =>
    api.graphql(
      'mutation ($ids: [ID!], $automationId: ID) { markNotificationsSeen(ids: $ids, automationId: $automationId) }',
      variables,
    );
  const unseen = async (api) => (await api.graphql('{ unseenNotificationCount }')).unseenNotificationCount;

  test('each person has their own seen state', async () => {
    const [first, second] = [await app.as('viewer'), await app.as('viewer')];
    await Promise.all([mark(first, {}), mark(second, {})]);
    const [a, b] = [
      await createAutomation(app, { workflow: notifying('A') }),
      await createAutomation(app, { workflow: notifying('B') }),
    ];
    for (const id of [a, a, b]) await runOnce(app, id);
    await mark(first, { ids: [(await noticesOf(app, a))[0].id, 'nonsense'] });
    await mark(second, { automationId: a });
    expect([await unseen(first), await unseen(second)]).toEqual([2, 1]);
    expect((await noticesOf(first, a)).map(({ seen }) => seen)).toEqual([true, false]);
    expect([
      (await readAutomation(second, a)).unseenCount,
      (await readAutomation(second, b)).unseenCount,
    ]).toEqual([0, 1]);
  });

  test('a subscriber gets new notices', async () => {
    const id = await createAutomation(app, { workflow: notifying('Live') });
    const stream = app.subscribe('subscription { notificationAdded { title seen automation { id } } }');
    let heard;
    const next = stream.next().then(({ value }) => (heard = value));
    // A subscription gives no sign that it has begun.
    while (!heard) await runOnce(app, id);
    expect(await next).toEqual({ notificationAdded: { title: 'Live', seen: false, automation: { id } } });
    await stream.return();
  });
});

describe('channels', () => {
  const received = [];
  let statuses = [];
  let url;
  const receiver = createServer((request, response) => {
    void text(request).then((body) => {
      received.push({ path: request.url, headers: request.headers, body });
      response.writeHead(statuses.shift() ?? 200).end();
    });
  });
  beforeAll(async () => {
    await once(receiver.listen(0, '127.0.0.1'), 'listening');
    url = `http://127.0.0.1:${receiver.address().port}`;
  });
  afterAll(() => receiver.close());

  const save = (input) =>
    app.graphql('mutation ($input: ChannelInput!) { saveChannel(input: $input) { target } }', {
      input: { isDefault: false, ...input },
    });
  const testChannel = async (id) =>
    (await app.graphql('mutation ($id: ID!) { testChannel(id: $id) { code } }', { id })).testChannel;
  const at = (path) => received.filter((request) => request.path === path);

  test('a webhook is signed, and retried with the same key until it is taken', async () => {
    await save({ id: 'hook', kind: 'WEBHOOK', url: `${url}/hook`, secret: 'signing-secret' });
    statuses = [503];
    const id = await createAutomation(app, { workflow: notifying('Full', '95%'), channels: ['hook'] });
    await runOnce(app, id);
    await expect.poll(() => at('/hook').length).toBe(2);
    const [first, { headers, body }] = at('/hook');
    expect(JSON.parse(body)).toMatchObject({ kind: 'MESSAGE', title: 'Full', body: '95%', automationId: id });
    expect(headers['idempotency-key']).toBe(first.headers['idempotency-key']);
    expect(headers['x-watchbill-signature']).toBe(
      `sha256=${createHmac('sha256', 'signing-secret').update(body).digest('hex')}`,
    );
    await expect(app.graphql('mutation { deleteChannel(id: "hook") }')).rejects.toMatchObject({
      code: 'in_use',
    });
  });

  test("a user name and password in a webhook's address are sent as Basic authentication", async () => {
    const saved = await save({
      id: 'basic',
      kind: 'WEBHOOK',
      url: `${url.replace('//', '//ops:p%40ss@')}/basic`,
    });
    expect([saved.saveChannel.target, await testChannel('basic')]).toEqual([new URL(url).host, null]);
    expect(at('/basic')[0].headers.authorization).toBe(`Basic ${btoa('ops:p@ss')}`);
  });

  test('a default Slack channel gets escaped text, unless the automation names none', async () => {
    await save({ id: 'slack', kind: 'SLACK', url: `${url}/slack`, isDefault: true });
    await runOnce(app, await createAutomation(app, { workflow: notifying('Private'), channels: [] }));
    await runOnce(app, await createAutomation(app, { workflow: QUICK }));
    await runOnce(app, await createAutomation(app, { workflow: notifying('<!channel> & co') }));
    await expect.poll(() => at('/slack').length).toBe(1);
    expect(JSON.parse(at('/slack')[0].body).text).toMatch(
      /^&lt;!channel&gt; &amp; co\nTime: [\d-]{10} [\d:]{8} UTC\nhttp/,
    );
    expect(JSON.stringify(await app.db.prisma.channel.findMany())).not.toContain('/slack');
    await app.graphql('mutation { deleteChannel(id: "slack") }');
  });

  test('the test button reports what happened', async () => {
    await save({ id: 'mail', kind: 'EMAIL', recipients: ['ops@example.com'] });
    expect(await testChannel('mail')).toEqual({ code: 'email_not_configured' });
    const smtp = await startSmtpServer();
    await smtp.saveSettings(app);
    expect(await testChannel('mail')).toBeNull();
    expect(smtp.messages).toMatchObject([{ to: ['ops@example.com'], subject: 'Test from Watchbill' }]);
    await smtp.close();
  });
});
