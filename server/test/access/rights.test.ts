import { randomUUID } from 'node:crypto';
import { afterAll, describe, expect, test } from 'vitest';
import { apiClient } from '../support/api-client.ts';
import { createAutomation, QUICK, runOnce, SLOW, tool } from '../support/automations.ts';
import { codeOf, openSocket } from '../support/browser-client.ts';
import { endedRun, parkedRun, saveWorkflow, startRun } from '../support/runs.ts';
import { rootFields, sampleOperation } from '../support/schema-walk.ts';
import { addVault, callTool, memberWith, mutate, outcomeOf } from '../support/teams.ts';
import { startTestApp } from '../support/test-app.ts';
import {
  ACTORS,
  DOORS,
  EDIT_TEAM,
  EVERYONE,
  OBSERVERS,
  PEOPLE,
  RUN_TEAM,
  SEE_LENT,
  SEE_TEAM,
  STAFF,
  USE_LENT,
  wordsOf,
} from './expected-rights.ts';

const app = await startTestApp({ logLevel: 'silent' });
afterAll(app.close);
for (const vault of ['lent', 'hidden']) await addVault(app, vault);
const people = {};
for (const [name, [role, rights]] of Object.entries(PEOPLE))
  people[name] = await memberWith(app, rights, role);

/** One thing of each kind in a folder, with new ids. */
async function thingsIn(folder) {
  const id = `${folder}-${randomUUID().slice(0, 8)}`;
  const filed = `id: "${id}", folder: "${folder}"`;
  await mutate(
    app,
    `saveScript(input: { ${filed}, source: "true" }) { id } saveAgent(input: { ${filed} }) { id } saveSkill(input: { ${filed}, instructions: "x" }) { id }`,
  );
  await saveWorkflow(app, {
    id,
    folder,
    nodes: [tool('note', 'write_file', { path: 'f', content: 'x' }), tool('tell', 'notify', { title: id })],
  });
  await createAutomation(app, { id, folder, workflowId: id });
  const occurrence = await runOnce(app, id);
  const slow = await saveWorkflow(app, { ...SLOW, id: `${id}-slow`, name: id, folder });
  const parked = await parkedRun(app, await startRun(app, slow));
  const quick = await saveWorkflow(app, { ...QUICK, id: `${id}-quick`, folder });
  return {
    id,
    folder,
    quick,
    occurrence: occurrence.id,
    run: occurrence.runs[0].id,
    parked: parked.id,
    wait: parked.waits[0].id,
  };
}

/** The names of those for whom `attempt` says true. */
async function whoCan(attempt) {
  const able = [];
  for (const [name, person] of Object.entries(people)) if (await attempt(person)) able.push(name);
  return able.sort((a, b) => a.localeCompare(b));
}

const hidden = await thingsIn('hidden');
const team = await thingsIn('team');

describe('the doors', () => {
  const allowedAt = new Map(
    Object.entries(DOORS).flatMap(([who, fields]) => wordsOf(fields).map((name) => [name, wordsOf(who)])),
  );

  test('every root field is in the table, once', () => {
    expect(wordsOf(Object.values(DOORS).join(' '))).toEqual(
      wordsOf(rootFields.map(({ name }) => name).join(' ')),
    );
  });

  test.for(['nobody', ...Object.keys(PEOPLE)])('as %s', async (who) => {
    // Its own installation, since the walk changes whatever it is allowed to.
    const own = await startTestApp({ worker: false });
    await addVault(own, 'lent');
    const client =
      who === 'nobody' ? apiClient(own.url, null) : await memberWith(own, PEOPLE[who][1], PEOPLE[who][0]);
    const socket = await openSocket(own.url, { token: client.token });
    const faults = [];
    for (const root of rootFields) {
      const operation = sampleOperation(root);
      if (!allowedAt.get(root.name).includes(who)) {
        for (const transport of root.operation === 'subscription' ? [socket] : [socket, client]) {
          const reply = await transport.request(...operation);
          if (
            codeOf(reply) !== (who === 'nobody' ? 'unauthenticated' : 'forbidden') ||
            reply.data?.[root.name]
          )
            faults.push([root.name, reply]);
        }
        // An allowed subscription may rightly stay silent.
      } else if (root.operation !== 'subscription') {
        const reply = await client.request(...operation);
        const isUnfit = ['unauthenticated', 'invalid_query', 'internal_error'].includes(codeOf(reply));
        const isShut = /^This needs the \w+ role(\.|, or)/.test(reply.errors?.[0].message);
        if (isUnfit || isShut) faults.push([root.name, reply.errors]);
      }
    }
    socket.socket.close();
    const audited = await own.db.prisma.auditEntry.findMany({
      where: { personId: client.actor?.id ?? 'nobody' },
    });
    await own.close();
    expect(faults).toEqual([]);
    const mutations = rootFields.filter(({ operation }) => operation === 'mutation' && who !== 'nobody');
    expect(audited.map(({ action }) => action)).toEqual(
      expect.arrayContaining(mutations.map(({ name }) => name)),
    );
  });
});

