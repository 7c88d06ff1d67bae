import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { ADMIN_TOKEN } from '../../server/test/support/api-client.ts';
import { createAutomation } from '../../server/test/support/automations.ts';
import { call, chunk, startModelServer } from '../../server/test/support/model-server.ts';
import { edges, parkedRun, saveWorkflow } from '../../server/test/support/runs.ts';
import { CLI_PATH, startServerProcess } from '../../server/test/support/server-process.ts';
import { addSshServer, freePort } from '../../server/test/support/sshd.ts';
import { cliDriver, KEYS } from './drive.ts';

let server, sshd, model, folder, cli;
beforeAll(async () => {
  [server, model] = await Promise.all([startServerProcess(), startModelServer()]);
  sshd = await addSshServer(server, { name: 'box' });
  await model.saveKey(server);
  folder = mkdtempSync(join(tmpdir(), 'watchbill-cli-'));
  cli = cliDriver([process.execPath, CLI_PATH], { cwd: folder, env: { WATCHBILL_DATA_DIR: server.dataDir } });
  await saveWorkflow(server, {
    id: 'ask',
    nodes: [{ id: 'question', kind: 'interrupt', message: 'Which colour?' }],
  });
});
beforeEach(() => model.reset());
afterAll(async () => {
  await Promise.all([server.close(), sshd.close(), model.close()]);
  rmSync(folder, { recursive: true });
});

const words = (line) => line.split(' ');
const script = (id, run, more = {}) => ({ id, kind: 'script', server: 'box', run, ...more });
const write = (path, text) => writeFileSync(join(folder, path), text);
const runIdIn = (text) => /\/runs\/(\S+)/.exec(text)[1];

describe('connecting', () => {
  test("takes options before or after the command, or from a file, over this machine's server", async () => {
    write('remote.yaml', `\uFEFFurl: ${server.url}/\r\ntoken: ${ADMIN_TOKEN}\r\n`);
    const env = { WATCHBILL_DATA_DIR: folder };
    const listed = await Promise.all([
      cli.json(words('workflow list')),
      cli.json(words(`--url ${server.url} workflow list --token ${ADMIN_TOKEN}`), { env }),
      cli.json(words('--config remote.yaml workflow list'), { env }),
    ]);
    for (const list of listed) expect(list).toMatchObject([{ id: 'ask', version: 1 }]);
  });

  test("never sends this machine's token to another address", async () => {
    let requests = 0;
    const other = createServer((_request, response) => response.end(`${++requests}`)).listen(0, '127.0.0.1');
    await once(other, 'listening');
    const { code, stderr } = await cli.run(words(`runs --url http://127.0.0.1:${other.address().port}`));
    other.close();
    expect([code, requests]).toEqual([5, 0]);
    expect(stderr).toContain('--token');
  });

  test('has an exit code for each kind of trouble', async () => {
    const lines = [
      'runs --limit many',
      `runs --token x --url http://127.0.0.1:${await freePort()}`,
      'runs --token wrong',
      'workflow run nope --json',
    ];
    const results = await Promise.all(lines.map((line) => cli.run(words(line))));
    expect(results.map(({ code }) => code)).toEqual([2, 4, 5, 1]);
    expect(JSON.parse(results[3].stdout).error.code).toBe('not_found');
  });
});

