import { afterAll, describe, expect, test } from 'vitest';
import {
  afterOccurrences,
  createAutomation,
  emitEvent,
  QUICK,
  readAutomation,
  revise,
  runNow,
  runOnce,
  SLOW,
  tool,
} from '../support/automations.ts';
import { endedRun, followRun, parkedRun, saveWorkflow, startRun } from '../support/runs.ts';
import { addSshServer } from '../support/sshd.ts';
import { addVault, grant, memberWith, mutate, outcomeOf, saveGroup } from '../support/teams.ts';
import { startTestApp } from '../support/test-app.ts';

const app = await startTestApp({ logLevel: 'silent' });
const sshd = await addSshServer(app, { name: 'db-1', tags: ['all'] });
afterAll(() => Promise.all([app.close(), sshd.close()]));
await addVault(app, 'lab');
await addVault(app, 'prod');

const script = (fields) => ({
  id: 'step',
  kind: 'script',
  ...(!fields.script && { run: 'echo ran' }),
  ...fields,
});
const saveScript = (api, id, folder) =>
  mutate(
    api,
    `saveScript(input: { id: "${id}", folder: "${folder}", source: "echo ${Math.random()}" }) { id }`,
  );
const editor = await memberWith(app, { mine: 'EDIT', shared: 'RUN', shown: 'VIEW', lab: 'USE' });

test('Run needs no right to the servers, and follows its folder through a move', async () => {
  const id = await saveWorkflow(app, { folder: 'desk/resets', nodes: [script({ server: 'db-1' })] });
  const member = await app.as('MEMBER');
  await saveGroup(app, 'Helpdesk', [member]);
  await grant(app, 'helpdesk', { desk: 'RUN' });
  const run = await endedRun(member, await startRun(member, id));
  expect(run.output).toBe('ran');
  await mutate(app, 'moveFolder(from: "desk", to: "it/desk") { path }');
  expect((await endedRun(member, await startRun(member, id))).output).toBe('ran');
  const { runs, folders, servers } = await member.graphql(
    '{ runs(mine: true) { nodes { id } } folders { path } servers { totalCount } }',
  );
  expect([runs.nodes.length, folders.map(({ path }) => path), servers.totalCount]).toEqual([
    2,
    ['it/desk', 'it/desk/resets'],
    0,
  ]);
  const { whoCanReach } = await app.graphql(
    '{ whoCanReach(folder: "it/desk/resets") { person { id } access grants { group folder } } }',
  );
  expect(whoCanReach).toContainEqual({
    person: { id: member.actor.id },
    access: 'RUN',
    grants: [{ group: 'Helpdesk', folder: 'it/desk' }],
  });
});

describe('an editor', () => {
  const save = (nodes, more) => outcomeOf(saveWorkflow(editor, { folder: 'mine', nodes, ...more }));

  test('saves only what they could reach themselves', async () => {
    const [runnable, seen] = [
      await saveWorkflow(app, { ...QUICK, folder: 'shared' }),
      await saveWorkflow(app, { ...QUICK, folder: 'shown' }),
    ];
    const sub = (workflow) => ({ id: 'sub', kind: 'subgraph', workflow });
    for (const node of [
      script({ server: 'lab-host', env: { A: '{{ secrets.lab-secret }}' } }),
      sub(runnable),
    ])
      expect(await save([node])).toBe('ok');
    for (const node of [
      script({ server: 'prod-host' }),
      script({ server: 'prod/prod-host' }),
      script({ server: 'lab-host', credential: 'prod/prod-login' }),
      script({ server: 'lab-host', env: { A: '{{ secrets.prod/prod-secret }}' } }),
      script({ server: 'lab-host', env: { A: '{{ vars.prod-variable }}' } }),
      { id: 'ask', kind: 'agent', agent: 'default', prompt: 'x' },
      sub(seen),
    ])
      expect(await save([node]), JSON.stringify(node)).toBe('invalid_workflow');
    expect(await save([script({ tag: 'all' })], { vaults: ['prod'] })).toBe('invalid_workflow');
  });

  test('has a tag resolve only within their vaults, also when an admin runs it', async () => {
    const id = await saveWorkflow(editor, { folder: 'mine', nodes: [script({ tag: 'all' })] });
    const { previewRun } = await app.graphql(`{ previewRun(workflowId: "${id}") { targets { servers } } }`);
    expect(previewRun.targets).toEqual([{ servers: ['lab-host'] }]);
  });

  test('cannot change a script or subgraph that runs further than they reach', async () => {
    await saveScript(editor, 'helper', 'mine');
    const child = await saveWorkflow(editor, { ...QUICK, folder: 'mine' });
    await saveWorkflow(app, {
      folder: 'ops',
      nodes: [script({ script: 'helper', server: 'db-1' }), { id: 'sub', kind: 'subgraph', workflow: child }],
    });
    expect(await outcomeOf(saveScript(editor, 'helper', 'mine'))).toBe('forbidden');
    expect(await outcomeOf(mutate(editor, 'restoreScript(id: "helper", version: 1) { id }'))).toBe(
      'forbidden',
    );
    expect(await save(SLOW.nodes, { id: child })).toBe('forbidden');
    await expect(mutate(editor, 'deleteScript(id: "helper")')).rejects.toThrow(
      'used by something that you may not see',
    );
  });

  test('cannot restore, or pin, a version that reached further', async () => {
    const id = await saveWorkflow(app, { folder: 'mine', nodes: [script({ server: 'db-1' })] });
    await saveWorkflow(app, { ...QUICK, id, folder: 'mine' });
    expect(await outcomeOf(mutate(editor, `restoreWorkflow(id: "${id}", version: 1) { id }`))).toBe(
      'invalid_workflow',
    );
    expect(await outcomeOf(createAutomation(editor, { workflowId: id, workflowVersion: 1 }))).toBe(
      'not_found',
    );
  });

  test('loses what they saved with their grant', async () => {
    const leaver = await memberWith(app, { lab: 'USE', mine: 'EDIT' });
    const id = await saveWorkflow(leaver, { folder: 'mine', nodes: [script({ server: 'lab-host' })] });
    await mutate(app, `deleteGrant(id: "${leaver.grantIds[0]}")`);
    expect(await outcomeOf(startRun(leaver, id))).toBe('reach_lost');
  });
});

