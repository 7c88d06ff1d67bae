import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { jsonSchemaOf } from '../../src/agents/executor.ts';
import { call, MODEL_API_KEY, startModelServer } from '../support/model-server.ts';
import { runToEnd, saveWorkflow } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { agentWorkflow, saveAgent, saveAllowList } from './helpers.ts';

let app, model, operator;

beforeAll(async () => {
  [app, model] = await Promise.all([startTestApp(), startModelServer()]);
  operator = await app.as('operator');
});
afterAll(() => Promise.all([app.close(), model.close()]));

describe('model keys', () => {
  const keysOf = async (api) =>
    (await api.graphql(`{ modelKeys { name shared isDefault baseUrl } }`)).modelKeys;
  const remove = (api, { id }) => api.graphql(`mutation ($id: ID!) { deleteModelKey(id: $id) }`, { id });
  const check = async (api, { id }) => {
    const query = `mutation ($id: ID!) { testModelKey(id: $id) { connected callsTools error { code } } }`;
    return (await api.graphql(query, { id })).testModelKey;
  };
  const save = (api, name, more) => model.saveKey(api, { name, model: name, ...more });
  const modelUsedBy = async (api, agent = 'plain') => (await runToEnd(api, agentWorkflow(agent))).output;

  beforeEach(async () => {
    await app.db.prisma.modelKey.deleteMany();
    await Promise.all([saveAllowList(app, ['127.0.0.1']), saveAgent(app, { id: 'plain' })]);
    model.reset();
    model.otherwise((request) => request.model);
  });

  test('with none at all, the error says where to add one', async () => {
    expect((await runToEnd(operator, agentWorkflow('plain'))).error).toEqual({
      code: 'no_model_key',
      message: expect.stringContaining('Settings → Model keys'),
    });
  });

  test("an agent uses the key that it names, else the owner's own, else the default shared one", async () => {
    await save(app, 'team', { shared: true });
    const big = await save(app, 'big', { shared: true });
    await save(app, 'admins-own');
    expect(await modelUsedBy(operator)).toBe('team');
    await save(operator, 'mine');
    expect(await modelUsedBy(operator)).toBe('mine');
    await saveAgent(app, { id: 'picky', modelKey: 'big' });
    expect(await modelUsedBy(operator, 'picky')).toBe('big');
    await saveAgent(app, { id: 'picky', modelKey: 'big', model: 'bigger' });
    expect(await modelUsedBy(operator, 'picky')).toBe('bigger');
    await expect(remove(app, big)).rejects.toThrow('agent "picky"');
  });

  test('a failing key never falls back to another', async () => {
    await save(app, 'team', { shared: true });
    await save(operator, 'mine');
    model.reply({ status: 401, error: { message: 'Revoked.' } });
    expect((await runToEnd(operator, agentWorkflow('plain'))).error.message).toContain('"mine"');
    expect(model.requests).toHaveLength(1);
  });

  test("the default can be moved, and passes on among a person's keys but not among shared ones", async () => {
    const first = await save(app, 'first', { shared: true });
    await save(app, 'second', { shared: true });
    await save(operator, 'a');
    const b = await save(operator, 'b', { isDefault: true });
    expect(await modelUsedBy(operator)).toBe('b');
    await Promise.all([remove(operator, b), remove(app, first)]);
    expect((await keysOf(operator)).filter(({ isDefault }) => isDefault)).toMatchObject([{ name: 'a' }]);
  });

  test('personal keys are private, even from admins, and only admins manage shared ones', async () => {
    const mine = await save(operator, 'mine');
    const team = await save(app, 'team', { shared: true });
    expect(await keysOf(app)).toMatchObject([{ name: 'team', shared: true }]);
    await expect(check(app, mine)).rejects.toMatchObject({ code: 'not_found' });
    await expect(remove(app, mine)).rejects.toMatchObject({ code: 'not_found' });
    await expect(remove(operator, team)).rejects.toMatchObject({ code: 'forbidden' });
    await expect(save(operator, 'team', { shared: true })).rejects.toMatchObject({ code: 'forbidden' });
  });

  test('the API key is sealed, survives an edit, and cannot be pointed at another host', async () => {
    await save(app, 'k', { apiKey: ` ${MODEL_API_KEY}\r\n`, baseUrl: ` ${model.url}/chat/completions/ ` });
    await check(app, await save(app, 'k', { apiKey: null, baseUrl: null, model: 'newer' }));
    expect(model.headers[0].authorization).toBe(`Bearer ${MODEL_API_KEY}`);
    expect(await keysOf(app)).toMatchObject([{ baseUrl: model.url }]);
    expect(JSON.stringify(await app.db.prisma.modelKey.findMany())).not.toContain(MODEL_API_KEY);
    await expect(save(app, 'k', { apiKey: null, baseUrl: 'https://example.com/v1' })).rejects.toThrow(
      'again',
    );
    await expect(save(app, 'k', { baseUrl: 'localhost:11434' })).rejects.toThrow('http://');
  });

  test('a private address needs the allow list unless an admin saved the key', async () => {
    await saveAllowList(app, []);
    expect((await check(operator, await save(operator, 'mine'))).error.code).toBe('address_not_allowed');
    expect(model.requests).toEqual([]);
    expect((await check(app, await save(app, 'admins-own'))).connected).toBe(true);
  });

  test('the connection test checks tool calling', async () => {
    const key = await save(operator, 'mine');
    model.reply(call('confirm_connection', { word: 'ready' }), 'ready', {
      status: 401,
      error: { message: 'No.' },
    });
    expect(await check(operator, key)).toEqual({ connected: true, callsTools: true, error: null });
    expect(await check(operator, key)).toMatchObject({ connected: true, callsTools: false });
    expect(await check(operator, key)).toMatchObject({
      connected: false,
      error: { code: 'model_auth_failed' },
    });
  });
});