describe('runs', () => {
  test('a run streams its log, prints its response, and takes a piped password', async () => {
    await saveWorkflow(server, {
      id: 'deploy',
      nodes: [
        { id: 'pages', kind: 'input', type: 'json' },
        { id: 'token', kind: 'input', type: 'password' },
        script(
          'work',
          'echo "with $TOKEN" >&2; until [ -e go ]; do sleep 0.05; done; echo "$WORDS ${#TOKEN}"',
          {
            env: { TOKEN: '{{ inputs.token }}', WORDS: '{{ inputs.pages[1] }} {{ trigger.input }}' },
          },
        ),
      ],
    });
    const args = words('workflow run deploy --set pages=["a","b=c"] --input hi');
    expect((await cli.run([...args, '--set', 'token=typed'])).code).toBe(2);
    expect((await cli.run(args)).stderr).toContain('password_required');

    const { seen, done } = cli.launch(args, { stdin: 'pipe-d-secret\r\n' });
    await expect.poll(() => seen.stderr).toContain('work │ with *****');
    const follower = cli.run(['logs', '-f', runIdIn(seen.stderr)]);
    const untimed = ({ stdout }) => stdout.replaceAll(/^\d{4}-\S+Z /gm, '');
    expect(untimed(await cli.run(['logs', runIdIn(seen.stderr)]))).toBe('work ! with *****\n');
    writeFileSync(join(sshd.home, 'go'), '');
    const { code, stdout, stderr } = await done;
    expect([code, stdout]).toEqual([0, 'b=c hi 13\n']);
    expect(stderr).toContain('✓ Test succeeded');
    expect(stderr).not.toContain('\x1B');
    expect([(await follower).code, untimed(await follower)]).toEqual([
      0,
      'work ! with *****\nwork │ b=c hi 13\n',
    ]);
    expect(await cli.run(['logs', runIdIn(stderr), '--node', 'work'])).toMatchObject({
      stdout: 'b=c hi 13\n',
      stderr: 'with *****\n',
    });
  });

  test('a failed run exits with 1, and can be re-run from its failure', async () => {
    await saveWorkflow(server, {
      id: 'flaky',
      nodes: [script('first', 'echo x >> count'), script('second', 'cat fixed')],
      edges: edges('first second'),
    });
    const failed = await cli.run(words('workflow run flaky --json'));
    const { id, error } = JSON.parse(failed.stdout);
    expect([failed.code, error.code]).toEqual([1, 'script_failed']);
    expect((await cli.run(words('runs --status Failed --workflow flaky'))).stdout).toMatch(
      new RegExp(`${id} +Test +✗ failed`),
    );
    expect((await cli.run(['runs', 'open', id])).stdout).toMatch(/second +script +✗ failed/);
    writeFileSync(join(sshd.home, 'fixed'), 'better');
    expect(await cli.run(['runs', 'rerun', id, '--from-failure'])).toMatchObject({
      code: 0,
      stdout: 'better\n',
    });
    expect(readFileSync(join(sshd.home, 'count'), 'utf8')).toBe('x\n');
  });

  test('a cancelled run exits with 3', async () => {
    const { id } = await cli.json(words('workflow run ask --detach'));
    await parkedRun(server, id);
    await cli.run(['runs', 'cancel', id]);
    expect((await cli.run(['logs', '-f', id])).code).toBe(3);
  });

  test('following a run outlasts a restart of the server', async () => {
    const env = { WATCHBILL_URL: server.url, WATCHBILL_TOKEN: ADMIN_TOKEN };
    const { seen, done } = cli.launch(words('workflow run ask'), { env });
    await expect.poll(() => seen.stderr).toContain('watchbill runs answer');
    await parkedRun(server, runIdIn(seen.stderr));
    await server.restart();
    expect((await cli.run(['runs', 'answer', runIdIn(seen.stderr), '--value', 'green'])).stdout).toBe(
      'Resumed question.\n',
    );
    const { code, stdout, stderr } = await done;
    expect([code, stdout, stderr.match(/Which colour/g).length]).toEqual([0, 'green\n', 1]);
  });
});

