import * as fc from 'fast-check';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { EXAMPLE_WORKFLOW, EXAMPLES } from '../../src/copilot/guide-examples.ts';
import { excerptsOf } from '../../src/runs/log-excerpt.ts';
import { createAutomation, QUICK, readAutomation, revise } from '../support/automations.ts';
import { call } from '../support/model-server.ts';
import { saveWorkflow } from '../support/runs.ts';
import { applyProposal, refusedWith, resultsIn, saveScript, tablesHolding, useCopilot } from './support.ts';

const world = useCopilot({ ssh: true });

async function proposing(calls) {
  const thread = await world.thread('GENERATION');
  world.model.reply(calls, 'Proposed.');
  return { api: thread.api, ...(await thread.say()) };
}

test('update_automation changes only what it names, and a copy is refused with the way to edit', async () => {
  const workflow = {
    nodes: [
      { id: 'pin', kind: 'input', type: 'password', default: '{{ secrets.pin }}' },
      { id: 'n', kind: 'input' },
      ...QUICK.nodes,
    ],
  };
  await world.app.graphql('mutation { saveSecret(input: { name: "pin", value: "pin-value-0123" }) { id } }');
  const automation_id = await createAutomation(world.app, {
    workflow,
    inputs: { n: 'a' },
    maxRuns: 9,
    trigger: { cron: { expression: '0 3 * * *', timeZone: 'UTC' } },
  });
  const trigger = { cron: { expression: '0 4 * * *', timeZone: 'UTC' } };
  const { api, pendingProposal, calls } = await proposing([
    call('create_automation', { automation_id, prompt: 'Again' }),
    call('update_automation', { automation_id, inputs: { pin: 'typed-by-the-model' } }),
    call('update_automation', { automation_id, trigger }),
    call('update_automation', { automation_id, paused: true, notify_after_failures: 3 }),
  ]);
  expect(calls.map(({ error }) => error?.message)).toEqual([
    expect.stringContaining('use update_automation'),
    expect.stringContaining('withheld'),
    undefined,
    undefined,
  ]);
  expect(await tablesHolding(world.app, 'typed-by-the-model')).toEqual([]);
  expect(pendingProposal.diff.match(/^[+-] *\w.*/gm)).toEqual([
    '+paused: true',
    '-    expression: 0 3 * * *',
    '+    expression: 0 4 * * *',
    '+notifyAfterFailures: 3',
  ]);
  const rival = await proposing(call('update_automation', { automation_id, title: 'Mine' }));
  await applyProposal(api, pendingProposal.id);
  expect(await readAutomation(api, automation_id)).toMatchObject({
    state: 'PAUSED',
    cadence: 'At 04:00 (UTC)',
    revision: 2,
  });
  await revise(world.app, automation_id, { maxRuns: 3 });
  await refusedWith(applyProposal(rival.api, rival.pendingProposal.id), 'proposal_stale');
});

test('Apply and start', async () => {
  const { api, pendingProposal } = await proposing(
    call('create_automation', {
      automation_id: 'at-once',
      workflow_id: await saveWorkflow(world.app, QUICK),
    }),
  );
  await api.graphql(
    `mutation { applyProposal(commandId: "start", proposalId: "${pendingProposal.id}", start: true) { duplicate } }`,
  );
  expect((await readAutomation(api, 'at-once')).state).toBe('ACTIVE');
});

test('edits must each match once, build on each other, and cannot change an id', async () => {
  await saveScript(world.app, 'edited', 'echo a\r\necho b\r\n');
  await saveWorkflow(
    world.app,
    'id: edited\nname: Old\nnodes: [{ id: a, kind: tool, tool: set, args: { value: 1 } }]',
  );
  const edit = (old_text, new_text) => ({ edits: [{ old_text, new_text }] });
  const { refusals, pendingProposal } = await proposing([
    ...[edit('echo', 'x'), edit('nope', 'x'), edit('a\necho b', 'a\necho $&'), edit('$&', '$& c')].map(
      (edits) => call('update_script', { script_id: 'edited', ...edits }),
    ),
    ...[edit('id: edited', 'id: other'), edit('Old', 'New')].map((edits) =>
      call('update_workflow', { workflow_id: 'edited', ...edits }),
    ),
  ]);
  expect(refusals).toEqual(['edit_mismatch', 'edit_mismatch', 'invalid_arguments']);
  expect(pendingProposal.diff.match(/^[+-]\w.*/gm)).toEqual([
    '-echo b',
    '+echo $& c',
    '-name: Old',
    '+name: New',
  ]);
});

test('a first request is under 5,000 tokens, with the time zone, and the guide has the rest', async () => {
  const thread = await world.thread('EXECUTION');
  const { nodeKinds } = await world.app.graphql('{ nodeKinds { kind } }');
  world.model.reply(
    call('read_guide', {
      topics: [...nodeKinds.map(({ kind }) => kind), 'options', 'templates', 'secrets', 'automations'],
    }),
    'Read.',
  );
  await thread.api.graphql(
    `mutation { sendMessage(commandId: "zone", threadId: "${thread.id}", text: "Hello", timeZone: "Asia/Tokyo") { duplicate } }`,
  );
  await thread.when(({ busy }) => !busy);
  const [{ messages, tools }, second] = world.model.requests;
  expect(encode(JSON.stringify({ messages, tools })).length).toBeLessThan(5000);
  expect(messages[0].content).toContain('Asia/Tokyo');
  for (const word of [
    'web & !canary',
    'dryRun',
    'batches',
    'lock (',
    'approvers',
    'cron (',
    'splitBy',
    'maxFailures',
    'previous.nodes',
    'succeeded, failed',
  ])
    expect(resultsIn(second)[0].topics.join()).toContain(word);
});

test.each([EXAMPLE_WORKFLOW, ...Object.values(EXAMPLES)])(
  "the guide's example %# is valid",
  async (document) => {
    expect((await world.app.library.validate(world.app.admin, document)).problems).toEqual([]);
  },
);

test('an excerpt is the same however its log was cut into pieces', async () => {
  const pieces = fc.array(
    fc.string({ unit: fc.constantFrom('ab', 'A', 'b', '\n', 'x'.repeat(150)), maxLength: 8 }),
    { maxLength: 12 },
  );
  const request = fc.record(
    { chars: fc.constant(300), offset: fc.integer({ min: -900, max: 900 }), search: fc.constant('ab') },
    { requiredKeys: ['chars'] },
  );
  const read = (texts, asked) =>
    excerptsOf(
      {
        logPage: async (_id, { after }) =>
          texts.slice(after, after + 1).map((data) => ({ type: 'stdout', data, seq: after + 1 })),
      },
      '',
      '',
      asked,
      new AbortController().signal,
    );
  await fc.assert(
    fc.asyncProperty(pieces, request, async (texts, asked) => {
      const { stdout } = await read(texts, asked);
      expect(stdout).toEqual((await read([texts.join('')], asked)).stdout);
      if (!asked.search)
        expect(stdout.text).toBe(
          texts
            .join('')
            .slice(asked.offset ?? -300)
            .slice(0, 300),
        );
    }),
    { seed: 21, numRuns: 300 },
  );
});
