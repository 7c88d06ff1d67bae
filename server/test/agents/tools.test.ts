import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { createOutgoingHttp } from '../../src/agents/outgoing/http.ts';
import { settingsFrom } from '../../src/cli/environment.ts';
import { call, startModelServer } from '../support/model-server.ts';
import { answerWait, endedRun, parkedRun, runToEnd, saveWorkflow, startRun } from '../support/runs.ts';
import { SMTP_PASSWORD, startSmtpServer } from '../support/smtp.ts';
import { startTestApp } from '../support/test-app.ts';
import {
  agentWorkflow,
  MCP_TOKEN,
  saveAgent,
  saveAllowList,
  startMcpServer,
  startSite,
  toolWorkflow,
} from './helpers.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

let api, worker, site, other, smtp, mcp, model;

// The worker is a second app, so every setting here has to reach it through the database.
beforeAll(async () => {
  [api, site, other, smtp, mcp, model] = await Promise.all([
    startTestApp({ worker: false }),
    startSite(),
    startSite(),
    startSmtpServer(),
    startMcpServer(),
    startModelServer(),
  ]);
  worker = await startTestApp({ databaseUrl: api.databaseUrl });
});
afterAll(async () => {
  await worker.close();
  await Promise.all([api, site, other, smtp, mcp, model].map((server) => server.close()));
});

const runTool = (tool, args) => runToEnd(api, toolWorkflow(tool, args));