test('a folder of workflows and scripts makes the round trip', async () => {
  mkdirSync(join(folder, 'new'));
  write(
    'new/a-parent.yaml',
    '# Mine.\nid: "team:parent"\nname: Parent\nnodes: [{ id: a, kind: subgraph, workflow: kid }]\n',
  );
  write(
    'new/kid.json',
    JSON.stringify({
      id: 'kid',
      name: 'Kid',
      nodes: [{ id: 'a', kind: 'script', server: 'box', script: 'hello' }],
    }),
  );
  write('new/hello.py', 'print("hello")\n');
  write('new/bad.yaml', 'id: bad\nname: Bad\nnodes:\n  - { id: a, kind: tool, tool: nope }\n');
  const refused = await cli.run(words('workflow apply new'));
  expect(refused).toMatchObject({
    code: 1,
    stdout: 'new/bad.yaml:4:26: node "a", tool: There is no tool "nope".\n',
  });
  expect((await server.graphql('{ script(id: "hello") { id } }')).script).toBeNull();
  rmSync(join(folder, 'new/bad.yaml'));
  expect((await cli.run(words('workflow validate new'))).stdout).toContain('All 3 files are valid.');
  expect((await cli.run(words('workflow apply new'))).stdout).toContain('3 saved, 0 unchanged.');

  await cli.run(words('workflow export repo'));
  expect(readdirSync(join(folder, 'repo/scripts'))).toEqual(['descriptions.json', 'hello.py']);
  expect(readFileSync(join(folder, 'repo/workflows/team%3Aparent.yaml'), 'utf8')).toBe(
    readFileSync(join(folder, 'new/a-parent.yaml'), 'utf8'),
  );
  write('repo/package.json', '{}');
  write('repo/scripts/hello.py', '\uFEFFprint("hello")\r\n');
  expect((await cli.run(words('workflow apply repo'))).stdout).toMatch(/^0 saved/);

  write('repo/scripts/hello.py', 'print("bye")\n');
  write('repo/scripts/descriptions.json', '{ "hello": "Greets." }');
  expect((await cli.run(words('workflow apply repo --dry-run'))).stdout).toContain(
    '-print("hello")\n+print("bye")\n1 to save',
  );
  expect((await cli.run(words('workflow apply repo'))).stdout).toContain('Updated script hello');
  expect((await server.graphql('{ script(id: "hello") { version description } }')).script).toEqual({
    version: 2,
    description: 'Greets.',
  });
});

describe('automations', () => {
  test('one is scheduled, opened, answered and controlled', async () => {
    expect((await cli.run(['schedule', '--workflow', 'ask', '--every', '*/5 * * * *'])).stderr).toContain(
      'cron trigger',
    );
    expect(
      (await cli.run(words('schedule --workflow ask --every 1d --id daily --title Daily'))).stdout,
    ).toContain('Created daily');
    await expect
      .poll(async () => (await server.graphql('{ automation(id: "daily") { waiting } }')).automation.waiting)
      .toBe(true);
    expect((await cli.run(['automations'])).stdout).toMatch(/daily +Daily .* waiting for you/);
    expect((await cli.run(words('automations open daily'))).stdout).toContain(
      'question is waiting: Which colour?',
    );
    await cli.run(words('automations answer daily --value blue'));
    await expect
      .poll(async () => (await cli.json(words('automations open daily'))).occurrences)
      .toMatchObject([{ number: 1, answer: 'blue' }]);
    for (const [control, state] of Object.entries({
      pause: 'PAUSED',
      resume: 'ACTIVE',
      archive: 'ARCHIVED',
      restore: 'PAUSED',
    })) {
      expect((await cli.json(['automations', control, 'daily'])).state).toBe(state);
    }
  });

  test('`stop` cancels the run in progress, and says when there is none', async () => {
    await cli.run(words('schedule --workflow ask --manual --id stopped --title Asker'));
    expect((await cli.run(words('automations stop stopped'))).stdout).toBe('Asker had nothing running.\n');
    const running = cli.launch(words('automations run stopped'));
    await expect.poll(() => running.seen.stderr).toContain('is waiting');
    expect((await cli.run(words('automations stop stopped'))).stdout).toContain('Stopped the current');
    expect((await running.done).code).toBe(3);
  });

  test('Run now takes the password that a manual one leaves to it', async () => {
    const nodes = [
      { id: 'pin', kind: 'input', type: 'password' },
      { id: 'host', kind: 'input' },
      script('count', 'echo ${#PIN}', { env: { PIN: '{{ inputs.pin }}' } }),
    ];
    await createAutomation(server, { id: 'unlock', workflow: { nodes }, inputs: { host: 'db' } });
    expect(await cli.run(words('automations run unlock'), { stdin: 'abcdefg\n' })).toMatchObject({
      code: 0,
      stdout: '7\n',
    });
  });

  test('`workflow run` also runs an automation', async () => {
    await cli.run(['schedule', 'Say hello.', '--manual', '--id', 'greeter']);
    model.reply('Hello.');
    expect(await cli.run(words('workflow run greeter'))).toMatchObject({ code: 0, stdout: 'Hello.\n' });
    expect(model.requests.at(-1).messages.at(-1).content).toContain('Say hello.');
  });
});

