import { randomUUID } from 'node:crypto';
import { afterAll, describe, expect, test } from 'vitest';
import { MCP_TOKEN, startMcpServer } from '../agents/helpers.ts';
import { control, createAutomation, QUICK } from '../support/automations.ts';
import { saveWorkflow } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';

const app = await startTestApp({ worker: false });
const mcp = await startMcpServer();
afterAll(app.close);
afterAll(() => mcp.close());

const send = async (field) => Object.values(await app.graphql(`mutation { ${field} }`))[0];
const refused = (promise, details) =>
  expect(promise).rejects.toMatchObject({ code: 'version_conflict', ...details });
const documentOf = (id, name, rest = '') =>
  `id: ${id}\nname: ${name}\n${rest}nodes: [{ id: a, kind: tool, tool: set, args: { value: 1 } }]\n`;

/** For each kind: the arguments that save `it` with a value that `n` decides, and how to delete it. */
const KINDS = {
  Workflow: [(n) => `document: ${JSON.stringify(documentOf('it', `Name ${n}`))}`, 'id: "it"'],
  Script: [(n) => `input: { id: "it", source: "echo ${n}" }`, 'id: "it"'],
  Agent: [(n) => `input: { id: "it", systemPrompt: "Prompt ${n}" }`, 'id: "it"'],
  Skill: [(n) => `input: { id: "it", instructions: "Step ${n}" }`, 'id: "it"'],
  Server: [(n) => `input: { name: "it", host: "host-${n}" }`, 'name: "it"'],
  Credential: [(n) => `input: { name: "it", username: "root", password: "password ${n}" }`, 'name: "it"'],
  Secret: [(n) => `input: { name: "it", value: "secret ${n}" }`, 'name: "it"'],
  Channel: [
    (n) => `input: { id: "On Call", kind: EMAIL, recipients: ["${n}@example.com"] }`,
    'id: "On Call"',
  ],
  McpServer: [(n) => `input: { name: "it", url: "${mcp.url}?${n}", apiKey: "${MCP_TOKEN}" }`, 'name: "it"'],
  ModelKey: [(n) => `input: { name: "it", model: "model-${n}", shared: true }`],
};

test.each(Object.keys(KINDS))('a save of a %s never undoes one that it has not seen', async (kind) => {
  const [argumentsOf, key] = KINDS[kind];
  const save = async (n, etag) =>
    (await send(`save${kind}(${argumentsOf(n)}, expectedEtag: ${JSON.stringify(etag)}) { etag }`)).etag;
  async function onlyOneOfMany(etag) {
    const outcomes = await Promise.allSettled([1, 2, 3, 4].map((n) => save(`${n}-${etag}`, etag)));
    expect(outcomes.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(3).fill('version_conflict'));
    return outcomes.find(({ value }) => value).value;
  }

  const first = await onlyOneOfMany('new');
  const second = await onlyOneOfMany(first);
  await refused(save(5, first), { currentEtag: second });
  const unconditional = await save(6, null);
  await refused(save(7, second));

  const idOfModelKey = async () => `id: "${(await app.graphql('{ modelKeys { id } }')).modelKeys[0].id}"`;
  await send(`delete${kind}(${key ?? (await idOfModelKey())})`);
  await refused(save(8, unconditional), { currentEtag: 'new' });
  const remade = await save(6, 'new');
  for (const old of [first, second, unconditional]) await refused(save(9, old), { currentEtag: remade });
});

test.each([
  ['allowList', (n, check) => `saveAllowList(hosts: ["host-${n}"], ${check}) { etag }`],
  [
    'emailSettings',
    (n, check) => `saveEmailSettings(input: { host: "host-${n}", from: "a@b" }, ${check}) { etag }`,
  ],
  ['quotas', (n, check) => `setQuotas(launches: ${n}, sharedKeyTurns: 1, ${check}) { etag }`],
  ['retention', (n, check) => `setRetention(days: ${n}, ${check})`],
])('of several edits from one reading of %s, one is saved', async (setting, fieldOf) => {
  const check = async () =>
    `expectedEtag: "${(await app.graphql(`{ ${setting} { etag } }`))[setting]?.etag ?? 'new'}"`;
  const first = await check();
  const outcomes = await Promise.allSettled([1, 2, 3].map((n) => send(fieldOf(n, first))));
  expect(outcomes.flatMap(({ reason }) => reason?.code ?? [])).toEqual([
    'version_conflict',
    'version_conflict',
  ]);
  await send(fieldOf(4, await check()));
});

test('an agent has no more tools than OpenAI takes', async () => {
  const tools = JSON.stringify(Array.from({ length: 129 }, (_, n) => `tool_${n}`));
  await expect(send(`saveAgent(input: { id: "laden", tools: ${tools} }) { id }`)).rejects.toThrow(
    'at most 128 tools',
  );
});

test('pinning a host key is an edit, and saving a server as it stands is not', async () => {
  const save = (etag) =>
    send(`saveServer(input: { name: "pinned", host: "h" }, expectedEtag: "${etag}") { etag }`);
  const { etag } = await save('new');
  expect(await save(etag)).toEqual({ etag });
  const pinned = await send(`trustHostKey(name: "pinned", hostKey: "SHA256:${'A'.repeat(43)}") { etag }`);
  await refused(save(etag));
  expect(await app.graphql('{ server(name: "pinned") { etag } }')).toEqual({ server: pinned });
});

describe('an automation', () => {
  const etagOf = async (id) => (await app.graphql(`{ automation(id: "${id}") { etag } }`)).automation.etag;
  const retitle = (id, etag) =>
    send(
      `reviseAutomation(commandId: "${randomUUID()}", id: "${id}", input: { title: "Mine" }, expectedEtag: "${etag}") { duplicate }`,
    );

  test('is changed by an edit or a move, but not by a pause', async () => {
    const id = await createAutomation(app, { workflow: QUICK, folder: 'before' });
    const first = await etagOf(id);
    await control(app, 'pauseAutomation', id);
    await retitle(id, first);
    await refused(retitle(id, first));
    const second = await etagOf(id);
    await send('moveFolder(from: "before", to: "after") { path }');
    await refused(retitle(id, second));
  });

  test('is told from a deleted one that had its id and revision', async () => {
    const workflowId = await saveWorkflow(app, QUICK);
    const etag = await etagOf(await createAutomation(app, { id: 'twice', workflowId }));
    await control(app, 'archiveAutomation', 'twice');
    await control(app, 'deleteAutomation', 'twice');
    await refused(retitle(await createAutomation(app, { id: 'twice', workflowId }), etag));
  });
});

test('restoring a version leaves the workflow in its present folder', async () => {
  const save = (name) =>
    send(
      `saveWorkflow(document: ${JSON.stringify(documentOf('filed', name, 'folder: old # here\n'))}) { id }`,
    );
  await save('First');
  await save('Second');
  await send('moveFolder(from: "old", to: "renamed") { path }');
  expect(await send('restoreWorkflow(id: "filed", version: 1) { folder document }')).toEqual({
    folder: 'renamed',
    document: documentOf('filed', 'First', 'folder: renamed # here\n'),
  });
  expect((await app.graphql('{ folders { path } }')).folders).not.toContainEqual({ path: 'old' });
});
