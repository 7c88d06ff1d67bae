import { afterAll, expect, test } from 'vitest';
import { chain, runToEnd, saveWorkflow } from '../support/runs.ts';
import { addSshServer, freePort } from '../support/sshd.ts';
import { mutate, outcomeOf } from '../support/teams.ts';
import { startTestApp } from '../support/test-app.ts';

const app = await startTestApp();
const sshd = await addSshServer(app, { name: 'web-1', tags: ['web'] });
afterAll(() => Promise.all([app.close(), sshd.close()]));
for (const name of ['web-2', 'web-3']) await sshd.register(app, { name, tags: ['web'] });

const echo = (fields, value) => ({
  id: 'say',
  kind: 'script',
  env: { V: value },
  run: 'echo "$V"',
  ...fields,
});
const server = async (name, fields, vault = 'default') =>
  (await app.graphql(`{ server(vault: "${vault}", name: "${name}") { ${fields} } }`)).server;

test('a node reads its server, by any alias, with its facts and the variables of its vault', async () => {
  await mutate(
    app,
    `saveServer(input: { name: "web-3", host: "127.0.0.1", aliases: ["web-3.example.com"], vars: { zone: "b" } }) { id }
    saveVariable(input: { name: "release", value: "1.10" }) { id } gatherFacts(tag: "web & !canary") { server }`,
  );
  const { facts, lastContactAt } = await server('web-3', 'facts lastContactAt');
  expect(facts).toMatchObject({
    system: 'Linux',
    cpus: expect.any(Number),
    memoryBytes: expect.any(Number),
    disks: expect.any(Array),
    gatheredAt: expect.any(String),
  });
  expect(lastContactAt).not.toBeNull();
  const run = await runToEnd(app, {
    nodes: [
      echo(
        { server: 'WEB-3.example.com' },
        '{{ server.name }} {{ server.vars.zone }} {{ server.facts.system }} {{ vars.release }}',
      ),
    ],
  });
  expect(run.output).toBe('web-3 b Linux 1.10');
  expect(await outcomeOf(mutate(app, 'deleteVariable(name: "release")'))).toBe('in_use');
});

test('a renamed server keeps its trust, its history and the workflows that name it', async () => {
  await sshd.register(app, { name: 'old' });
  const workflow = { nodes: [echo({ server: 'old' }, '{{ server.name }}')] };
  const first = await runToEnd(app, workflow);
  await mutate(app, 'renameServer(name: "old", newName: "new") { id }');
  const second = await runToEnd(app, workflow);
  const { runs } = await app.graphql('{ runs(server: "new") { nodes { id } } }');
  expect([second.output, runs.nodes]).toEqual(['new', [{ id: second.id }, { id: first.id }]]);
});

test('runs are found by any server that failed, a timeout too, and by time', async () => {
  const script = 'case $V in web-2) exit 3 ;; web-3) sleep 30 ;; esac';
  const run = await runToEnd(
    app,
    chain(echo({ tag: 'web', run: script, timeout: '2s', maxFailures: 5 }, '{{ server.name }}')),
  );
  const found = async (filter) =>
    (await app.graphql(`{ runs(${filter}) { nodes { id } } }`)).runs.nodes.some(({ id }) => id === run.id);
  const filters = [
    'search: "web-2"',
    'search: "web-3"',
    'server: "web-1"',
    'since: "2020-01-01T00:00:00Z"',
    'search: "web-1"',
    'server: "new"',
    'until: "2020-01-01T00:00:00Z"',
  ];
  expect(await Promise.all(filters.map(found))).toEqual([true, true, true, true, false, false, false]);
  const { id } = await server('web-1', 'id');
  expect(
    (
      await app.graphql(
        `{ run(id: "${run.id}") { visit(serverId: "${id}") { status } failedServers { server error { code } } } }`,
      )
    ).run,
  ).toEqual({
    visit: { status: 'SUCCEEDED' },
    failedServers: [
      { server: 'web-2', error: { code: 'script_failed' } },
      { server: 'web-3', error: { code: 'timeout' } },
    ],
  });
});