describe('things in the folder `team`', () => {
  test.for([
    [SEE_TEAM, `workflow(id: "${team.id}") { id }`],
    [SEE_TEAM, `script(id: "${team.id}") { id }`],
    [SEE_TEAM, `agent(id: "${team.id}") { id }`],
    [SEE_TEAM, `skill(id: "${team.id}") { id }`],
    [SEE_TEAM, `automation(id: "${team.id}") { id }`],
    [SEE_TEAM, `occurrence(id: "${team.occurrence}") { id }`],
    [SEE_TEAM, `run(id: "${team.run}") { id }`],
    [SEE_TEAM, `wait(id: "${team.wait}") { id }`],
    [SEE_TEAM, `previewRun(workflowId: "${team.id}") { name }`],
    [SEE_TEAM, `previewRerun(runId: "${team.run}") { name }`],
    [SEE_TEAM, `previewTrigger(id: "${team.id}", input: {}) { cadence }`],
    [SEE_LENT, 'server(vault: "lent", name: "lent-host") { id }'],
    [SEE_LENT, 'credential(vault: "lent", name: "lent-login") { id }'],
    [SEE_LENT, 'secret(vault: "lent", name: "lent-secret") { id }'],
    [SEE_LENT, 'variable(vault: "lent", name: "lent-variable") { id }'],
    [SEE_LENT, 'matchingServers(tag: "lent-tag") { displayName }'],
  ])('reading, case %#', async ([who, text]) => {
    expect(
      await whoCan(async (person) => (await person.request(`{ found: ${text} }`)).data?.found),
      text,
    ).toEqual(wordsOf(who));
  });

  const done = '{ __typename }';
  test.for([
    [RUN_TEAM, ({ quick }) => `runWorkflow($c, workflowId: "${quick}") ${done}`],
    [RUN_TEAM, ({ id }) => `runAutomationNow($c, id: "${id}") ${done}`],
    [RUN_TEAM, ({ id }) => `stopCurrentOccurrence($c, id: "${id}") ${done}`],
    [RUN_TEAM, ({ run }) => `rerun($c, runId: "${run}") ${done}`],
    [RUN_TEAM, ({ parked }) => `cancelRun($c, runId: "${parked}") ${done}`],
    [RUN_TEAM, ({ wait }) => `answerWait($c, waitId: "${wait}", decision: RESUME) ${done}`],
    [SEE_TEAM, ({ occurrence }) => `discussOccurrence($c, occurrenceId: "${occurrence}") ${done}`],
    [
      STAFF,
      ({ id }) =>
        `runScript($c, scriptId: "${id}", vault: "lent", server: "lent-host", credential: "lent-login") ${done}`,
    ],
    [USE_LENT, () => `runAdHoc($c, input: { run: "true", servers: ["lent-host"] }) ${done}`],
    [USE_LENT, () => `testServer(name: "lent-host") ${done}`],
    [USE_LENT, () => `gatherFacts(tag: "lent-tag") ${done}`],
    [EDIT_TEAM, ({ id }) => `saveScript(input: { id: "${id}", source: "false" }) ${done}`],
    [EDIT_TEAM, ({ id }) => `saveAgent(input: { id: "${id}", name: "N" }) ${done}`],
    [EDIT_TEAM, ({ id }) => `saveSkill(input: { id: "${id}", instructions: "y" }) ${done}`],
    [
      EDIT_TEAM,
      ({ id }) =>
        `restoreScript(id: "${id}", version: 1) ${done} restoreWorkflow(id: "${id}", version: 1) ${done}`,
    ],
    [EDIT_TEAM, ({ id }) => `deleteScript(id: "${id}") deleteAgent(id: "${id}") deleteSkill(id: "${id}")`],
    [
      EDIT_TEAM,
      ({ quick }) =>
        `moveWorkflow(id: "${quick}", folder: "team/below") ${done} deleteWorkflow(id: "${quick}")`,
    ],
    [STAFF, ({ quick }) => `moveWorkflow(id: "${quick}") ${done}`],
    [
      EDIT_TEAM,
      ({ id }) =>
        `createFolder(path: "team/${id}") ${done} moveFolder(from: "team/${id}", to: "team/${id}2") ${done} deleteFolder(path: "team/${id}2")`,
    ],
    [STAFF, ({ id }) => `createFolder(path: "${id}") ${done}`],
    [EDIT_TEAM, ({ quick }) => `createAutomation($c, input: { workflowId: "${quick}" }) ${done}`],
    [EDIT_TEAM, ({ id }) => `reviseAutomation($c, id: "${id}", input: { prompt: "x" }) ${done}`],
    [EDIT_TEAM, ({ id }) => `pauseAutomation($c, id: "${id}") ${done}`],
    [EDIT_TEAM, ({ id }) => `archiveAutomation($c, id: "${id}") ${done}`],
    [EDIT_TEAM, ({ id }) => `muteAutomation($c, id: "${id}", duration: "1h", reason: "x") ${done}`],
    [EDIT_TEAM, ({ id }) => `deleteWorkspaceFile(automationId: "${id}", path: "f")`],
  ])('changing, case %#', async ([who, textOf]) => {
    let things = await thingsIn('team');
    const able = await whoCan(async (person) => {
      const outcome = await outcomeOf(mutate(person, textOf(things)));
      expect(['ok', 'forbidden', 'not_found', 'no_servers', 'already_exists']).toContain(outcome);
      if (outcome === 'ok') things = await thingsIn('team');
      return outcome === 'ok';
    });
    expect(able, textOf(things)).toEqual(wordsOf(who));
  });

  test.for([
    [SEE_TEAM, `/runs/${team.run}/log`],
    [SEE_TEAM, `/automations/${team.id}/file?path=f`],
    [OBSERVERS, `/runs/${hidden.run}/log`],
    [OBSERVERS, `/automations/${hidden.id}/file?path=f`],
    [EVERYONE, '/metrics'],
    ['admin', '/audit.jsonl'],
  ])('a route, case %#', async ([who, path]) => {
    const get = (token) =>
      fetch(app.url + path, { headers: token ? { authorization: `Bearer ${token}` } : {} });
    expect(await whoCan(async ({ token }) => (await get(token)).ok), path).toEqual(wordsOf(who));
    expect((await get()).status).toBe(401);
  });

  const document = (id) => JSON.stringify({ ...QUICK, id, name: 'Other', folder: 'team', edges: [] });
  const TOOLS = {
    list_workflows: [EVERYONE, {}],
    list_scripts: [EVERYONE, {}],
    list_vault_resources: [EVERYONE, {}],
    list_automations: [EVERYONE, {}],
    list_runs: [EVERYONE, {}],
    list_problems: [EVERYONE, {}],
    read_guide: [EVERYONE, { topics: ['tools'] }],
    read_servers: [SEE_LENT, { servers: ['lent-host'] }],
    inspect_servers: [USE_LENT, { servers: ['lent-host'], probe: 'load' }],
    update_automation: [EDIT_TEAM, { automation_id: team.id, title: 'Other' }],
    offer_script: [USE_LENT, { servers: ['lent-host'], run: 'true', reason: 'Look' }],
    offer_action: [RUN_TEAM, { action: 'run_now', id: team.id, reason: 'Go' }],
    read_workflow: [SEE_TEAM, { workflow_id: team.id }],
    read_script: [SEE_TEAM, { script_id: team.id }],
    read_automation: [SEE_TEAM, { automation_id: team.id }],
    get_workflow_run: [SEE_TEAM, { run_id: team.run }],
    get_script_run: [SEE_TEAM, { run_id: team.run }],
    read_run_logs: [SEE_TEAM, { run_id: team.run }],
    create_script: [EDIT_TEAM, { script_id: 'fresh', source: 'true', folder: 'team' }],
    update_script: [EDIT_TEAM, { script_id: team.id, source: 'false' }],
    create_workflow: [EDIT_TEAM, { document: document('fresh') }],
    update_workflow: [EDIT_TEAM, { document: document(team.quick) }],
    create_automation: [EDIT_TEAM, { workflow_id: team.quick }],
    preview_workflow: [RUN_TEAM, { workflow_id: team.quick }],
    run_workflow: [RUN_TEAM, { workflow_id: team.quick }],
    run_script: [STAFF, { script_id: team.id, vault: 'lent', server: 'lent-host', credential: 'lent-login' }],
    rerun_workflow: [RUN_TEAM, { run_id: team.parked }],
  };

  test('every tool is in the table', async () => {
    expect((await callTool(people.admin)).map(({ name }) => name).sort()).toEqual(Object.keys(TOOLS).sort());
  });

  test.for(Object.entries(TOOLS))('the tool %s', async ([name, [who, args]]) => {
    if (name === 'rerun_workflow') args.run_id = (await endedRun(app, await startRun(app, team.quick))).id;
    const able = await whoCan(async (person) => {
      const { error, ...result } = await callTool(person, name, args);
      if (!wordsOf(OBSERVERS).some((each) => people[each] === person))
        expect(JSON.stringify(result)).not.toContain('hidden');

      return !error;
    });
    expect(able).toEqual(wordsOf(who));
  });
});

