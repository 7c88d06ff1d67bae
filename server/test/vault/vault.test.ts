import { afterAll, beforeAll, expect, test } from 'vitest';
import { saveWorkflow } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

const KEY_LINE = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIIl0DY7V+WQ4aQkMRwwqGTfjyEW7yBV2xtbHs3PkBCca';
let app;

beforeAll(async () => (app = await startTestApp({ worker: false })));
afterAll(() => app.close());

async function save(type, input, fields = 'id', api = app) {
  const query = `mutation ($input: ${type}Input!) { saved: save${type}(input: $input) { ${fields} } }`;
  return (await api.graphql(query, { input })).saved;
}
const remove = (type, name) =>
  app.graphql(`mutation ($name: String!) { delete${type}(name: $name) }`, { name });
const host = 'server.example';

test('a name resolves when it is unique, and lists its matches when it is not', async () => {
  await save('Server', { name: 'twin', host, tags: ['twins'] });
  expect(await app.vault.qualify('server', 'twin')).toBe('default/twin');
  const second = await save(
    'Server',
    { vault: 'staging', name: 'twin', host, tags: ['twins'] },
    'displayName',
  );

  expect(second.displayName).toBe('staging/twin');
  await expect(app.vault.qualify('server', 'twin')).rejects.toMatchObject({
    code: 'ambiguous_name',
    message: expect.stringContaining('default/twin or staging/twin'),
  });
  expect((await app.vault.serversTagged('twins')).map((s) => s.displayName)).toEqual([
    'default/twin',
    'staging/twin',
  ]);
  await expect(app.vault.qualify('server', 'nowhere/twin\0')).rejects.toMatchObject({ code: 'not_found' });
});

test('servers of a tag come in the order that people count in', async () => {
  for (const name of ['n-10', 'n-2', 'n-1'])
    await save('Server', { name, host, tags: ['counted', ' counted '] });
  expect((await app.vault.serversTagged('counted')).map((s) => s.name)).toEqual(['n-1', 'n-2', 'n-10']);
  expect(await app.vault.tags(SYSTEM_ACTOR)).toContainEqual({ name: 'counted', serverCount: 3 });
  await expect(app.vault.serversTagged('none')).rejects.toMatchObject({ code: 'no_servers' });
});

test('lists are paged, and a search is taken literally', async () => {
  for (const name of ['page_a', 'page_b', 'page_c', 'pageXd'])
    await save('Server', { vault: 'paged', name, host });
  const page = async (after) =>
    (
      await app.graphql(
        `query ($after: String) {
          servers(vault: "paged", search: "PAGE_", first: 2, after: $after) { nodes { name } pageInfo { endCursor } }
        }`,
        { after },
      )
    ).servers;
  const first = await page(null);
  const second = await page(first.pageInfo.endCursor);
  expect([...first.nodes, ...second.nodes].map(({ name }) => name)).toEqual(['page_a', 'page_b', 'page_c']);
});

test('saving again keeps what is left out and clears what is null', async () => {
  await save('Credential', { name: 'kept', username: 'a', password: 'one', sudoPassword: 'two' });
  await save('Credential', { name: 'kept', username: 'b', sudoPassword: null });
  await save('Server', {
    name: 'kept',
    host,
    port: 2200,
    tags: ['t'],
    credential: 'kept',
    hostKey: KEY_LINE,
  });
  const saved = await save(
    'Server',
    { name: 'kept', host: '[2001:db8::1]', hostKey: null },
    'host port tags hostKey',
  );

  expect(saved).toEqual({ host: '2001:db8::1', port: 2200, tags: ['t'], hostKey: null });
  const { login } = await app.vault.target('kept');
  expect([login.username, login.password, login.sudoPassword]).toEqual(['b', 'one', undefined]);
});

test('`mustBeNew` never replaces a secret', async () => {
  const add = (value) =>
    app.graphql('mutation ($input: SecretInput!) { saveSecret(input: $input, mustBeNew: true) { id } }', {
      input: { name: ' once ', value },
    });
  await add('first');
  await expect(add('second')).rejects.toMatchObject({ code: 'name_taken' });
  expect(await app.vault.revealSecret('once')).toBe('first');
});

