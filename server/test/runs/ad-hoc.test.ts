import { randomUUID } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { chain, endedRun, rerun, runToEnd } from '../support/runs.ts';
import { freePort, startSshd } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';
import { body, set } from './fixtures.ts';

const [app, usual, odd] = await Promise.all([startTestApp(), startSshd(), startSshd()]);
afterAll(() => Promise.all([app.close(), usual.close(), odd.close()]));
for (const name of ['web-1', 'web-2', 'web-10']) await usual.register(app, { name, tags: ['web'] });
await odd.register(app, { name: 'web-3', tags: ['web', 'canary'] });
await usual.register(app, { name: 'lab-1', vault: 'lab', tags: ['lab'] });
writeFileSync(join(odd.home, 'odd'), '');

const saveServer = (input) =>
  app.graphql('mutation ($input: ServerInput!) { saveServer(input: $input) { id } }', { input });
async function start(input, api = app, commandId = randomUUID()) {
  const query = `mutation ($commandId: ID!, $input: AdHocInput!) {
    runAdHoc(commandId: $commandId, input: $input) { run { id } }
  }`;
  return (await api.graphql(query, { commandId, input })).runAdHoc.run.id;
}
async function groupsOf(id, fields = 'servers exitCode output', path = null) {
  await endedRun(app, id);
  const query = `query ($id: ID!, $path: String) { run(id: $id) { outputGroups(path: $path) { ${fields} } } }`;
  return (await app.graphql(query, { id, path })).run.outputGroups;
}
const USUAL = ['web-1', 'web-2', 'web-10'];

test('it reaches every server whatever fails, and groups the results, largest first', async () => {
  const { credential } = await app.vault.server('web-1');
  for (const name of ['down-1', 'down-2']) {
    const address = { host: '127.0.0.1', port: await freePort(), hostKey: usual.hostKey };
    await saveServer({ name, tags: ['down'], credential, ...address });
  }
  const run = 'if [ -e odd ]; then echo inactive; echo why >&2; exit 3; fi; echo "{{ active }}"';
  const id = await start({ tag: 'down | web', run, concurrency: 1 });

  expect(await groupsOf(id, 'servers status exitCode output stdout stderr error { message }')).toMatchObject([
    { servers: USUAL, status: 'SUCCEEDED', exitCode: 0, output: '{{ active }}', stdout: '', error: null },
    {
      servers: ['down-1', 'down-2'],
      exitCode: null,
      error: { message: expect.stringMatching(/^Cannot reach the server: /) },
    },
    {
      servers: ['web-3'],
      status: 'FAILED',
      exitCode: 3,
      output: null,
      stdout: 'inactive\n',
      stderr: 'why\n',
    },
  ]);
  const { run: read } = await app.graphql(`{ run(id: "${id}") { status toleratedFailures } }`);
  expect(read).toEqual({ status: 'SUCCEEDED', toleratedFailures: 3 });
});

test.each([
  ['the start of a long stderr', 'ls odd >&2 2>/dev/null || true; seq 5000 >&2'],
  ['the start of a long output', 'ls odd 2>/dev/null || true; seq 5000'],
  ['what a failure printed', 'ls odd 2>/dev/null || true; echo same >&2; exit 1'],
])('servers that differ only in %s are apart', async (_what, run) => {
  const groups = await groupsOf(await start({ tag: 'web', run }), 'servers');
  expect(groups).toEqual([{ servers: USUAL }, { servers: ['web-3'] }]);
});

test('a repeat runs only where it failed, and groups those results with the kept ones', async () => {
  const run = 'echo x >> count; echo note >&2; test ! -e broken; echo fine';
  writeFileSync(join(odd.home, 'broken'), '');
  const first = await start({ servers: ['web-1', 'web-3'], run });
  expect(await groupsOf(first, 'exitCode')).toHaveLength(2);
  await endedRun(app, await start({ servers: ['web-3'], run: 'rm broken' }));

  const again = await rerun(app, first, { fromFailure: true });
  expect(await groupsOf(again, 'servers output stderr')).toEqual([
    { servers: ['web-1', 'web-3'], output: 'fine', stderr: 'note\n' },
  ]);
  expect(
    await groupsOf(await start({ servers: ['web-1', 'web-3'], run: 'wc -l < count' }), 'output'),
  ).toEqual([{ output: '1' }, { output: '2' }]);
});

