// What happens around a run that a thread starts: its passwords before it, and its diagnosis after it.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { call } from '../support/model-server.ts';
import { edges, endedRun, saveWorkflow } from '../support/runs.ts';
import {
  applyProposal,
  refusedWith,
  resultsIn,
  saveScript,
  setNode,
  submitIntent,
  tablesHolding,
  useCopilot,
} from './support.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

const world = useCopilot({ ssh: true });
const runHello = call('run_workflow', { workflow_id: 'hello' });
const script = (id, fields) => ({ id, kind: 'script', server: 'web-1', ...fields });

beforeAll(async () => {
  await saveWorkflow(world.app, { id: 'hello', nodes: [setNode('a', 'hi')] });
  await saveWorkflow(world.app, {
    id: 'release',
    nodes: [
      { id: 'version', kind: 'input', type: 'number', default: 1 },
      { id: 'token', kind: 'input', type: 'password' },
      setNode('build', 'artifact'),
      script('push', {
        env: { TOKEN: '{{ inputs.token }}', BUILD: '{{ nodes.build.output }}' },
        run: 'echo "token is $TOKEN"; printf %s "$TOKEN" > received',
      }),
    ],
    edges: edges('build push'),
  });
});

describe('passwords', () => {
  async function intentIn(thread, inputs = {}) {
    world.model.reply(call('run_workflow', { workflow_id: 'release', inputs }), 'Use the form.');
    return (await thread.say()).pendingIntent;
  }

  test('one that the model supplies is dropped from the launch, the transcript and later requests', async () => {
    const thread = await world.thread('EXECUTION');
    const password = 'guessed-by-the-model';
    world.model.reply(
      [
        call('run_workflow', { workflow_id: 'missing', inputs: { token: password } }),
        call('run_workflow', { workflow_id: 'release', inputs: { Token: password } }),
        call('run_workflow', { workflow_id: 'release', inputs: JSON.stringify({ token: password }) }),
        call('run_script', { script_id: 'x', password }),
        call('run_workflow', { workflow_id: 'release', inputs: { token: password, version: 2 } }),
        call('preview_workflow', { workflow_id: 'release', inputs: { token: password } }),
        call('create_automation', { workflow_id: 'release', inputs: { token: password } }),
      ],
      'Use the form.',
    );
    const state = await thread.say();
    expect(state.pendingIntent.preview.fields).toMatchObject([
      { id: 'version', value: 2 },
      { id: 'token', missing: true, destinations: ['push: env.TOKEN'] },
    ]);
    expect(state.pendingProposal).toBeNull();
    expect(await world.runsOf(thread.api)).toEqual([]);
    expect(JSON.stringify(world.model.requests)).not.toContain(password);
    expect(await tablesHolding(world.app, password)).toEqual([]);
  });

  test("the model cannot fill a password from the vault, and the engine drops a copilot's too", async () => {
    await world.app.vault.saveSecret(SYSTEM_ACTOR, { name: 'prod', value: 'the production secret' });
    const thread = await world.thread('EXECUTION');
    expect(await intentIn(thread, { token: '{{ secrets.prod }}' })).not.toBeNull();
    const request = {
      ownerId: thread.api.actor.id,
      source: 'COPILOT',
      workflowId: 'release',
      inputs: { token: 'x' },
    };
    await refusedWith(world.app.runs.prepare(SYSTEM_ACTOR, request), 'password_required');
  });

  test('one that was pasted into the chat is erased once the model uses it', async () => {
    const thread = await world.thread('EXECUTION');
    const password = 'pasted-by-mistake';
    world.model.reply('Noted.');
    await thread.say(`The token is ${password}`);
    await intentIn(thread, { token: password });
    expect(JSON.stringify(world.model.requests.at(-1))).not.toContain(password);
    expect(await tablesHolding(world.app, password)).toEqual([]);
    expect((await thread.read()).notes[0].text).toContain('consider changing it');
  });

  test('the secure form reaches the script, and the thread learns only the run', async () => {
    const thread = await world.thread('EXECUTION');
    const intent = await intentIn(thread);
    expect(intent.preview.derived).toEqual([{ name: 'BUILD' }]);
    const password = 'typed-into-the-form';
    await refusedWith(submitIntent(thread.api, intent.id, {}), 'password_required');
    await refusedWith(
      submitIntent(thread.api, intent.id, { token: password, version: 'two' }),
      'invalid_input',
    );

    const { run } = await submitIntent(thread.api, intent.id, { token: password, version: 3 });
    expect(await endedRun(thread.api, run.id)).toMatchObject({ status: 'SUCCEEDED', source: 'COPILOT' });
    expect(readFileSync(join(world.sshd.home, 'received'), 'utf8')).toBe(password);

    world.model.reply(
      ['read_run_logs', 'get_workflow_run'].map((name) => call(name, { run_id: run.id })),
      'Fine.',
    );
    expect(await thread.say()).toMatchObject({ pendingIntent: null, runs: [{ id: run.id }] });
    const last = world.model.requests.at(-1);
    expect(last.messages[0].content).toContain(`${run.id} of release: SUCCEEDED`);
    expect(resultsIn(last).at(-2).stdout).toBe('token is *****\n');
    expect(JSON.stringify(world.model.requests)).not.toContain(password);
    expect(await tablesHolding(world.app, password)).toEqual([]);
  });

  test('an intent is used once, however many submissions race', async () => {
    const thread = await world.thread('EXECUTION');
    const { id } = await intentIn(thread);
    const commandIds = ['a', 'b', 'c', 'd'];
    const raced = await Promise.allSettled(
      commandIds.map((commandId) => submitIntent(thread.api, id, { token: 'pw' }, commandId)),
    );
    expect(raced.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(3).fill('intent_expired'));
    const winner = commandIds[raced.findIndex(({ status }) => status === 'fulfilled')];
    expect((await submitIntent(thread.api, id, { token: 'pw' }, winner)).duplicate).toBe(true);
    expect(await world.runsOf(thread.api)).toHaveLength(1);
  });

  test('the thread and the model learn that a form was cancelled or has expired', async () => {
    const thread = await world.thread('EXECUTION');
    const dismiss = `mutation { dismissRunIntent(intentId: "${(await intentIn(thread)).id}") { id } }`;
    await thread.api.graphql(dismiss);
    await thread.api.graphql(dismiss);
    expect((await thread.read()).notes).toMatchObject([
      { text: 'You cancelled the secure form. Nothing was run.' },
    ]);
    await intentIn(thread);
    expect(JSON.stringify(world.model.requests.at(-1))).toContain('The person cancelled the secure form');
    world.advanceClock(5 * 60_000);
    world.model.reply('It expired.');
    await thread.say();
    expect(world.model.requests.at(-1).messages[0].content).toContain('secure form expired unused');
  });

  test("an intent that is another person's, expired, replaced, or for a changed workflow starts nothing", async () => {
    const thread = await world.thread('EXECUTION');
    const submit = (intent, api = thread.api) => submitIntent(api, intent.id, { token: 'pw' });
    const replaced = await intentIn(thread);
    const expired = await intentIn(thread);
    await refusedWith(submit(replaced), 'intent_expired');
    const admin = await world.person({ role: 'admin' });
    await refusedWith(submit(expired, admin), 'not_found');
    world.advanceClock(5 * 60_000);
    await refusedWith(submit(expired), 'intent_expired');
    expect((await thread.read()).pendingIntent).toBeNull();

    const stale = await intentIn(thread);
    const { workflow } = await world.app.graphql('{ workflow(id: "release") { document } }');
    await saveWorkflow(world.app, workflow.document.replace('> received', '> elsewhere'));
    await refusedWith(submit(stale), 'workflow_changed');
    await thread.setMode('RESEARCH');
    await refusedWith(submit(stale), 'intent_expired');
    expect([...(await world.runsOf(thread.api)), ...(await world.runsOf(admin))]).toEqual([]);
  });
});

