import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { withFolder } from '../../src/library/with-folder.ts';
import { saveWorkflow } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

let app;
beforeAll(async () => {
  app = await startTestApp({ worker: false });
  await app.graphql(`mutation { saveServer(input: { name: "db-1", host: "127.0.0.1" }) { id } }`);
});
afterAll(() => app.close());

const nodes = [{ id: 'a', kind: 'tool', tool: 'set', args: { value: 1 } }];
const textOf = (id, more = {}) => stringify({ id, name: id, nodes, ...more });
const mutate = async (field, variables) =>
  Object.values(await app.graphql(`mutation ${field}`, variables))[0];
const save = (document, expectedVersion = null) =>
  mutate(
    `($document: String!, $expectedVersion: Int) { saveWorkflow(document: $document, expectedVersion: $expectedVersion) { version } }`,
    { document, expectedVersion },
  );
const saveScript = (input, expectedVersion = null) =>
  mutate(
    `($input: ScriptInput!, $expectedVersion: Int) { saveScript(input: $input, expectedVersion: $expectedVersion) { version language source description } }`,
    { input, expectedVersion },
  );
const usingScript = (id, script) => ({ id, nodes: [{ id: 'a', kind: 'script', server: 'db-1', script }] });
const usingChild = (id, workflow) => ({ id, nodes: [{ id: 'a', kind: 'subgraph', workflow }] });