describe('what is hidden', async () => {
  const member = await memberWith(app, { team: 'EDIT', lent: 'USE' });
  const names = [
    ...new Set(Object.values(hidden)),
    'hidden-host',
    'hidden/hidden-host',
    'hidden-tag',
    'hidden-secret',
  ];
  // A person names their own thread, token and key as they like.
  const asked = rootFields.filter(
    ({ operation, name, field }) =>
      operation !== 'subscription' &&
      field.args.length > 0 &&
      !/^(changeName|createThread|createToken|saveModelKey|signIn)$/.test(name),
  );

  test('is answered exactly as what does not exist', async () => {
    const differences = [];
    for (const root of asked) {
      for (const name of names) {
        const absent = name.replaceAll('hidden', 'absent').replace(/[\da-f]{6}$/, '000000');
        const ask = async (word) =>
          JSON.stringify(await member.request(...sampleOperation(root, { word, everyArgument: true })))
            .replaceAll(word, '…')
            .replaceAll(/hidden|absent/g, '…')
            // A limiter counts down between the two.
            .replaceAll(/"retryAfterSeconds":\d+/g, '');
        const [real, unreal] = [await ask(name), await ask(absent)];
        if (real !== unreal) differences.push([root.name, real, unreal]);
      }
    }
    expect(differences).toEqual([]);
  }, 180_000);

  test('is in no list, count or metric', async () => {
    const replies = [];
    for (const root of rootFields.filter(({ operation }) => operation === 'query')) {
      const operation = sampleOperation(root, { word: team.id, depth: 2 });
      const reply = await member.request(...operation);
      expect(['internal_error', 'invalid_query', 'query_too_costly'], root.name).not.toContain(codeOf(reply));
      if (root.name !== 'workflowSchema') replies.push(JSON.stringify(reply));
    }
    replies.push(
      await (
        await fetch(`${app.url}/metrics`, { headers: { authorization: `Bearer ${member.token}` } })
      ).text(),
    );
    expect(replies.join()).toContain(team.id);
    expect(replies.join().match(/.{0,80}hidden[-"/].{0,40}/g)).toBeNull();
    expect(replies.at(-1)).not.toContain('watchbill_runs');
    const counts =
      '{ workflows { totalCount } waits { totalCount } waiting { totalCount } servers { totalCount } unseenNotificationCount }';
    expect(Object.values(await people.member.graphql(counts)).map((each) => each.totalCount ?? each)).toEqual(
      [0, 0, 0, 0, 0],
    );
  });
});

test("a one-off run's typed values are only for those who could repeat it", async () => {
  const { runScript } = await mutate(
    app,
    `runScript($c, scriptId: "${team.id}", vault: "lent", server: "lent-host", credential: "lent-login", env: { A: "typed-value" }) { run { id } }`,
  );
  const { runAdHoc } = await mutate(
    app,
    'runAdHoc($c, input: { run: "echo typed-value", servers: ["lent-host"] }) { run { id } }',
  );
  for (const { run } of [runScript, runAdHoc]) {
    await endedRun(app, run.id);
    const text = `{ run(id: "${run.id}") { name inputs trigger graph { document } adHoc { run } nodes { inputs } } }`;
    expect(
      await whoCan(async (person) => JSON.stringify(await person.graphql(text)).includes('typed-value')),
    ).toEqual(wordsOf(STAFF));
  }
});

test('the app is told the same', async () => {
  const having = (ability) =>
    whoCan(async (person) => (await person.graphql('{ abilities }')).abilities.includes(ability));
  expect(await Promise.all(['OBSERVE', 'ACT', 'AUTHOR', 'CONNECT'].map(having))).toEqual(
    [OBSERVERS, ACTORS, EDIT_TEAM, USE_LENT].map(wordsOf),
  );
});
