import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startTestApp } from '../support/test-app.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

const fixture = (name) => join(import.meta.dirname, 'fixtures', name);
const config = readFileSync(fixture('ssh_config'), 'utf8');
const RESULT = 'format warnings servers { name host port user tags jumpHost credential action note }';
let app;

beforeAll(async () => (app = await startTestApp({ worker: false })));
afterAll(() => app.close());

async function preview(text, options = {}) {
  const query = `query ($input: ServerImportInput!) { result: previewServerImport(input: $input) { ${RESULT} } }`;
  return (await app.graphql(query, { input: { text, ...options } })).result;
}
async function runImport(text, options) {
  const query = `mutation ($input: ServerImportInput!) { result: importServers(input: $input) { ${RESULT} } }`;
  return (await app.graphql(query, { input: { text, ...options } })).result;
}
const routes = ({ servers }) =>
  servers.map((s) =>
    s.action === 'SKIP' ? `${s.name} skipped` : `${s.name} ${s.user}@${s.host}:${s.port} via ${s.jumpHost}`,
  );

describe('an OpenSSH config', () => {
  test('is read as ssh itself reads it', async () => {
    const { servers } = await preview(config);
    expect(servers.map(({ name, jumpHost }) => [name, jumpHost])).toEqual([
      ['bastion', null],
      ['web-1', 'bastion'],
      ['web-2', 'bastion'],
      ['db-1', 'bastion'],
    ]);
    for (const { name, host, port, user } of servers) {
      // -G prints the settings and makes no connection.
      const settings = execFileSync('ssh', ['-G', '-T', '-F', fixture('ssh_config'), name], {
        encoding: 'utf8',
      });
      expect(settings.split('\n')).toEqual(
        expect.arrayContaining([`hostname ${host}`, `port ${port}`, `user ${user}`]),
      );
    }
  });

  test.for([
    ['a byte-order mark and CRLF', `\uFEFF${config.replaceAll('\n', '\r\n')}`],
    ['tabs and trailing spaces', config.replaceAll(' ', '\t').replaceAll('\n', ' \n')],
    ['other letter case', config.replace(/^\s*[A-Z]\w+/gm, (keyword) => keyword.toUpperCase())],
    ['equals signs and comments', config.replace(/^( *\w+) (.*)/gm, '$1=$2 # note')],
    ['quotes', config.replace(/^( *(?:HostName|User|Port)) (.*)/gm, '$1 "$2"')],
  ])('reads the same with %s', async ([, text]) => {
    expect(await preview(text)).toEqual(await preview(config));
  });

  test('turns every hop into a server', async () => {
    const text =
      'Host a\nProxyJump ops@gate.example:2222,inner\nHost b\nProxyJump ops@gate.example:2222\nHost inner\nUser i';
    expect(routes(await preview(text)).sort()).toEqual([
      'a null@a:22 via inner-2',
      'b null@b:22 via gate.example',
      'gate.example ops@gate.example:2222 via null',
      'inner i@inner:22 via null',
      'inner-2 i@inner:22 via gate.example',
    ]);
  });

  test('reaches a jump host directly when a rule for all hosts names it', async () => {
    expect(routes(await preview('Host a gate\nUser u\nHost *\nProxyJump gate'))).toEqual([
      'gate u@gate:22 via null',
      'a u@a:22 via gate',
    ]);
  });

  test('skips what it cannot reach as ssh would, and says what it left out', async () => {
    const canary = join(tmpdir(), `watchbill-match-exec-${process.pid}`);
    const result = await preview(`Include conf.d/*
      Match exec "touch ${canary}"\nPort 1
      Match host fine\nPort 2
      Host fine\nHost proxied\nProxyCommand nc -X 5 %h %p
      Host behind\nProxyJump proxied\nHost x\nProxyJump y\nHost y\nProxyJump x\nHost port\nPort 22x`);
    expect(routes(result).sort()).toEqual([
      'behind skipped',
      'fine null@fine:2 via null',
      'port skipped',
      'proxied skipped',
      'x skipped',
      'y skipped',
    ]);
    expect(result.warnings).toEqual([
      expect.stringContaining('Include'),
      expect.stringContaining('Match exec'),
    ]);
    expect(existsSync(canary)).toBe(false);
  });
});