describe('http_request', () => {
  const request = (args) => runTool('http_request', args);
  const redirect = (to, status = 302) => `${site.url}/redirect?status=${status}&to=${encodeURIComponent(to)}`;
  const token = { id: 'token', kind: 'input', type: 'password' };
  const withToken = (args) =>
    runToEnd(api, toolWorkflow('http_request', args, token), { inputs: { token: 'tok-marker-123' } });

  beforeEach(async () => {
    await saveAllowList(api, [site.host]);
    site.hits.length = other.hits.length = 0;
  });

  test('sends JSON and parses it', async () => {
    const { output } = await request({
      url: site.url,
      method: 'post',
      headers: { 'X-Count': 3 },
      body: { a: '€' },
    });
    expect(output).toMatchObject({
      status: 200,
      body: {
        method: 'POST',
        body: '{"a":"€"}',
        headers: { 'x-count': '3', 'content-type': 'application/json' },
      },
    });
  });

  test('fails on an error status unless that is allowed', async () => {
    const url = `${site.url}/status/503`;
    expect((await request({ url })).error).toMatchObject({
      code: 'http_status',
      message: expect.stringContaining('503'),
    });
    expect((await request({ url, allowErrorStatus: true })).output.status).toBe(503);
  });

  test.each(['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])(
    'refuses its own test server written as %s, and names the setting',
    async (host) => {
      expect((await request({ url: `http://${host}:${other.port}/` })).error).toEqual({
        code: 'address_not_allowed',
        message: expect.stringContaining('WATCHBILL_ALLOW_HOSTS'),
      });
      expect(other.hits).toEqual([]);
    },
  );

  test('follows the allow list at once, also over an open connection', async () => {
    const url = `http://localhost:${other.port}/`;
    await saveAllowList(api, [' LocalHost ']);
    expect((await request({ url })).status).toBe('SUCCEEDED');
    await saveAllowList(api, []);
    expect((await request({ url })).error.code).toBe('address_not_allowed');
    await expect(saveAllowList(api, ['http://grafana/'])).rejects.toThrow('"http://grafana/" is not a host');
  });

  test('checks every redirect, also from an endpoint that an admin saved', async () => {
    expect((await request({ url: redirect(other.url) })).error.code).toBe('address_not_allowed');
    await saveAllowList(api, []);
    const trusted = (url) => api.agents.http.request({ url, trusted: true });
    expect((await trusted(redirect('/next'))).status).toBe(200);
    await expect(trusted(redirect(other.url))).rejects.toMatchObject({ code: 'address_not_allowed' });
    expect(other.hits).toEqual([]);
  });

  test('leaves its own headers behind when redirected to another host', async () => {
    await saveAllowList(api, [site.host, other.host]);
    await request({ url: redirect(other.url), method: 'POST', body: 'x', headers: { 'X-Api-Key': 'k' } });
    expect(other.hits).toMatchObject([{ method: 'GET', body: '' }]);
    expect(other.hits[0].headers).not.toHaveProperty('x-api-key');
  });

  test('fills a password into the headers and body, and masks the echo', async () => {
    const headers = { authorization: 'Bearer {{ inputs.token }}' };
    const run = await withToken({
      url: redirect('/next', 307),
      method: 'PUT',
      headers,
      body: { key: '{{ inputs.token }}' },
    });
    expect(site.hits[1]).toMatchObject({
      body: '{"key":"tok-marker-123"}',
      headers: { authorization: 'Bearer tok-marker-123' },
    });
    expect(run.output.body.headers.authorization).toBe('Bearer *****');
  });

  test('takes a password to no other host', async () => {
    await saveAllowList(api, [site.host, other.host]);
    const run = await withToken({
      url: redirect(other.url, 307),
      method: 'POST',
      body: '{{ inputs.token }}',
    });
    expect(run.error.code).toBe('redirect_refused');
    expect(other.hits).toEqual([]);
  });

  test.each([
    ['in the address', { url: 'http://localhost/?key={{ inputs.token }}' }],
    ['to a templated host', { url: 'http://{{ trigger.input }}/', headers: { key: '{{ inputs.token }}' } }],
    [
      'to a host that a template goes on',
      { url: 'http://localhost{{ trigger.input }}', headers: { key: '{{ inputs.token }}' } },
    ],
  ])('refuses on save a password %s', async (_name, args) => {
    await expect(saveWorkflow(api, toolWorkflow('http_request', args, token))).rejects.toMatchObject({
      code: 'invalid_workflow',
    });
  });

  test.each([
    ['/endless', {}, 'response_too_large'],
    ['/hang', { timeout: '50ms' }, 'http_timeout'],
    ['/redirect', {}, 'http_failed'],
    ['/redirect?to=data:,hello', {}, 'invalid_url'],
    ['/', { body: 'no method' }, 'invalid_arguments'],
  ])('gives up on %s %j with %s', async (path, args, code) => {
    expect((await request({ url: `${site.url}${path}`, ...args })).error.code).toBe(code);
  });
});

describe('send_email', () => {
  const send = (args) =>
    runTool('send_email', { to: 'ops@example.com', subject: 'Disk', body: 'Full.', ...args });

  test('says where to set a mail server up', async () => {
    await api.graphql(`mutation { deleteEmailSettings }`);
    expect((await send()).error).toEqual({
      code: 'email_not_configured',
      message: expect.stringContaining('Settings → Email'),
    });
  });

  test('delivers, with a subject that cannot add headers and a body of any type', async () => {
    await smtp.saveSettings(api);
    const run = await runToEnd(
      api,
      toolWorkflow(
        'send_email',
        { to: '{{ trigger.input }}', subject: 'Disk\r\nBcc: x@example.com', body: '{{ inputs.use }}' },
        { id: 'use', kind: 'input', type: 'json', default: { percent: 93 } },
      ),
      { input: 'ops@example.com, root@localhost' },
    );
    expect(run.output).toEqual({ sentTo: ['ops@example.com', 'root@localhost'] });
    expect(smtp.messages.at(-1)).toMatchObject({ to: run.output.sentTo, body: '{"percent":93}\r\n' });
    expect(smtp.messages.at(-1).raw).not.toMatch(/^Bcc/im);
  });

  test('fails when one recipient is refused, the password is wrong or STARTTLS is missing', async () => {
    await smtp.saveSettings(api);
    expect((await send({ to: ['ops@example.com', 'refused@example.com'] })).error.message).toContain(
      'refused@',
    );
    await smtp.saveSettings(api, { password: 'not-this-one' });
    expect((await send()).error.message).toContain('Wrong password');
    await smtp.saveSettings(api, { security: 'STARTTLS' });
    expect((await send()).error.message).toContain('STARTTLS');
    await smtp.saveSettings(api, { security: 'TLS' });
    expect((await send()).error.message).toContain('that port does not start with TLS');
  });

  test('keeps the password sealed, and only for the same server', async () => {
    await smtp.saveSettings(api);
    await smtp.saveSettings(api, { password: null, from: 'Night shift <night@example.com>' });
    await api.graphql(`mutation { sendTestEmail(to: "me@example.com") }`);
    expect(smtp.messages.at(-1).raw).toContain('From: Night shift');
    expect(JSON.stringify(await api.db.query('SELECT * FROM setting'))).not.toContain(SMTP_PASSWORD);
    await expect(smtp.saveSettings(api, { password: null, host: 'localhost' })).rejects.toThrow('again');
  });
});

describe('MCP servers', () => {
  const save = (input) =>
    api.graphql(
      `mutation ($input: McpServerInput!) { saveMcpServer(input: $input) { tools { name trusted } } }`,
      {
        input: { name: 'tickets', url: mcp.url, apiKey: MCP_TOKEN, ...input },
      },
    );
  const trust = (name, trusted = true) =>
    api.graphql(
      `mutation ($name: String!, $trusted: Boolean!) { setMcpToolTrusted(name: $name, trusted: $trusted) { name } }`,
      {
        name,
        trusted,
      },
    );
  const park = async (workflow) => parkedRun(api, await startRun(api, await saveWorkflow(api, workflow)));

  beforeEach(async () => {
    await saveAllowList(api, []);
    await save();
    await trust('tickets__open', false);
    mcp.calls.length = 0;
  });

  test('add their tools to the registry, with their schemas', async () => {
    const { tools } = await worker.graphql(`{ tools { name parameters mcpServer alwaysAsks } }`);
    expect(tools.find(({ name }) => name === 'tickets__open')).toMatchObject({
      mcpServer: 'tickets',
      alwaysAsks: true,
      parameters: { required: ['title'] },
    });
    await expect(saveWorkflow(api, toolWorkflow('tickets__open', { title: 3 }))).rejects.toThrow(
      'must be string',
    );
    await saveWorkflow(api, toolWorkflow('tickets__open', { title: 'a', priority: '{{ trigger.payload }}' }));
  });

  test('are not saved when they cannot be listed', async () => {
    await expect(save({ name: 'wrong', apiKey: 'wrong-token' })).rejects.toThrow('Check its token');
    expect((await api.graphql(`{ mcpServers { name } }`)).mcpServers).toEqual([{ name: 'tickets' }]);
  });

  test('ask before a tool node calls them', async () => {
    const { id, waits } = await park(toolWorkflow('tickets__open', { title: 'Disk' }));
    expect(waits[0].payload).toEqual({ calls: [{ name: 'tickets__open', arguments: { title: 'Disk' } }] });
    expect(mcp.calls).toEqual([]);
    await answerWait(api, waits[0].id, 'RESUME');
    expect((await endedRun(api, id)).output).toBe('Opened "Disk".');
  });

  test('ask before an agent calls them, and a rejection stands even if the tool is trusted meanwhile', async () => {
    await model.saveKey(api);
    await saveAgent(api, { id: 'clerk', tools: ['tickets__open'] });
    model.reply(call('tickets__open', { title: 'Disk' }));
    const runs = [
      await park(agentWorkflow('clerk')),
      await park(toolWorkflow('tickets__open', { title: 'Disk' })),
    ];
    await trust('tickets__open');
    for (const { id, waits } of runs) {
      await answerWait(api, waits[0].id, 'REJECT');
      expect((await endedRun(api, id)).error.code).toBe('rejected');
    }
    expect(mcp.calls).toEqual([]);

    model.reply(call('tickets__open', { title: 'Load' }), 'Filed.');
    expect((await park(agentWorkflow('clerk'))).output).toBe('Filed.');
    expect(mcp.calls).toEqual([{ title: 'Load' }]);
  });

  test('give structured results, and errors without the token', async () => {
    await Promise.all([trust('tickets__count'), trust('tickets__explode')]);
    expect((await runTool('tickets__count', {})).output).toEqual({ open: 0 });
    expect((await runTool('tickets__explode', {})).node.call.error).toEqual({
      code: 'tool_failed',
      message: 'The tracker is down for *****.',
    });
  });

  test('keep trust over a refresh but not over a move, and new tools start untrusted', async () => {
    await trust('tickets__open');
    mcp.extraTools.push('close.all');
    const refreshed = await api.graphql(
      `mutation { refreshMcpServer(name: "tickets") { tools { name trusted } } }`,
    );
    expect(refreshed.refreshMcpServer.tools).toEqual(
      expect.arrayContaining([
        { name: 'tickets__open', trusted: true },
        { name: expect.stringMatching(/^tickets__close_all_\w{6}$/), trusted: false },
      ]),
    );
    const moved = await save({ url: `${mcp.url}/v2`, apiKey: null });
    expect(moved.saveMcpServer.tools.filter(({ trusted }) => trusted)).toEqual([]);
  });

  test('can be deleted only while nothing uses their tools', async () => {
    const remove = () => api.graphql(`mutation { deleteMcpServer(name: "spare") }`);
    await save({ name: 'spare' });
    await saveAgent(api, { id: 'user', tools: ['spare__count'] });
    await expect(remove()).rejects.toThrow('agent "user"');
    await saveAgent(api, { id: 'user' });
    await remove();
    expect(await worker.tools.find('spare__count')).toBeUndefined();
  });
});

describe('a failed call is safe to repeat only if it never connected', () => {
  async function failureOf(tool, args) {
    const { id, error } = await runTool(tool, args);
    return [error.code, (await api.db.prisma.run.findUnique({ where: { id } })).repeatable];
  }

  test('an HTTP POST', async () => {
    const gone = await startSite();
    gone.close();
    await saveAllowList(api, [site.host, gone.host]);
    const post = (url) => failureOf('http_request', { url, method: 'POST', body: 'x' });
    expect(await post(gone.url)).toEqual(['http_failed', true]);
    expect(await post(`${site.url}/status/500`)).toEqual(['http_status', false]);
    expect(await post(`${site.url}/redirect?status=307&to=${gone.url}`)).toEqual(['http_failed', false]);
  });

  test('an email', async () => {
    const send = (to) => failureOf('send_email', { to, subject: 'Disk', body: 'Full.' });
    const gone = await startSite();
    gone.close();
    await smtp.saveSettings(api, { port: gone.port });
    expect(await send('ops@example.com')).toEqual(['email_failed', true]);
    await smtp.saveSettings(api);
    expect(await send('refused@example.com')).toEqual(['email_failed', false]);
  });

  test('an MCP call', async () => {
    const server = await startMcpServer();
    await api.agents.mcpServers.save(SYSTEM_ACTOR, { name: 'brief', url: server.url, apiKey: MCP_TOKEN });
    await api.agents.mcpServers.setTrusted(SYSTEM_ACTOR, 'brief__explode', true);
    expect(await failureOf('brief__explode', {})).toEqual(['tool_failed', false]);
    server.close();
    expect(await failureOf('brief__explode', {})).toEqual(['mcp_failed', true]);
  });

  test('nothing is sent when its mark cannot be made', async () => {
    site.hits.length = 0;
    const beforeSending = () => Promise.reject(new Error('The run was lost.'));
    await expect(
      api.agents.http.request({ url: site.url, method: 'POST', trusted: true, beforeSending }),
    ).rejects.toThrow('The run was lost.');
    expect(site.hits).toEqual([]);
  });
});

test('WATCHBILL_ALLOW_HOSTS allows its hosts, and refuses an entry that would match nothing', async () => {
  const hostsIn = (text) => settingsFrom({ WATCHBILL_ALLOW_HOSTS: text }).allowHosts;
  expect(() => hostsIn('grafana, http://prometheus/')).toThrow(/WATCHBILL_ALLOW_HOSTS.*prometheus/);
  await saveAllowList(api, []);
  const config = { allowHosts: hostsIn(`Grafana.internal, ${site.host}`) };
  const http = createOutgoingHttp({ config, allowList: api.agents.allowList });
  expect((await http.request({ url: site.url })).status).toBe(200);
  await expect(http.request({ url: other.url })).rejects.toMatchObject({ code: 'address_not_allowed' });
  await http.close();
});

test("a revoked person's model key is no longer spent", async () => {
  const leaver = await api.as('operator');
  await model.saveKey(leaver);
  expect((await api.agents.modelKeys.resolve(leaver.actor.id)).shared).toBe(false);
  await api.access.revokePerson(SYSTEM_ACTOR, leaver.actor.id);
  await expect(api.agents.modelKeys.resolve(leaver.actor.id)).rejects.toMatchObject({ code: 'no_model_key' });
});