describe('diagnosis', () => {
  /** Launches a workflow whose second node fails once the launching turn has ended. */
  async function launchFailing(id, ...diagnosis) {
    await saveScript(
      world.app,
      id,
      `until [ -e ${id}.go ]; do sleep 0.05; done; echo "no such dir" >&2; exit 7`,
    );
    const nodes = [script('prepare', { run: `echo x >> ${id}.count` }), script('deploy', { script: id })];
    await saveWorkflow(world.app, { id, nodes, edges: edges('prepare deploy') });
    const thread = await world.thread('EXECUTION');
    world.model.reply(call('run_workflow', { workflow_id: id }), 'Started.');
    const [run] = (await thread.say()).runs;
    world.model.reply(...diagnosis);
    return { thread, run, fail: () => writeFileSync(join(world.sshd.home, `${id}.go`), '') };
  }
  const diagnosed = (thread) => thread.when(({ replies, busy }) => replies.length === 2 && !busy);

  test('a failure starts one turn, which cannot launch; its fix is re-run once, from the failed node', async () => {
    const fix = call('update_script', { script_id: 'fixable', source: 'echo fixed' });
    const { thread, run, fail } = await launchFailing('fixable', runHello, fix, 'The folder is missing.');
    fail();
    const state = await diagnosed(thread);
    expect(world.model.requests[2].messages.at(-1).content).toContain(
      `${run.id} of the workflow "fixable" failed at \`deploy\` with exit code 7`,
    );
    expect(state.refusals).toEqual(['confirmation_required']);
    expect(state.pendingProposal.fixesRunId).toBe(run.id);

    const apply = (commandId) =>
      applyProposal(thread.api, state.pendingProposal.id, { rerun: true, commandId });
    await Promise.all([apply('same'), apply('same')]);
    await refusedWith(apply('other'), 'proposal_closed');
    const runs = await world.runsOf(thread.api);
    expect(runs).toMatchObject([{ id: run.id }, { rerunOf: run.id, source: 'COPILOT' }]);
    expect((await endedRun(thread.api, runs[1].id)).response).toBe('fixed');
    expect(readFileSync(join(world.sshd.home, 'fixable.count'), 'utf8')).toBe('x\n');
  });

  test('when the fix fails too, the copilot says so and the model gets no chance to loop', async () => {
    const fix = call('update_script', { script_id: 'stubborn', source: 'exit 9' });
    const { thread, run, fail } = await launchFailing('stubborn', fix, 'Try this.');
    fail();
    const { pendingProposal } = await diagnosed(thread);
    const asked = world.model.requests.length;
    world.model.otherwise([fix, call('rerun_workflow', { run_id: run.id })]);
    await applyProposal(thread.api, pendingProposal.id, { rerun: true });

    const state = await thread.when(({ replies }) => replies.length === 3);
    expect(state.replies[2]).toMatch(/failed too, at `deploy` with exit code 9.*\?$/);
    expect(state).toMatchObject({ busy: false, pendingProposal: null });
    expect(world.model.requests).toHaveLength(asked);
    expect(await world.runsOf(thread.api)).toHaveLength(2);
  });

  test('a fix whose re-run was never started, as after a crash, is re-run by a worker', async () => {
    const fix = call('update_script', { script_id: 'orphan', source: 'true' });
    const { thread, fail } = await launchFailing('orphan', fix, 'Try this.');
    fail();
    const { id } = (await diagnosed(thread)).pendingProposal;
    await applyProposal(thread.api, id);
    const { db, jobs } = world.app;
    await db.prisma.proposal.update({ where: { id }, data: { rerunDue: true } });
    const job = { data: { task: 'rerun', id } };
    await (await jobs.queue('copilot')).add(db, [job, { ...job }]);
    const state = await thread.when(({ runs }) => runs[1]?.status === 'SUCCEEDED');
    expect(state.runs).toHaveLength(2);
  });

  test('a thread that has left Execution mode starts nothing', async () => {
    const { thread, run, fail } = await launchFailing('quiet');
    await thread.setMode('GENERATION');
    fail();
    const launch = () => world.app.db.prisma.threadLaunch.findUnique({ where: { runId: run.id } });
    await expect.poll(launch).toMatchObject({ settled: true });
    expect(await thread.read()).toMatchObject({ busy: false, replies: ['Started.'], notes: [] });
  });

  test("a failure during the person's turn is diagnosed after it", async () => {
    const { thread, fail } = await launchFailing('queued');
    const failed = async () => {
      fail();
      await thread.when(({ notes }) => notes.length > 0);
      return 'Still going.';
    };
    world.model.reply(failed, 'Diagnosis.');
    expect((await thread.say('How is it going?')).replies).toEqual([
      'Started.',
      'Still going.',
      'Diagnosis.',
    ]);
  });
});