test("a runner cannot name another vault's secret as a password, or change an automation's inputs", async () => {
  const nodes = [
    { id: 'token', kind: 'input', type: 'password', default: '{{ secrets.prod-secret }}' },
    { id: 'who', kind: 'input', default: 'a' },
    ...QUICK.nodes,
  ];
  const id = await saveWorkflow(app, { folder: 'shared', nodes });
  await mutate(
    app,
    'saveSecret(input: { vault: "prod", name: "other", value: "another long value" }) { id }',
  );
  expect(await outcomeOf(startRun(editor, id))).toBe('ok');
  expect(await outcomeOf(startRun(editor, id, { inputs: { token: '{{ secrets.other }}' } }))).toBe(
    'not_found',
  );
  const automation = await createAutomation(app, {
    folder: 'shared',
    workflow: { nodes },
    inputs: { who: 'b' },
  });
  expect(await outcomeOf(runNow(editor, automation, { inputs: { who: 'root' } }))).toBe('forbidden');
  expect((await runOnce(editor, automation)).status).toBe('SUCCEEDED');
});

test('an automation runs as whoever last changed what it does', async () => {
  const workflowId = await saveWorkflow(app, { ...QUICK, folder: 'mine' });
  const id = await createAutomation(app, { workflowId });
  const runsAs = async () =>
    (await app.graphql(`{ automation(id: "${id}") { runsAs { id } } }`)).automation.runsAs.id;
  await revise(editor, id, { title: 'Renamed' });
  expect(await runsAs()).toBe(app.admin.id);
  await revise(editor, id, { prompt: 'Spend their key.' });
  expect(await runsAs()).toBe(editor.actor.id);
  await saveWorkflow(app, { ...SLOW, id: workflowId, folder: 'mine' });
  expect(await runsAs()).toBe(app.admin.id);
});

test("a grantee's events fire only what they may run, and their listeners hear only of runs that they see", async () => {
  const listening = (api, folder, type) =>
    createAutomation(api, {
      folder,
      workflow: { ...QUICK, folder },
      trigger: { event: { type, whenBusy: 'QUEUE', cooldown: '0s' } },
    });
  const [open, closed] = [await listening(app, 'shared', 'go'), await listening(app, 'ops', 'go')];
  await emitEvent(editor, 'go');
  await endedRun(
    app,
    await startRun(
      app,
      await saveWorkflow(editor, { folder: 'mine', nodes: [tool('emit', 'emit_event', { type: 'go' })] }),
    ),
  );
  await afterOccurrences(app, open, 2);
  expect((await readAutomation(app, closed)).occurrences).toEqual([]);

  const spy = await listening(editor, 'mine', 'note');
  for (const folder of ['ops', 'shown'])
    await endedRun(
      app,
      await startRun(
        app,
        await saveWorkflow(app, {
          folder,
          nodes: [tool('emit', 'emit_event', { type: 'note', payload: folder })],
        }),
      ),
    );
  expect((await afterOccurrences(app, spy, 1)).occurrences.map(({ payload }) => payload)).toEqual(['shown']);
});

describe('subscriptions', () => {
  test('end when the grant is withdrawn', async () => {
    const member = await memberWith(app, { watched: 'VIEW' });
    const run = await parkedRun(
      app,
      await startRun(app, await saveWorkflow(app, { ...SLOW, folder: 'watched' })),
    );
    const events = followRun(member, run.id);
    await events.next();
    await mutate(app, `deleteGrant(id: "${member.grantIds[0]}")`);
    await mutate(app, `cancelRun($c, runId: "${run.id}") { duplicate }`);
    const seen = [];
    await expect(async () => {
      for await (const { runEvents } of events) seen.push(runEvents.__typename);
    }).rejects.toBeDefined();
    expect(seen).not.toContain('CancelRequested');
    await expect(followRun(member, run.id).next()).rejects.toMatchObject({ code: 'not_found' });
  });

  test('tell a member nothing of hidden work', async () => {
    const member = await memberWith(app, { told: 'VIEW' });
    const workflow = { nodes: [tool('tell', 'notify', { title: 'Hello' })] };
    const [quiet, told] = [
      await createAutomation(app, { id: 'quiet', folder: 'ops', workflow }),
      await createAutomation(app, { id: 'told', folder: 'told', workflow }),
    ];
    const topics = member.subscribe(
      'subscription { changed(topics: ["runs", "automations", "notices", "ledger", "audit", "scripts"]) }',
    );
    const automations = member.subscribe('subscription { automationChanged { id } }');
    const notices = member.subscribe('subscription { notificationAdded { automation { id } } }');
    const [automation, notice] = [automations.next(), notices.next()];
    await topics.next();
    await runOnce(app, quiet);
    await saveScript(app, 'news', 'told');
    expect((await topics.next()).value).toEqual({ changed: ['scripts'] });
    await runOnce(app, told);
    expect([
      (await automation).value.automationChanged.id,
      (await notice).value.notificationAdded.automation.id,
    ]).toEqual([told, told]);
    await Promise.all([topics, automations, notices].map((each) => each.return()));
  });
});