const inventory = (hostvars) =>
  JSON.stringify({ _meta: { hostvars }, all: { children: ['app'] }, app: { hosts: Object.keys(hostvars) } });
async function importing(hostvars, more = {}, expectedEtag) {
  const query =
    'mutation ($input: ServerImportInput!, $expectedEtag: String) { importServers(input: $input, expectedEtag: $expectedEtag) { etag servers { name action losesTrust changes { field after } } gone { name removed } } }';
  return (
    await app.graphql(query, {
      input: { vault: 'imported', text: inventory(hostvars), ...more },
      expectedEtag,
    })
  ).importServers;
}

test('an import brings variables and no password, and a second applies only what is ticked', async () => {
  const secrets = {
    ansible_password: 'p1',
    ansible_become_password: 'p2',
    db_password: 'p3',
    vault_token: 'p4',
    nested: { api_key: 'p5', port: 1 },
  };
  await importing({
    a: { ansible_host: 'a.example.test', zone: 'x', ...secrets },
    b: { zone: 'x' },
    c: {},
    d: {},
  });
  const a = await server('a', 'vars aliases', 'imported');
  expect([a.aliases, a.vars.zone, JSON.stringify(a.vars).match(/p\d/)]).toEqual([
    ['a.example.test'],
    'x',
    null,
  ]);
  await mutate(
    app,
    `trustHostKeys(keys: [${['a', 'b'].map((name) => `{ server: "imported/${name}", hostKey: "${sshd.hostKey}" }`).join()}])`,
  );

  const next = { a: { ansible_host: 'moved.example.test', zone: 'x' }, b: { zone: 'y' } };
  const shown = await importing(next);
  expect(shown).toMatchObject({
    servers: [
      { action: 'KEEP', losesTrust: true },
      { action: 'KEEP', changes: [{ field: 'vars.zone', after: '"y"' }] },
    ],
    gone: [{ name: 'c' }, { name: 'd' }],
  });
  await importing(next, { change: ['a'], remove: ['c'] }, shown.etag);
  const { servers } = await app.graphql('{ servers(vault: "imported") { nodes { name hostKey vars } } }');
  expect(servers.nodes).toMatchObject([
    { name: 'a', hostKey: null },
    { name: 'b', hostKey: expect.any(String), vars: { zone: 'x' } },
    { name: 'd' },
  ]);
  expect(await outcomeOf(importing(next, { change: ['b'] }, shown.etag))).toBe('version_conflict');
});

test('thousands of servers are tagged, changed and deleted at once, or not at all', async () => {
  await importing(Object.fromEntries(Array.from({ length: 3000 }, (_, n) => [`n${n}`, {}])), {
    vault: 'many',
  });
  const changed = await mutate(
    app,
    'changeServers(tag: "app", change: { addTags: ["bulk"], removeTags: ["app"], setVars: { tier: 2 } })',
  );
  expect([changed.changeServers, await server('n2999', 'tags vars', 'many')]).toEqual([
    3003,
    { tags: ['bulk'], vars: { tier: 2 } },
  ]);
  await saveWorkflow(app, { nodes: [echo({ server: 'n7' }, '')] });
  expect(await outcomeOf(mutate(app, 'deleteServers(tag: "bulk")'))).toBe('in_use');
  expect((await app.graphql('{ servers(tag: "bulk & !web") { totalCount } }')).servers.totalCount).toBe(3003);
});

test('a test of many reaches all of them, whatever fails', async () => {
  await mutate(
    app,
    `saveServer(input: { name: "web-0", host: "127.0.0.1", port: ${await freePort()}, tags: ["web"] }) { id }`,
  );
  const { testServers } = await mutate(app, 'testServers(tag: "web") { server ok }');
  expect(testServers.map(({ ok }) => ok)).toEqual([false, true, true, true]);
});