test('nothing runs if the servers are no longer those that were shown', async () => {
  await usual.register(app, { name: 'db-1', tags: ['db'] });
  const { matchingServers } = await app.graphql('{ matchingServers(tag: "db") { qualifiedName } }');
  const input = {
    tag: 'db',
    run: 'touch ran',
    expectedServers: matchingServers.map((each) => each.qualifiedName),
  };
  await usual.register(app, { name: 'db-2', tags: ['db'] });
  await expect(start(input)).rejects.toThrow('default/db-2 has joined');
  expect(existsSync(join(usual.home, 'ran'))).toBe(false);
});

test.each([
  [{ run: 'true' }, 'Give either `tag` or `servers`'],
  [{ run: 'true', tag: 'web', servers: ['web-1'] }, 'Give either `tag` or `servers`'],
  [{ run: 'true', servers: [] }, 'Name at least one server'],
  [{ run: 'true', servers: ['web-1', 'web-9'] }, 'There is no server "web-9"'],
  [{ run: 'true', tag: 'web & db' }, 'No server matches "web & db"'],
  [{ run: 'true', tag: '' }, 'is empty'],
  [{ run: 'true', tag: '{{ inputs.x }}' }, 'where a tag should come'],
  [{ run: ' \n', tag: 'web' }, 'Give a command'],
  [{ run: 'true', tag: 'web', timeout: 'soon' }, 'timeout: '],
  [{ run: 'true', tag: 'web', language: 'cobol' }, 'language: '],
])('bad input is refused with its cause (%#)', async (input, message) => {
  await expect(start(input)).rejects.toThrow(message);
});

test('it is one audited run, and its arguments are hidden from those who could not have run it', async () => {
  const [commandId, input] = [randomUUID(), { tag: 'canary', run: 'echo -phunter2 >/dev/null' }];
  const id = await start(input, app, commandId);
  expect(await start(input, app, commandId)).toBe(id);
  await endedRun(app, id);

  const query = `{ run(id: "${id}") { name graph { document } adHoc { run tag servers } nodes { inputs } } }`;
  const viewer = await app.as('viewer');
  expect((await app.graphql(query)).run).toMatchObject({
    name: 'echo on canary',
    adHoc: { ...input, servers: ['default/web-3'] },
  });
  expect(JSON.stringify(await viewer.graphql(query))).not.toContain('hunter2');
  await expect(start(input, viewer)).rejects.toMatchObject({ code: 'forbidden' });
  const audited = JSON.stringify(await app.db.query('SELECT * FROM audit_entry'));
  expect(audited).toContain(`ran the ad-hoc command \\"echo on canary\\": run ${id}`);
  expect(audited).not.toContain('hunter2');
});

test('a member reaches only the vaults that they may use', async () => {
  const member = await app.as('member');
  const grant = { personId: member.actor.id, vault: 'lab', access: 'USE' };
  await app.graphql('mutation ($grant: GrantInput!) { saveGrant(input: $grant) { id } }', { grant });
  expect(await groupsOf(await start({ tag: 'web | lab', run: 'true' }, member), 'servers')).toEqual([
    { servers: ['lab-1'] },
  ]);
  await expect(start({ servers: ['default/web-1'], run: 'true' }, member)).rejects.toMatchObject({
    code: 'not_found',
  });
  await expect(member.graphql('{ matchingServers(tag: "web") { displayName } }')).rejects.toMatchObject({
    code: 'no_servers',
  });
});

test('any node on several servers has groups, by its path', async () => {
  const mapped = { id: 'a', kind: 'map', tag: 'web', body: body(set('', '{{ server.tags }}')) };
  const stopped = {
    id: 'b',
    kind: 'script',
    servers: ['web-3', 'web-1', 'web-2'],
    batches: 1,
    run: 'test ! -e odd',
  };
  const { id } = await runToEnd(app, chain(mapped, set('plain'), stopped));
  expect(await groupsOf(id, 'servers output', 'a')).toEqual([
    { servers: USUAL, output: ['web'] },
    { servers: ['web-3'], output: ['web', 'canary'] },
  ]);
  expect(await groupsOf(id, 'servers status', 'b')).toEqual([
    { servers: ['web-1', 'web-2'], status: 'SKIPPED' },
    { servers: ['web-3'], status: 'FAILED' },
  ]);
  await expect(groupsOf(id)).rejects.toThrow('such as a or b');
  await expect(groupsOf(id, 'servers', 'plain')).rejects.toThrow('does not run on several servers');
});
