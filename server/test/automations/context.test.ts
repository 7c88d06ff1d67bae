import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import {
  listFiles,
  MAX_FILE_BYTES,
  MAX_WORKSPACE_BYTES,
  readFile,
  writeFile,
} from '../../src/automations/workspaces.ts';
import { ADMIN_TOKEN } from '../support/api-client.ts';
import {
  afterOccurrences,
  automationWhen,
  createAutomation,
  emitEvent,
  finish,
  noticesOf,
  runNow,
  runOnce,
  tool,
} from '../support/automations.ts';
import { call, startModelServer } from '../support/model-server.ts';
import { edges, endedRun, rerun, runToEnd } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

let app;
let model;
beforeAll(async () => {
  [app, model] = await Promise.all([startTestApp(), startModelServer()]);
  await model.saveKey(app, { shared: true });
});
beforeEach(() => model.reset());
afterAll(() => Promise.all([app.close(), model.close()]));

const lastTurns = () =>
  model.requests
    .at(-1)
    .messages.filter(({ role }) => role !== 'system')
    .map(({ content }) => content);

describe('agents', () => {
  test('a prompt becomes an editable workflow under the same id, and starts fresh each time', async () => {
    await createAutomation(app, { id: 'digest', prompt: 'Sum up {{ the }} day.' });
    model.reply('First', 'Second');
    await runOnce(app, 'digest');
    expect(await runOnce(app, 'digest')).toMatchObject({ answer: 'Second' });
    expect(lastTurns()).toEqual([expect.stringMatching(/^\[Run now, by .+]\nSum up \{\{ the }} day\.$/)]);
    const { workflow } = await app.graphql('{ workflow(id: "digest") { document } }');
    expect(workflow.document).toMatch(/kind: input[^]*kind: agent/);
  });

  test("the agent of a prompt is shown the event's payload", async () => {
    const id = await createAutomation(app, { prompt: 'Explain.', trigger: { event: { type: 'broke' } } });
    model.reply('It broke.');
    await emitEvent(app, 'broke', { host: 'db-1' });
    await afterOccurrences(app, id, 1);
    expect(lastTurns()).toEqual(['[Event: broke]\nExplain.\n\nIt came with this data:\n{"host":"db-1"}']);
  });

  test('growing context is the newest whole turns that fit, and always the newest', async () => {
    const id = await createAutomation(app, { prompt: 'Report.', context: 'GROWING' });
    const [long, huge] = [20_000, 60_000].map((words) => `<|endoftext|>${' word'.repeat(words)}`);
    const earlierAnswers = () => lastTurns().filter((_, index) => index % 2 === 1);
    const reply = (content) => ({
      chunks: [{ choices: [{ index: 0, delta: { content }, finish_reason: 'stop' }] }],
    });
    model.reply(...['short', long, long, long, huge, 'last'].map(reply));
    const sent = [];
    for (let turn = 0; turn < 6; turn++) {
      await runOnce(app, id);
      sent.push(earlierAnswers().map(({ length }) => length));
    }
    const [l, h] = [long.length, huge.length];
    expect(sent).toEqual([[], [5], [5, l], [5, l, l], [l, l], [h]]);
  });

  test("a person's re-run has the turns that came before the occurrence that it repeats", async () => {
    const id = await createAutomation(app, { prompt: 'Report.', context: 'GROWING' });
    model.reply('First', 'Second', 'Third', 'Again', 'Once more');
    const occurrences = [await runOnce(app, id), await runOnce(app, id), await runOnce(app, id)];
    const [, second] = model.requests;
    const again = await endedRun(app, await rerun(app, occurrences[1].runs[0].id));
    await endedRun(app, await rerun(app, again.id));
    expect(second.messages).toContainEqual({ role: 'assistant', content: 'First' });
    expect(model.requests.slice(3)).toEqual([second, second]);
  });

  test('with ASK a tool call waits, and runs once approved', async () => {
    const id = await createAutomation(app, { prompt: 'Watch.', toolApproval: 'ASK' });
    model.reply(call('notify', { title: 'Look' }), 'Told them.');
    await runNow(app, id);
    await automationWhen(app, id, ({ unseenCount }) => unseenCount === 1);
    await finish(app, id);
    expect((await noticesOf(app, id)).map(({ kind }) => kind)).toEqual(['WAIT', 'MESSAGE']);
  });

  test("an automation's skills reach its agent", async () => {
    await app.agents.skills.save(app.db, SYSTEM_ACTOR, { id: 'terse', instructions: 'Use five words.' });
    model.reply('Fine.');
    await runOnce(app, await createAutomation(app, { prompt: 'Report.', skills: ['terse'] }));
    expect(model.requests[0].messages[0].content).toContain('Use five words.');
  });
});

