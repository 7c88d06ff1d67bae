import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lacksCurrentOpenSsh, testTool } from '../../../scripts/test-tools.ts';
import { readSshConfig } from '../../src/vault/import/ssh-config.ts';
import { startTestApp } from '../support/test-app.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

const SSH = testTool('current-ssh');
const folder = mkdtempSync(join(tmpdir(), 'watchbill-config-'));
let app;

beforeAll(async () => (app = await startTestApp({ worker: false })));
afterAll(async () => {
  await app.close();
  rmSync(folder, { recursive: true });
});

/** What ssh makes of a config and of arguments as a shell splits them. With -G it makes no connection. */
function oracle(config, args) {
  writeFileSync(join(folder, 'config'), config);
  const printed = execFileSync('sh', ['-c', `${SSH} -G -T -F ${folder}/config ${args}`], {
    encoding: 'utf8',
  });
  const { hostname, port, user, tag } = Object.fromEntries(
    printed.split('\n').map((line) => line.split(' ')),
  );
  return { host: hostname, port: Number(port), user, tags: tag ? [tag] : [] };
}

async function preview(text) {
  const { servers, warnings } = await app.vault.previewImport({ text });
  return { servers, warnings, named: Object.fromEntries(servers.map((server) => [server.name, server])) };
}
const inventory = (hostvars, groups = {}) => JSON.stringify({ _meta: { hostvars }, ...groups });

test.skipIf(lacksCurrentOpenSsh())('random configs give what `ssh -G` gives', async () => {
  const pattern = fc.constantFrom(
    '*',
    'db?',
    'DB1',
    'db1',
    'web',
    'web?',
    '!web',
    '!db*',
    '*.Test',
    'w*,d*',
    'blue',
  );
  const criterion = fc.tuple(
    fc.constantFrom('host ', '!host ', 'Host=', 'originalhost ', 'tagged '),
    pattern,
  );
  const head = fc.oneof(
    fc.array(pattern, { minLength: 1, maxLength: 3 }).map((patterns) => `Host ${patterns.join(' ')}`),
    fc
      .array(criterion, { minLength: 1, maxLength: 2 })
      .map((all) => `Match ${all.map((one) => one.join('')).join(' ')}`),
  );
  const setting = fc.constantFrom(
    'HostName %h.TEST',
    'hostname=Db2',
    'Port 2',
    'Port = "3" # x',
    'User a',
    String.raw`User CORP\b`,
    'User %h-c',
    'Tag blue',
  );
  const block = fc.tuple(head, fc.array(setting, { maxLength: 3 })).map((lines) => lines.flat().join('\n'));
  await fc.assert(
    fc.property(
      fc.array(block, { minLength: 2, maxLength: 6 }),
      fc.constantFrom('db1', 'DB1', 'web'),
      (blocks, alias) => {
        const config = `${blocks.join('\n')}\nHost *\nUser last\n`;
        const { host, port = 22, user, tags } = readSshConfig(config).describe(alias);
        expect({ host, port: Number(port), user, tags }).toEqual(oracle(config, alias));
      },
    ),
    { seed: 16, numRuns: 150 },
  );
});

describe('a ProxyCommand', () => {
  const GATE = 'Host gate\nHostName gate.test\nUser keeper\nPort 2022\n';

  test.for([
    `-o 'ForwardAgent yes' -W %h:%p gate`,
    `-W "[%h]:%p" -o "User=x" -oPort=7 gate`,
    `-qW%h:%p -i '/dev/null' -l x y@gate`,
    `y@gate -p 7 -p 8 -W %h:%p -l x`,
    `-o HostName=Other.test -W %h:%p gate`,
    `-W %h:%p ssh://y@gate:7`,
    `-W %h:%p %r@gate`,
    `gate nc %h %p`,
    `-p 7 gate -l x /usr/bin/nc -w 5 %h %p 2>/dev/null`,
    `-- gate "exec nc -q0 %h %p"`,
  ])('`ssh %s` jumps through the host that ssh would', async (args) => {
    const config = `${GATE}Host db\nHostName 10.0.0.5\nUser me\nProxyCommand ssh ${args}\n`;
    const { named } = await preview(config);
    const expanded = args.replace('%h', '10.0.0.5').replace('%p', '22').replace('%r', 'me');
    expect(named.db).toMatchObject({ action: 'ADD', host: '10.0.0.5', port: 22 });
    expect(named[named.db.jumpHost]).toMatchObject(oracle(config, expanded));
  });

  test.for(['ssh -W 10.0.0.9:2222 gate', 'ssh gate nc 10.0.0.9 2222'])(
    '`%s` gives the address, and says so',
    async (command) => {
      const { named } = await preview(`${GATE}Host db\nProxyCommand ${command}`);
      expect(named.db).toMatchObject({
        host: '10.0.0.9',
        port: 2222,
        jumpHost: 'gate',
        note: expect.stringContaining('not to db port 22'),
      });
    },
  );

  test('may have a jump host of its own', async () => {
    const { named } = await preview(`${GATE}Host db\nProxyCommand ssh -J outer -W %h:%p gate`);
    expect(named[named.db.jumpHost]).toMatchObject({ host: 'gate.test', jumpHost: 'outer' });
  });

  test.for([
    'ssh gate nc -X 5 -x proxy:1080 %h %p',
    'ssh gate nc %h %p | tee log',
    'ssh gate socat - TCP:%h:%p',
    'ssh -F other -W %h:%p gate',
    'ssh -W /run/db.sock gate',
    `ssh -o 'ProxyCommand corkscrew p 80 %%h %%p' -W %h:%p gate`,
  ])('`%s` is skipped', async (command) => {
    expect((await preview(`Host db\nProxyCommand ${command}`)).named.db.action).toBe('SKIP');
  });
});

