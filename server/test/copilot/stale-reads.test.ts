import { expect, test } from 'vitest';
import { call } from '../support/model-server.ts';
import { saveWorkflow } from '../support/runs.ts';
import { applyProposal, refusedWith, resultsIn, saveScript, setNode, useCopilot } from './support.ts';

const world = useCopilot();

const read = (id) => call('read_script', { script_id: id });
const update = (id, source) => call('update_script', { script_id: id, source });
const sourceOf = async (id) => (await world.app.graphql(`{ script(id: "${id}") { source } }`)).script.source;

function turn(thread, ...replies) {
  world.model.reply(...replies, 'Done.');
  return thread.say();
}

test('a save between the read and the proposal makes it stale, until the copilot reads again', async () => {
  await saveScript(world.app, 'shared', 'one');
  const thread = await world.thread('GENERATION');
  let told;
  const stale = await turn(thread, read('shared'), async () => {
    await saveScript(world.app, 'shared', 'one\ncolleague');
    return update('shared', 'one\ncopilot');
  });
  await refusedWith(applyProposal(thread.api, stale.pendingProposal.id), 'proposal_stale');
  expect(await sourceOf('shared')).toBe('one\ncolleague');

  const fresh = await turn(
    thread,
    (request) => {
      told = resultsIn(request).at(-1);
      return read('shared');
    },
    update('shared', 'one\ncolleague\ncopilot'),
  );
  expect(told.warning).toContain('Read it again');
  await applyProposal(thread.api, fresh.pendingProposal.id);

  // It need not read back what it wrote itself.
  const next = await turn(thread, update('shared', 'one\ncolleague\ncopilot again'));
  await applyProposal(thread.api, next.pendingProposal.id);
  expect(await sourceOf('shared')).toBe('one\ncolleague\ncopilot again');
});

test('a read in an earlier turn counts, and a workflow that was made anew is not the one that was read', async () => {
  const workflow = (value) => ({ id: 'remade', name: 'Remade', nodes: [setNode('a', value)] });
  await saveWorkflow(world.app, workflow(1));
  const thread = await world.thread('GENERATION');
  await turn(thread, call('read_workflow', { workflow_id: 'remade' }));
  await world.app.graphql('mutation { deleteWorkflow(id: "remade") }');
  await saveWorkflow(world.app, workflow(2));
  const state = await turn(thread, call('update_workflow', { document: JSON.stringify(workflow(3)) }));
  await refusedWith(applyProposal(thread.api, state.pendingProposal.id), 'proposal_stale');
});

test("an MCP client's read counts in its later calls", async () => {
  await saveScript(world.app, 'remote', 'one');
  const person = await world.person({ role: 'operator', mode: 'EXECUTION', ownKey: false });
  const send = (name, args) =>
    world.app.copilot.mcp.call(person.actor, {
      name,
      arguments: args,
      appUrl: '',
      signal: new AbortController().signal,
    });
  await send('read_script', { script_id: 'remote' });
  await saveScript(world.app, 'remote', 'one\ncolleague');
  await send('update_script', { script_id: 'remote', source: 'one\nclient' });
  const { id } = await world.app.db.prisma.proposal.findFirst({
    where: { thread: { ownerId: person.actor.id } },
  });
  await refusedWith(applyProposal(person, id), 'proposal_stale');
});