describe('workspaces', () => {
  const write = (workspace, path, content, append = false) =>
    app.db.transaction((tx) => writeFile(tx, workspace, { path, content: Buffer.from(content), append }));

  test('a password is masked in a file, but not in its path', async () => {
    const nodes = [
      { id: 'pin', kind: 'input', type: 'password' },
      tool('write', 'write_file', { path: 'admin.log', content: 'by admin' }),
      tool('read', 'read_file', { path: 'admin.log' }),
    ];
    const id = await createAutomation(app, { workflow: { nodes, edges: edges('write read') } });
    expect((await runOnce(app, id, { inputs: { pin: 'admin' } })).answer).toBe('by *****');
  });

  test('runs share files, which people can list, download and delete', async () => {
    const nodes = [
      tool('log', 'write_file', { path: './notes//é.txt', content: '{{ trigger.input }}', append: true }),
    ];
    const id = await createAutomation(app, { workflow: { nodes } });
    for (const input of ['one ', 'two']) await runOnce(app, id, { input });
    const reading = { nodes: [tool('read', 'read_file', { path: 'notes/é.txt', default: 'none' })] };
    expect(
      (await runOnce(app, await createAutomation(app, { workflow: reading, workspace: id }))).answer,
    ).toBe('one two');
    expect((await runOnce(app, await createAutomation(app, { workflow: reading }))).answer).toBe('none');
    expect((await runToEnd(app, reading)).error.code).toBe('no_workspace');

    const files = async () =>
      (await app.graphql(`{ automation(id: "${id}") { files { nodes { path size } } } }`)).automation.files
        .nodes;
    expect(await files()).toEqual([{ path: 'notes/é.txt', size: 7 }]);
    const url = `${app.url}/automations/${id}/file?path=notes/%C3%A9.txt`;
    expect((await fetch(url)).status).toBe(401);
    expect(await (await fetch(url, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } })).text()).toBe(
      'one two',
    );
    await app.graphql(`mutation { deleteWorkspaceFile(automationId: "${id}", path: "notes/é.txt") }`);
    expect(await files()).toEqual([]);
  });

  test('a mounted workspace can be read and not written, however the path is spelled', async () => {
    await write({ id: 'theirs' }, 'report.md', 'theirs');
    const workspace = { id: 'mine', readOnly: 'theirs' };
    await write(workspace, '/draft.md', 'mine');
    expect(String(await readFile(app.db, workspace, 'automation/report.md'))).toBe('theirs');
    expect((await listFiles(app.db, workspace, '', 10)).map(({ path }) => path)).toEqual([
      'automation/report.md',
      'draft.md',
    ]);
    expect(await listFiles(app.db, workspace, 'automation/', 10)).toHaveLength(1);
    for (const path of ['automation/report.md', 'x/../automation/new', '/automation\\new'])
      await expect(write(workspace, path, 'x')).rejects.toMatchObject({ code: 'read_only' });
    for (const path of ['../up', 'a\0b', ''])
      await expect(write(workspace, path, 'x')).rejects.toMatchObject({ code: 'invalid_path' });
  });

  test('a write past a limit fails and loses nothing', async () => {
    const workspace = { id: 'full' };
    await write(workspace, 'log', 'x');
    await expect(write(workspace, 'log', Buffer.alloc(MAX_FILE_BYTES), true)).rejects.toMatchObject({
      code: 'file_too_large',
    });
    await app.db.prisma.workspace.update({ where: workspace, data: { bytes: MAX_WORKSPACE_BYTES } });
    await expect(write(workspace, 'more', 'x')).rejects.toMatchObject({ code: 'workspace_full' });
    await write(workspace, 'log', 'y');
    expect(String(await readFile(app.db, workspace, 'log'))).toBe('y');
  });
});