describe('agents and skills', () => {
  test('an agent that names missing things is refused with all of them', async () => {
    const saving = saveAgent(app, { id: 'x', tools: ['t'], skills: ['s'], scripts: ['p'], modelKey: 'k' });
    await expect(saving).rejects.toThrow(/key "k".*tool "t".*skill "s".*script "p"/s);
    await expect(saveAgent(app, { id: 'x', servers: ['db-9'] })).rejects.toThrow('db-9');
  });

  test('what is in use cannot be deleted, and the default agent never', async () => {
    await operator.graphql(`mutation { saveSkill(input: { id: "triage", instructions: "Sort." }) { id } }`);
    await saveAgent(operator, { id: 'nurse', skills: ['triage'] });
    const id = await saveWorkflow(operator, agentWorkflow('nurse'));
    const mutate = (field) => operator.graphql(`mutation { ${field} }`);
    await expect(mutate('deleteSkill(id: "triage")')).rejects.toThrow('agent "nurse"');
    await expect(mutate('deleteAgent(id: "nurse")')).rejects.toThrow(`workflow "${id}"`);
    await expect(mutate('deleteAgent(id: "default")')).rejects.toMatchObject({ code: 'in_use' });

    await saveWorkflow(operator, { id, ...agentWorkflow('default') });
    await mutate('deleteAgent(id: "nurse") deleteSkill(id: "triage")');
    expect(await app.graphql(`{ agent(id: "nurse") { id } skills { nodes { id } } }`)).toEqual({
      agent: null,
      skills: { nodes: [] },
    });
  });

  test("the default agent's tools all exist", async () => {
    const { tools } = await app.agents.get(app.db, 'default');
    expect((await app.tools.list()).map(({ name }) => name)).toEqual(expect.arrayContaining(tools));
  });
});

// `vitest run -u` on this file rewrites the table.
test('the tool table in docs/agents.md matches the registry', async () => {
  const cell = (text) => text.replaceAll('|', '\\|').replaceAll('\n', ' ');
  const tools = (await app.tools.list()).sort((a, b) => a.name.localeCompare(b.name));
  const rows = tools.map((tool) => {
    const { properties = {}, required = [] } = jsonSchemaOf(tool);
    const args = Object.entries(properties).map(([name, { description = '' }]) =>
      `\`${name}${required.includes(name) ? '' : '?'}\` ${description}`.trim(),
    );
    return `| \`${tool.name}\` | ${cell(tool.description)} | ${cell(args.join('<br>')) || 'None'} |`;
  });
  const table = ['| Tool | What it does | Arguments |', '| --- | --- | --- |', ...rows].join('\n');
  const path = new URL('../../../docs/agents.md', import.meta.url).pathname;
  const fresh = readFileSync(path, 'utf8').replace(
    /(?<=<!-- tools:start -->\n).*(?=<!-- tools:end -->)/s,
    () => `\n<!-- prettier-ignore -->\n${table}\n\n`,
  );
  await expect(fresh).toMatchFileSnapshot(path);
});
