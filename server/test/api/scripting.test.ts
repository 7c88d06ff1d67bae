import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { writeFile } from '../../src/automations/workspaces.ts';
import { control, createAutomation, QUICK, revise, runOnce, SLOW, tool } from '../support/automations.ts';
import { answerWait, parkedRun, saveWorkflow, startRun } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

let app;
beforeAll(async () => void (app = await startTestApp()));
afterAll(() => app.close());

/** Reads the query's `list` to its end, and does `act` to each row before it asks for the next page. */
async function walk(list, fields, { act, around = (inner) => inner } = {}) {
  const selection = `list: ${list} { nodes { ${fields} } pageInfo { hasNextPage hasPreviousPage startCursor endCursor } }`;
  const backwards = list.includes('last:');
  const rows = [];
  for (let cursor, more = true; more;) {
    const data = await app.graphql(`query ($cursor: String) { ${around(selection)} }`, { cursor });
    const { nodes, pageInfo } = data.list ?? data.automation.list;
    for (const row of nodes) await act?.(row);
    rows.push(...(backwards ? nodes.toReversed() : nodes));
    more = backwards ? pageInfo.hasPreviousPage : pageInfo.hasNextPage;
    cursor = backwards ? pageInfo.startCursor : pageInfo.endCursor;
  }
  return rows.map((row) => Object.values(row)[0]);
}

describe('paging misses no row while a script', () => {
  test('answers each open wait', async () => {
    const workflowId = await saveWorkflow(app, SLOW);
    const waitIds = [];
    for (let n = 0; n < 5; n++)
      waitIds.push((await parkedRun(app, await startRun(app, workflowId))).waits[0].id);
    const act = ({ id }) => answerWait(app, id, 'RESUME');
    expect(await walk('waits(first: 2, after: $cursor)', 'id', { act })).toEqual(waitIds);
  });

  test('deletes each secret', async () => {
    const names = ['default/a', 'other/a', 'third/a', 'default/b', 'default/c'];
    for (const [vault, name] of names.map((each) => each.split('/')))
      await app.vault.saveSecret(SYSTEM_ACTOR, { vault, name, value: 'some-value' });
    const act = ({ qualifiedName }) => app.vault.delete(SYSTEM_ACTOR, 'secret', qualifiedName);
    expect(await walk('secrets(first: 2, after: $cursor)', 'qualifiedName', { act })).toEqual(names);
  });

  test('deletes each workflow and each script', async () => {
    const ids = ['doomed-a', 'doomed-b', 'doomed-c'];
    for (const id of ids) {
      await saveWorkflow(app, { ...QUICK, id });
      await app.graphql(`mutation { saveScript(input: { id: "${id}", source: "true" }) { id } }`);
    }
    for (const [list, mutation] of [
      ['workflows', 'deleteWorkflow'],
      ['scripts', 'deleteScript'],
    ]) {
      const act = ({ id }) => app.graphql(`mutation { ${mutation}(id: "${id}") }`);
      expect(await walk(`${list}(first: 2, after: $cursor, search: "doomed")`, 'id', { act })).toEqual(ids);
    }
  });

  test('deletes each thread', async () => {
    const ids = [];
    for (const commandId of 'abcde')
      ids.unshift((await app.copilot.createThread(app.admin, commandId, 'RESEARCH')).result);
    const act = ({ id }) => app.copilot.deleteThread(app.admin, id);
    expect(await walk('threads(first: 2, after: $cursor)', 'id', { act })).toEqual(ids);
  });

  test('archives each automation, in or out of a folder', async () => {
    const workflowId = await saveWorkflow(app, QUICK);
    const ids = [];
    for (const [n, folder] of ['a', 'a', 'a', 'b', null, null, null].entries())
      ids.push(await createAutomation(app, { id: `paged-${n}`, workflowId, folder }));
    expect(await walk('automations(last: 2, before: $cursor)', 'id')).toEqual(ids.toReversed());
    const act = ({ id }) => control(app, 'archiveAutomation', id);
    expect(await walk('automations(first: 2, after: $cursor, states: [ACTIVE])', 'id', { act })).toEqual(ids);
  });

  test("deletes each of an automation's files, or reads its revisions", async () => {
    const id = await createAutomation(app, { workflow: QUICK });
    const around = (inner) => `automation(id: "${id}") { ${inner} }`;
    const paths = ['a', 'b', 'c'];
    for (const path of paths) {
      const file = { path, content: Buffer.from('x') };
      await app.db.transaction((tx) => writeFile(tx, { id: `automation:${id}` }, file));
      await revise(app, id, { title: path });
    }
    const act = ({ path }) => app.automations.deleteFile(SYSTEM_ACTOR, id, path);
    expect(await walk('files(first: 2, after: $cursor)', 'path', { act, around })).toEqual(paths);
    expect(await walk('revisions(first: 3, after: $cursor)', 'revision', { around })).toEqual([4, 3, 2, 1]);
  });
});

describe('over a WebSocket', () => {
  /** Nothing says when a subscription has begun, so `cause` is repeated until it is heard. */
  async function firstHeard(query, cause) {
    const events = app.subscribe(query);
    const heard = [];
    const first = events.next().then(({ value }) => heard.push(value));
    while (heard.length === 0) await Promise.race([first, cause()]);
    await events.return();
    return heard[0];
  }

  test('automationChanged sends that automation, and no other', async () => {
    const [id, other] = await Promise.all([1, 2].map(() => createAutomation(app, { workflow: QUICK })));
    const query = `subscription { automationChanged(id: "${id}") { id title } }`;
    const editBoth = () =>
      revise(app, other, { title: 'Other' }).then(() => revise(app, id, { title: 'New' }));
    expect(await firstHeard(query, editBoth)).toEqual({ automationChanged: { id, title: 'New' } });
  });

  test('notificationAdded sends a notice with its automation', async () => {
    const workflow = { nodes: [tool('tell', 'notify', { title: 'Disk', body: 'Full' })] };
    const id = await createAutomation(app, { workflow });
    const query = 'subscription { notificationAdded { title body automation { id } } }';
    expect(await firstHeard(query, () => runOnce(app, id))).toEqual({
      notificationAdded: { title: 'Disk', body: 'Full', automation: { id } },
    });
  });
});

test.for([
  '{ previewTrigger(input: { trigger: { once: "2099-02-30T09:00:00Z" } }) { cadence } }',
  '{ previewTrigger(input: { trigger: { once: "2099-02-03T09:00:00" } }) { cadence } }',
  '{ automations(after: "x") { nodes { id } } }',
  '{ run(id: "a\\u0000") { id } }',
  'mutation { pauseAutomation(commandId: "nul", id: "a\\u0000") { duplicate } }',
])("%s is the caller's mistake", async (query) => {
  await expect(app.graphql(query)).rejects.toMatchObject({ code: 'invalid_input' });
});

test('repeating a command on something since deleted says so', async () => {
  const create = () => app.graphql('mutation { createThread(commandId: "once") { thread { id } } }');
  await app.copilot.deleteThread(app.admin, (await create()).createThread.thread.id);
  await expect(create()).rejects.toMatchObject({ code: 'not_found' });
});
