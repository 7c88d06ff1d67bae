import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { newThread } from '../../server/test/copilot/support.ts';
import { tool } from '../../server/test/support/automations.ts';
import { call, startModelServer } from '../../server/test/support/model-server.ts';
import { edges, runToEnd, saveWorkflow } from '../../server/test/support/runs.ts';
import { KEYS } from './drive.ts';

const { enter, down, interrupt } = KEYS;
const PASSWORD = 'typed-at-the-prompt';

/** The commands that prompt, on a pseudo-terminal. `setting` gives a `cli`, and a `server` that has an SSH server db-1. */
export function describeInteractiveCommands(setting) {
  describe('at a terminal', () => {
    let server, cli, model;
    beforeAll(async () => {
      ({ server, cli } = setting());
      model = await startModelServer();
      await model.saveKey(server);
      const login = {
        id: 'login',
        kind: 'script',
        server: 'db-1',
        env: { TOKEN: '{{ inputs.token }}' },
        run: String.raw`printf '\033]0;retitled\007length %s\n' "${'$'}{#TOKEN}"`,
      };
      const token = { id: 'token', kind: 'input', type: 'password', label: 'Registry token' };
      await saveWorkflow(server, { id: 'login', name: 'Log in', nodes: [token, login] });
      await saveWorkflow(server, {
        id: 'release',
        name: 'Release',
        nodes: [
          { id: 'version', kind: 'input' },
          token,
          { id: 'approve', kind: 'interrupt', approval: true, message: 'Ship {{ inputs.version }}?' },
          login,
        ],
        edges: edges('approve login'),
      });
    });
    afterAll(() => model.close());

    test('a run asks for its inputs, hides the password, and takes an approval in place', async () => {
      const terminal = cli.terminal(['workflow', 'run', 'release']);
      await terminal.answer('version', '1.10', enter);
      await terminal.answer('Registry token', PASSWORD, enter);
      await terminal.see('Ship 1.10?');
      await terminal.answer('Reject', down, enter);
      const { code, stdout } = await terminal.done;
      expect([code, stdout]).toEqual([0, expect.stringContaining(`length ${PASSWORD.length}`)]);
      expect(stdout).toContain('\x1B[32m✓');
      expect(stdout).not.toContain(PASSWORD);
      expect(stdout).not.toContain('\x1B]0;');
    });

    test('an input with options or servers is a list, and a long list is searched', async () => {
      const zones = Array.from({ length: 30 }, (_, index) => `zone-${index}`);
      await saveWorkflow(server, {
        id: 'lists',
        nodes: [
          { id: 'host', kind: 'input', type: 'server', withinTag: '!retired', description: 'Where to go.' },
          { id: 'unit', kind: 'input', options: ['nginx', 'php'] },
          { id: 'zone', kind: 'input', options: zones },
          tool('out', 'set', { value: '{{ inputs.unit }} on {{ inputs.host }} in {{ inputs.zone }}' }),
        ],
      });
      const terminal = cli.terminal(['workflow', 'run', 'lists']);
      await terminal.see('Where to go.');
      await terminal.answer('db-1', enter);
      await terminal.answer('php', down, enter);
      await terminal.answer('zone-0', 'zone-27', enter);
      expect((await terminal.done).stdout).toContain('php on db-1 in zone-27');
    });

    test('a prompt goes away when someone else answers, and Ctrl-C leaves a run going', async () => {
      const question = (id) => ({ id, kind: 'interrupt', message: `Is ${id} ready?` });
      await saveWorkflow(server, {
        id: 'two',
        nodes: [question('one'), question('two')],
        edges: edges('one two'),
      });
      const terminal = cli.terminal(['workflow', 'run', 'two']);
      await terminal.see('Reject');
      const [{ id }] = await cli.json(['runs', '--workflow', 'two']);
      await cli.run(['runs', 'answer', id, '--skip']);
      await terminal.see('Is two ready?');
      await terminal.answer('Reject', interrupt);
      expect(await terminal.done).toMatchObject({
        code: 130,
        stdout: expect.stringContaining('The run goes on'),
      });
      expect((await cli.json(['runs', 'open', id])).waits).toMatchObject([{ path: 'two' }]);
    });

    test('schedule asks its four questions, and asks again after a bad interval', async () => {
      model.reply('Nothing new.');
      const terminal = cli.terminal(['schedule', '--id', 'asked']);
      await terminal.answer('A prompt for an agent', enter);
      await terminal.answer('What should the agent do?', 'Look around.', enter);
      await terminal.answer('Every 7 days', down.repeat(6), enter);
      await terminal.answer('Interval, such as', '1.5h', enter);
      await terminal.see('is not an interval');
      await terminal.answer('Interval, such as', '90m', enter);
      await terminal.answer('Growing', down, enter);
      await terminal.answer('Tool approval?', down, enter);
      expect((await terminal.done).code).toBe(0);
      const read = async () =>
        (
          await server.graphql(
            '{ automation(id: "asked") { prompt trigger { every } context toolApproval lastOccurrence { answer } } }',
          )
        ).automation;
      await expect.poll(read).toEqual({
        prompt: 'Look around.',
        trigger: { every: '90m' },
        context: 'GROWING',
        toolApproval: 'ASK',
        lastOccurrence: { answer: 'Nothing new.' },
      });
    });

    test('chat applies a proposal, and takes a password that the model never sees', async () => {
      model.reply(
        call('create_script', { script_id: 'tidy', source: 'echo tidy\n' }),
        'Here it is.',
        call('run_workflow', { workflow_id: 'login' }),
        'It needs a password.',
      );
      const terminal = cli.terminal(['chat']);
      await terminal.answer('◆  You', '/mode execution', enter);
      await terminal.see('Now in execution mode.');
      await terminal.answer('◆  You', 'Write a script.', enter);
      await terminal.see('+echo tidy');
      await terminal.answer('Discard', down, enter);
      await terminal.see('Proposal applied.');
      await terminal.answer('◆  You', 'Log in.', enter);
      await terminal.see('goes to login: env.TOKEN');
      await terminal.answer('Registry token', PASSWORD, enter);
      await terminal.see('Log in ✓ succeeded');
      await terminal.answer('◆  You', '/exit', enter);
      expect((await terminal.done).code).toBe(0);
      expect((await server.graphql('{ script(id: "tidy") { source } }')).script.source).toBe('echo tidy\n');
      expect(JSON.stringify(model.requests)).not.toContain(PASSWORD);
    });

    test('a thread that was left with a secure form asks for that first, and Ctrl-C cancels it', async () => {
      model.reply(call('run_workflow', { workflow_id: 'login' }), 'It needs a password.');
      const thread = await newThread(server, 'EXECUTION');
      await thread.say();
      const terminal = cli.terminal(['chat', '--thread', thread.id]);
      await terminal.answer('◆  Registry token', interrupt);
      await terminal.see('You cancelled the secure form.');
      await terminal.answer('◆  You', '/automations zebra', enter);
      await terminal.see('No automation matches "zebra".');
      await terminal.answer('◆  You', '/exit', enter);
      await terminal.done;
    });

    test('chat names the run that a fix would re-run, and offers that only in Execution mode', async () => {
      const nodes = [
        { id: 'version', kind: 'input', default: '1.0' },
        tool('deploy', 'fail', { message: 'No.' }),
      ];
      const failed = await runToEnd(server, { id: 'shop', nodes });
      const fix = (value) => [
        [call('get_workflow_run', { run_id: failed.id }), call('read_workflow', { workflow_id: 'shop' })],
        call('update_workflow', {
          document: JSON.stringify({
            id: 'shop',
            name: 'Shop',
            edges: [],
            nodes: [nodes[0], tool('deploy', 'set', { value })],
          }),
        }),
        'Here it is.',
      ];
      model.reply(...fix('a'), ...fix('b'));
      const generating = cli.terminal(['chat', '--mode', 'generation', 'Fix it.']);
      await generating.answer('Discard', enter);
      expect((await generating.done).stdout).not.toContain('re-run');

      const executing = cli.terminal(['chat', '--mode', 'execution', 'Fix it.']);
      await executing.see(`(${failed.id}), with version = 1.0.`);
      await executing.answer('Discard', down, down, enter);
      expect(await executing.done).toMatchObject({ code: 0, stdout: expect.stringContaining('succeeded') });
    });
  });
}