test('%r in a ProxyJump is the user of the server behind it', async () => {
  const { named } = await preview('Host db\nUser me\nProxyJump %r@gate\nHost anon\nProxyJump %r@door');
  expect([named.gate.user, named.door.user, named.anon.jumpHost]).toEqual(['me', null, 'door']);
});

describe('aliases', () => {
  test.for([
    ['Host db1 db1.example.test\nHostName 10.0.0.5\nTag db', ['db1']],
    ['Host db1 db1.example.test\nTag db', ['db1']],
    ['Host db1.example.test db1', ['db1.example.test']],
    ['Host db1 db2\nTag db', ['db1', 'db2']],
    ['Host db1 db1.eu.test db1.us.test', ['db1', 'db1.eu.test', 'db1.us.test']],
    ['Host a b\nHostName 10.0.0.5\nHost b\nPort 2', ['a', 'b']],
  ])('in %j become the servers %j', async ([config, names]) => {
    const { servers, warnings } = await preview(config);
    expect([servers.map(({ name }) => name), warnings]).toEqual([names, []]);
  });

  test('all lead to the one server when they name a jump host', async () => {
    const { servers, named } = await preview('Host gate gate.test\nHost db\nProxyJump gate.test');
    expect([servers.length, named.db.jumpHost, named.gate.aliases]).toEqual([2, 'gate', ['gate.test']]);
  });

  test('any other two at one address get a warning, also across vaults', async () => {
    await app.vault.saveServer(SYSTEM_ACTOR, { vault: 'old', name: 'known', host: 'Mail.test' });
    const { warnings } = await preview(`Host a\nHostName 10.0.0.5\nHost b\nHostName 10.0.0.5
      Host elsewhere\nHostName 10.0.0.5\nProxyJump gate\nHost mail\nHostName mail.test`);
    expect(warnings).toEqual([
      expect.stringMatching(/10\.0\.0\.5 port 22.*: a, b$/),
      expect.stringMatching(/: mail, old\/known$/),
    ]);
  });
});

test('a warning names the criterion that is unsupported', async () => {
  const { warnings } = await preview(
    'Host a\nMatch host a localnetwork 10.0.0.0/8\nPort 2\nMatch originalhost a final\nPort 3',
  );
  expect(warnings).toEqual([
    expect.stringContaining('"Match localnetwork"'),
    expect.stringContaining('"Match final"'),
  ]);
});

describe('in an Ansible inventory', () => {
  test.for([
    `-o ProxyCommand="ssh -o 'ForwardAgent yes' -W %h:%p -p 7 x@gate"`,
    `-C -o 'ProxyCommand ssh -l x -p 7 gate nc %h %p'`,
    '-o StrictHostKeyChecking=no -oproxyjump=x@gate:7',
    '-CJ x@gate:7',
  ])('`%s` is a jump host', async (args) => {
    const { named } = await preview(inventory({ db: { ansible_ssh_extra_args: args } }));
    expect([named.db.jumpHost, named.gate]).toMatchObject(['gate', { user: 'x', port: 7 }]);
  });

  test('arguments give the port and user, unless a variable does', async () => {
    const ansible_ssh_common_args = '-p 2222 -o User=ops -o HostName=%h.test';
    const { named } = await preview(
      inventory({ a: { ansible_ssh_common_args }, b: { ansible_ssh_common_args, ansible_port: 23 } }),
    );
    expect(named.a).toMatchObject(oracle('', `${ansible_ssh_common_args} a`));
    expect(named.b).toMatchObject(oracle('', `-o Port=23 ${ansible_ssh_common_args} b`));
  });

  test('an odd group name costs no host, and joins no two groups', async () => {
    const groups = { 'tag_Name:web': ['a'], 'db:1': ['a'], db_1: ['b'], 東京: ['a'] };
    const { named, warnings } = await preview(inventory({}, groups));
    expect([named.a.action, named.a.tags, named.b.tags]).toEqual(['ADD', ['tag_Name_web'], ['db_1']]);
    expect(warnings).toHaveLength(3);
  });

  test.for([
    '[web]\nweb-1',
    'web1 ansible_host=10.0.0.1',
    'host ansible_host=10.0.0.1',
    'web1 role=db',
    'web1.example.test',
    '---\nall:\n  hosts:\n    a:',
    '{"all": {"hosts": {"a": null}}}',
    '{all: {hosts: {a: }}}',
  ])('the raw file %j gets the hint', async (text) => {
    await expect(preview(text)).rejects.toThrow('ansible-inventory -i FILE --list');
  });
});