test('a host key is read as the OpenSSH tools print it', async () => {
  const pin = async (hostKey) => (await save('Server', { name: 'pinned', host, hostKey }, 'hostKey')).hostKey;
  const fingerprint = await pin(`${KEY_LINE} root@host\r\n`);
  expect(fingerprint).toMatch(/^SHA256:\S{43}$/);
  for (const text of [
    `# host:22 SSH-2.0\n[host]:22 ${KEY_LINE}`,
    `256 ${fingerprint} host (ED25519)`,
    `${fingerprint}=`,
  ]) {
    expect(await pin(text)).toBe(fingerprint);
  }
  await expect(pin(`${KEY_LINE}\n${fingerprint}`)).rejects.toThrow('several keys');
  await expect(pin(KEY_LINE.slice(0, -8))).rejects.toThrow('cut short');
  await expect(pin('MD5:12:34')).rejects.toThrow('SHA256');
});

test.for([
  ['Server', { name: 'a/b', host }, 'name:'],
  ['Server', { name: 'bad', host: 'root@host:22' }, 'no user, port or scheme'],
  ['Server', { name: 'bad', host, port: 70_000 }, '1 to 65535'],
  ['Server', { name: 'bad', host, credential: 'missing' }, 'no credential "missing"'],
  ['Credential', { name: 'bad', username: 'a' }, 'needs a password or a private key'],
  ['Credential', { name: 'bad', username: 'a', privateKey: KEY_LINE }, 'This is a public key'],
  ['Credential', { name: 'bad', username: 'a', password: 'two\nlines' }, 'one line'],
  ['Secret', { name: 'bad', value: ' ' }, 'Give the secret a value'],
  ['Secret', { name: 'bad', value: 'x'.repeat(70_000) }, '64 KB'],
])('a bad %s is refused with its cause (%$)', async ([type, input, advice]) => {
  await expect(save(type, input)).rejects.toThrow(advice);
});

test('jump hosts cannot form a loop', async () => {
  await save('Server', { name: 'hop-a', host });
  await save('Server', { name: 'hop-b', host, jumpHost: 'hop-a' });
  await expect(save('Server', { name: 'hop-a', host, jumpHost: 'hop-b' })).rejects.toThrow('through itself');
  expect((await app.vault.target('hop-b')).jumpHost.jumpHost).toBeNull();
});

test('what is in use cannot be deleted, and the refusal names its users', async () => {
  const vault = 'busy';
  await save('Credential', { vault, name: 'login', username: 'a', password: 'b' });
  await save('Secret', { vault, name: 'token', value: 'abc' });
  await save('Server', { vault, name: 'gate', host, credential: 'login' });
  await save('Server', { vault, name: 'inner', host, jumpHost: 'gate' });
  const node = { id: 'a', kind: 'script', run: 'true' };
  await saveWorkflow(app, {
    id: 'uses-it',
    nodes: [{ ...node, server: 'inner', env: { T: '{{ secrets.token }}' } }],
  });

  for (const [type, name, user] of [
    ['Credential', 'login', 'server "busy/gate"'],
    ['Server', 'gate', 'server "busy/inner"'],
    ['Server', 'inner', 'workflow "uses-it"'],
    ['Secret', 'token', 'workflow "uses-it"'],
    ['Vault', vault, 'servers (2)'],
  ]) {
    await expect(remove(type, name)).rejects.toMatchObject({
      code: 'in_use',
      message: expect.stringContaining(user),
    });
  }

  await saveWorkflow(app, { id: 'uses-it', nodes: [{ id: 'a', kind: 'input' }] });
  for (const [type, name] of [
    ['Server', 'inner'],
    ['Server', 'gate'],
    ['Credential', 'login'],
    ['Secret', 'token'],
    ['Vault', vault],
  ]) {
    await remove(type, name);
  }
  expect(await app.db.prisma.vault.count({ where: { name: vault } })).toBe(0);
  await expect(remove('Vault', 'default')).rejects.toThrow('cannot be deleted');
});

test('operators can list the vault but not change it', async () => {
  const operator = await app.as('operator');
  await save('Secret', { name: 'listed', value: ' exact\r\n' });
  expect(await operator.graphql('{ secrets(search: "listed") { nodes { name } } }')).toEqual({
    secrets: { nodes: [{ name: 'listed' }] },
  });
  await expect(save('Secret', { name: 'listed', value: 'x' }, 'id', operator)).rejects.toMatchObject({
    code: 'forbidden',
  });
  expect(await app.vault.revealSecret('listed')).toBe(' exact\r\n');
});