describe('an Ansible inventory', () => {
  test.for(['inventory.json', 'inventory-export.json'])(
    '%s gives addresses, tags and jump hosts',
    async (name) => {
      const result = await preview(`\uFEFF${readFileSync(fixture(name), 'utf8')}`);
      expect(routes(result).sort()).toEqual([
        'db-1 postgres@10.0.2.1:5022 via gate.example.com',
        'gate.example.com jump@gate.example.com:2222 via null',
        'laptop skipped',
        'odd skipped',
        'web-1 deploy@10.0.1.1:2022 via null',
        'web-2 deploy@10.0.1.2:2200 via null',
      ]);
      expect(result.servers.find((server) => server.name === 'web-1').tags).toEqual(['prod', 'web']);
      expect(JSON.stringify(result)).not.toContain('not-imported');
    },
  );
});

test.for([
  ['[web]\nweb-1 ansible_host=10.0.0.1', 'Line 1'],
  ['Host a\n  Port\n  User b', 'Line 2'],
  ['Host *\n  User a', 'names no server'],
  ['{"all": {"hosts": {"a": null}}}', 'all.hosts'],
  ['{"a": {"hosts": ["h"], "children": ["b"]}, "b": {"children": ["a"]}}', 'contains itself'],
  ['{"ansible_password": hunter2}', /^The inventory is not valid JSON(?!.*hunter)/],
  [Array.from({ length: 10_001 }, (_, index) => `Host h${index}`).join('\n'), 'at most 10,000'],
])('other text is refused with its cause (%$)', async ([text, cause]) => {
  await expect(preview(text)).rejects.toThrow(cause);
});

test('an import does what its preview said, and a second one changes nothing', async () => {
  const vault = 'imported';
  for (const username of ['deploy', 'ops'])
    await app.vault.saveCredential(SYSTEM_ACTOR, { vault, name: username, username, password: 'p' });
  await app.vault.saveServer(SYSTEM_ACTOR, { vault, name: 'web-2', host: 'moved.example' });
  const options = { vault, credential: 'ops' };

  const planned = await preview(config, options);
  expect(await app.db.prisma.server.count({ where: { vault } })).toBe(1);
  expect(await runImport(config, options)).toEqual(planned);
  expect(planned.servers.map(({ action, credential }) => [action, credential])).toEqual([
    ['ADD', 'imported/ops'],
    ['ADD', 'imported/deploy'],
    ['KEEP', 'imported/deploy'],
    ['ADD', 'imported/ops'],
  ]);
  expect(await app.vault.target('web-1')).toMatchObject({
    hostKey: null,
    login: { username: 'deploy' },
    jumpHost: { port: 2222 },
  });
  expect((await app.vault.target('web-2')).host).toBe('moved.example');
  await expect(app.vault.delete(SYSTEM_ACTOR, 'server', 'bastion')).rejects.toMatchObject({ code: 'in_use' });
  expect((await runImport(config, options)).servers.map(({ action }) => action)).toEqual(
    Array(4).fill('KEEP'),
  );
});

test('an import at the limit goes in whole', async () => {
  const hosts = Array.from(
    { length: 9999 },
    (_, index) => `Host big-${index}\nHostName 10.1.${index >> 8}.${index & 255}`,
  );
  await runImport(`${hosts.join('\n')}\nHost big-*\nProxyJump door`, { vault: 'big' });
  expect(await app.db.prisma.server.count({ where: { vault: 'big', jumpHost: { name: 'door' } } })).toBe(
    9999,
  );
});