test('chat takes one turn, follows the run that it starts, and shows the diagnosis of a failure', async () => {
  await saveWorkflow(server, { id: 'doomed', nodes: [script('work', 'echo no space left; false')] });
  model.reply(call('run_workflow', { workflow_id: 'doomed' }), 'Started it.', 'The disk is full.');
  const { code, stdout, stderr } = await cli.run(words('chat --mode execution Run doomed'));
  expect(stdout).toMatch(/Started it\.\n[^]*The disk is full\.\n/);
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('✗ failed')]);
});

test('chat shows an offer whole, asks in place, and goes on with its result', async () => {
  model.reply(
    call('offer_script', { run: 'echo $((6 * 7))', servers: [sshd.server], reason: 'To count.' }),
    'Shall I?',
    'It is 42.',
  );
  const terminal = cli.terminal(words('chat --mode execution Count'));
  await terminal.see('│ echo $((6 * 7))');
  await terminal.answer('Yes, do it', KEYS.down, KEYS.enter);
  await terminal.see('It is 42.');
  expect((await terminal.done).code).toBe(0);
  expect(model.requests.at(-1).messages.at(-1).content).toContain('"output":"42"');
});

test('Ctrl-C stops the reply of a chat, and leaves its run going', async () => {
  async function interrupted(stream, text) {
    const { child, seen, done } = cli.launch(words('chat --mode execution Go'));
    await expect.poll(() => seen[stream]).toContain(text);
    child.kill('SIGINT');
    return done;
  }
  model.reply({ chunks: [chunk({ content: 'Thinking' }), new Promise(() => {})] });
  expect(await interrupted('stdout', 'Thinking')).toMatchObject({
    code: 130,
    stdout: 'Thinking\nStopped.\n',
  });
  model.reply(call('run_workflow', { workflow_id: 'ask' }), 'Started it.');
  expect(await interrupted('stderr', 'is waiting')).toMatchObject({
    code: 130,
    stderr: expect.stringContaining('The run goes on'),
  });
});

test("the manual's commands and options all exist", async () => {
  const manual = readFileSync(new URL('../../docs/cli.md', import.meta.url), 'utf8');
  const { Command } = await import('commander');
  const { registerClientCommands } = await import('../../server/src/cli/client/commands.ts');
  const program = new Command('watchbill');
  await registerClientCommands(program, ['completion']);
  const leaves = program.commands.flatMap((command) =>
    command.commands.length > 0 ? command.commands : [command],
  );
  const flags = new Set(leaves.flatMap(({ options }) => options.map(({ long }) => long)));
  expect(new Set(manual.match(/(?<![\w-])--[a-z][a-z-]+/g))).toEqual(flags);
  const { KINDS } = await import('../../server/src/resources/kinds/registry.ts');
  const isOfEveryKind = (leaf) =>
    ['list', 'show', 'set', 'delete'].includes(leaf.name()) &&
    KINDS.some(({ name }) => leaf.parent.name().startsWith(name));
  for (const { name } of KINDS) expect(manual).toContain(`\`${name}\``);
  for (const leaf of leaves.filter((each) => !isOfEveryKind(each)))
    expect(manual).toContain(`\`${leaf.parent === program ? '' : `${leaf.parent.name()} `}${leaf.name()}`);
});