describe('versions', () => {
  test('every save is a version, kept as written, and an old one can be restored', async () => {
    const first = `# Keep this comment.\n${textOf('history')}`;
    await save(first);
    await save(textOf('history', { name: 'Second' }));
    await mutate(`{ restoreWorkflow(id: "history", version: 1) { id } }`);
    const { workflow } = await app.graphql(`{ workflow(id: "history") {
      name version document atVersion(version: 2) { document } versions(first: 2) { nodes { version author { name } } pageInfo { endCursor } }
    } }`);
    expect(workflow).toMatchObject({ name: 'history', version: 3, document: first });
    expect(workflow.atVersion.document).toContain('Second');
    expect(workflow.versions.nodes).toEqual(
      [3, 2].map((version) => ({ version, author: { name: app.admin.name } })),
    );
    const rest = await app.graphql(
      `query ($after: String) { workflow(id: "history") { versions(after: $after) { nodes { version } } } }`,
      { after: workflow.versions.pageInfo.endCursor },
    );
    expect(rest.workflow.versions.nodes).toEqual([{ version: 1 }]);
  });

  test('of many saves that expect one version, exactly one wins', async () => {
    await save(textOf('contested'), 0);
    await expect(save(textOf('contested'), 0)).rejects.toMatchObject({
      code: 'version_conflict',
      currentVersion: 1,
    });
    const results = await Promise.allSettled(Array.from({ length: 25 }, () => save(textOf('contested'), 1)));
    expect(results.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
    expect(new Set(results.map(({ reason }) => reason?.code))).toEqual(
      new Set([undefined, 'version_conflict']),
    );
  });

  test('a script keeps its language and description, and refuses what cannot be one', async () => {
    await saveScript({ id: 'report', language: 'Python', source: 'print(1)', description: 'Counts.' });
    expect(await saveScript({ id: 'report', source: 'print(2)' }, 1)).toEqual({
      version: 2,
      language: 'python',
      source: 'print(2)',
      description: 'Counts.',
    });
    expect(await mutate(`{ restoreScript(id: "report", version: 1) { version source } }`)).toEqual({
      version: 3,
      source: 'print(1)',
    });
    await expect(saveScript({ id: 'report', source: 'x' }, 1)).rejects.toMatchObject({
      code: 'version_conflict',
    });
    for (const bad of [{ id: '../x' }, { language: 'perl' }, { source: ' ' }, { source: 'a\0b' }]) {
      await expect(saveScript({ id: 'report', source: 'x', ...bad })).rejects.toMatchObject({
        code: 'invalid_input',
      });
    }
  });

  test('a viewer may validate, but not save', async () => {
    const viewer = await app.as('viewer');
    const { validateWorkflow } = await viewer.graphql(
      `query ($d: String!) { validateWorkflow(document: $d) { valid } }`,
      { d: textOf('v') },
    );
    expect(validateWorkflow.valid).toBe(true);
    await expect(saveWorkflow(viewer, textOf('v'))).rejects.toMatchObject({ code: 'forbidden' });
  });
});

test('what is in use cannot be deleted, and the refusal lists its users', async () => {
  await saveScript({ id: 'used', source: 'true' });
  await saveWorkflow(app, usingScript('user', 'used'));
  await saveWorkflow(app, usingChild('top', 'user'));
  await expect(mutate(`{ deleteScript(id: "used") }`)).rejects.toMatchObject({
    code: 'in_use',
    users: [{ kind: 'workflow', id: 'user' }],
  });
  await expect(mutate(`{ deleteServer(name: "db-1") }`)).rejects.toThrow('workflow "user"');
  await expect(mutate(`{ deleteWorkflow(id: "user") }`)).rejects.toThrow('workflow "top"');
  await mutate(`{ a: deleteWorkflow(id: "top") b: deleteWorkflow(id: "user") deleteScript(id: "used") }`);
  await expect(mutate(`{ deleteWorkflow(id: "user") }`)).rejects.toMatchObject({ code: 'not_found' });
});

describe('plans', () => {
  test('follow saves of subgraphs and scripts from any process, and are otherwise one object', async () => {
    await saveScript({ id: 'step', source: 'echo 1' });
    await saveWorkflow(app, usingScript('middle', 'step'));
    await saveWorkflow(app, usingChild('root', 'middle'));
    const other = await startTestApp({ worker: false, databaseUrl: app.databaseUrl, notifications: false });
    const first = await other.library.plan('root');
    await save(textOf('unrelated'));
    expect(await other.library.plan('root')).toBe(first);
    await saveScript({ id: 'step', source: 'echo 2' });
    const second = await other.library.plan('root');
    await other.close();
    expect([first, second].map(({ scripts }) => scripts.step.source)).toEqual(['echo 1', 'echo 2']);
    expect(second.id).not.toBe(first.id);
  });

  test('of many workflows cost one query together', async () => {
    const ids = Array.from({ length: 20 }, (_, index) => `many-${index}`);
    for (const id of ids) await saveWorkflow(app, textOf(id));
    const query = vi.spyOn(app.db, 'query');
    const queriesFor = async () => {
      query.mockClear();
      await Promise.all(Array.from({ length: 1000 }, (_, index) => app.library.plan(ids[index % 20])));
      return query.mock.calls.filter(([text]) => text.includes('FROM workflow')).length;
    };
    expect(await queriesFor()).toBeLessThanOrEqual(3);
    expect(await queriesFor()).toBe(1);
    query.mockRestore();
  });

  test('can pin a version, and forget a workflow that was deleted and made anew', async () => {
    await save(textOf('pinned', { name: 'One' }));
    await save(textOf('pinned', { name: 'Two' }));
    const nameAt = async (version) =>
      (await app.library.plan('pinned', version)).workflows.pinned.document.name;
    expect([await nameAt(1), await nameAt(undefined)]).toEqual(['One', 'Two']);
    await expect(nameAt(3)).rejects.toMatchObject({ code: 'not_found' });
    await mutate(`{ deleteWorkflow(id: "pinned") }`);
    await save(textOf('pinned', { name: 'Anew' }));
    expect(await nameAt(1)).toBe('Anew');
  });

  test('are validated again when a name becomes ambiguous', async () => {
    const server = (vault) =>
      mutate(`{ saveServer(input: { vault: "${vault}", name: "twin", host: "127.0.0.1" }) { id } }`);
    await mutate(`{ a: createVault(name: "east") { name } b: createVault(name: "west") { name } }`);
    await server('east');
    await save(textOf('aimed', { nodes: [{ id: 'a', kind: 'script', server: 'twin', run: 'true' }] }));
    await app.library.plan('aimed');
    await server('west');
    await expect(app.library.plan('aimed')).rejects.toMatchObject({
      code: 'invalid_workflow',
      details: { problems: [{ node: 'a', field: 'server', line: 6 }] },
    });
  });
});

describe('folders', () => {
  const folders = async () => (await app.graphql(`{ folders { path } }`)).folders.map(({ path }) => path);

  test('move with their workflows and automations, and are deleted only when empty', async () => {
    await save(`# Mine.\n${textOf('filed', { folder: ' /ops/ health/' })}`);
    await mutate(`{ createFolder(path: "ops/empty") { path } a: createFolder(path: "ops2") { path } }`);
    await mutate(
      `{ createAutomation(commandId: "c1", input: { id: "auto", workflowId: "filed", folder: "ops/timed" }) { duplicate } }`,
    );
    await expect(mutate(`{ moveFolder(from: "ops", to: "ops/inner") { path } }`)).rejects.toThrow(
      'into itself',
    );
    await mutate(`{ moveFolder(from: "ops", to: "team/infra") { path } }`);
    expect(await folders()).toEqual(
      expect.arrayContaining(['ops2', 'team', 'team/infra/empty', 'team/infra/health']),
    );
    expect(await folders()).not.toContain('ops');
    expect(
      await app.graphql(
        `{ workflows(folder: "team/infra/health") { nodes { version document } } automation(id: "auto") { folder } }`,
      ),
    ).toEqual({
      workflows: {
        nodes: [{ version: 2, document: `# Mine.\n${textOf('filed', { folder: 'team/infra/health' })}` }],
      },
      automation: { folder: 'team/infra/timed' },
    });
    for (const name of ['health', 'timed']) {
      await expect(mutate(`{ deleteFolder(path: "team/infra/${name}") }`)).rejects.toMatchObject({
        code: 'in_use',
      });
    }
    expect(await mutate(`{ moveWorkflow(id: "filed") { folder } }`)).toEqual({ folder: null });
    await mutate(`{ deleteFolder(path: "team/infra/health") }`);
    expect(await folders()).not.toContain('team/infra/health');
  });

  test.each([
    'id: w\nnodes: []\n',
    'nodes: []\nid: w',
    '\uFEFFfolder: old # why\r\nid: w\r\nnodes: []\r\n',
    '  id: w\n  folder: >-\n    old\n  nodes: []\n',
    'id: w\nfolder:\nnodes: []\n',
    '{"id":"w","nodes":[]}',
    '{\n  "id": "w",\n  "nodes": [],\n  "folder": "old"\n}',
  ])('the folder of %j changes alone', (text) => {
    for (const folder of ['a/b', 'true', 'a: #b "é"', undefined]) {
      const edited = withFolder(text, folder);
      const { folder: read, ...rest } = text.startsWith('{') ? JSON.parse(edited) : parse(edited);
      expect([read || undefined, rest]).toEqual([folder, { id: 'w', nodes: [] }]);
    }
  });
});

test('a change that fails saves nothing, and one that succeeds sees its own scripts and agents', async () => {
  const document = textOf('together', {
    nodes: [...usingScript('', 'fresh').nodes, { id: 'b', kind: 'agent', agent: 'helper', prompt: 'Hi' }],
  });
  const saveAll = (text) =>
    app.library.change(async (tx) => {
      await app.agents.save(tx, SYSTEM_ACTOR, { id: 'helper', name: 'Helper', systemPrompt: 'Help.' });
      await app.library.saveScript(tx, app.admin, { id: 'fresh', source: 'true' });
      return app.library.saveWorkflow(tx, app.admin, { document: text });
    });
  await expect(saveAll('id: together')).rejects.toMatchObject({ code: 'invalid_workflow' });
  expect((await app.library.validate(SYSTEM_ACTOR, document)).problems).toHaveLength(2);
  expect(
    (
      await app.library.validate(SYSTEM_ACTOR, document, {
        unsavedScripts: ['fresh'],
        unsavedAgents: ['helper'],
      })
    ).problems,
  ).toEqual([]);
  expect((await saveAll(document)).version).toBe(1);
});
