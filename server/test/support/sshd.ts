import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import sshpk from 'sshpk';
import { testTool } from '../../../scripts/test-tools.ts';
import { privateAccount } from './sshd-account.ts';

const running = new Set();
process.on('exit', () => running.forEach((child) => child.kill()));

/**
 * A real OpenSSH server on loopback, with one account that has this process's uid and an empty home folder.
 *
 * - `settings`: sshd_config keywords, such as `{ MaxSessions: 2 }`. A list repeats its keyword.
 * - `shell`: the login shell. `path`: folders to put first on PATH. `password`: also allow this password.
 * - `sudo`: 'password' or 'nopassword' makes the account an ordinary one that may use sudo.
 * - `program`: 'sshd', 'current-sshd' or 'dropbear'. Dropbear takes no `settings` or `path`.
 * - `lacks`: what its system is without, of 'setsid' and '/dev/fd'. `sh`: a program to be its `sh`.
 * - `hostKeyTypes`: 'ed25519' or 'ecdsa'. The first is `hostKey`.
 */
export async function startSshd({
  settings = {},
  shell,
  path = [],
  password,
  sudo,
  hostKeyTypes = ['ed25519'],
  program = 'sshd',
  lacks = [],
  sh,
} = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'watchbill-sshd-'));
  const home = join(folder, 'home');
  chmodSync(folder, 0o755);
  mkdirSync(home);
  const account = privateAccount(folder, { home, shell, password, sudo, lacks, sh });

  const userKey = sshpk.generatePrivateKey('ed25519');
  const hostKeys = hostKeyTypes.map((type) => sshpk.generatePrivateKey(type));
  const authorizedKeys = join(program === 'dropbear' ? join(home, '.ssh') : folder, 'authorized_keys');
  mkdirSync(dirname(authorizedKeys), { recursive: true });
  writeFileSync(authorizedKeys, `${userKey.toPublic().toString('ssh')}\n`, { mode: 0o644 });
  const hostKeyLines = hostKeys.map((key, index) => {
    writeFileSync(join(folder, `host-key-${index}`), key.toString('openssh'), { mode: 0o600 });
    return `HostKey ${join(folder, `host-key-${index}`)}`;
  });
  const searchPath = [
    ...path,
    ...account.path,
    '/usr/local/bin',
    '/usr/bin',
    '/bin',
    dirname(process.execPath),
  ];
  const keywords = {
    ListenAddress: '127.0.0.1',
    PidFile: 'none',
    UsePAM: 'no',
    StrictModes: 'no',
    PermitRootLogin: 'yes',
    PasswordAuthentication: password ? 'yes' : 'no',
    KbdInteractiveAuthentication: 'no',
    AuthorizedKeysFile: authorizedKeys,
    SetEnv: `"HOME=${home}" "PATH=${searchPath.join(':')}"`,
    LogLevel: 'VERBOSE',
    ...settings,
  };
  const config = join(folder, 'sshd_config');
  writeFileSync(
    config,
    [
      ...hostKeyLines,
      ...Object.entries(keywords).flatMap(([keyword, values]) =>
        [values].flat().map((value) => `${keyword} ${value}`),
      ),
      '',
    ].join('\n'),
  );

  const options =
    program === 'dropbear'
      ? ['-F', '-E', '-P', join(folder, 'pid'), '-r', dropbearKey(folder, hostKeys[0])]
      : ['-D', '-e', '-f', config];
  const { child, port, log } = await listen((port) => [
    ...account.launcher,
    testTool(program),
    ...options,
    '-p',
    program === 'dropbear' ? `127.0.0.1:${port}` : String(port),
  ]);
  running.add(child);

  const sshd = {
    host: '127.0.0.1',
    port,
    pid: child.pid,
    username: account.username,
    password,
    privateKey: userKey.toString('openssh'),
    hostKey: hostKeys[0].toPublic().toString('ssh'),
    fingerprint: hostKeys[0].fingerprint('sha256').toString(),
    fingerprints: hostKeys.map((key) => key.fingerprint('sha256').toString()),
    /** Scripts start here, and tests can read and write it. */
    home,
    /** What sshd has logged so far. */
    log,
    authorize: (publicKey) => writeFileSync(authorizedKeys, `${publicKey}\n`, { flag: 'a' }),
    /**
     * Saves this sshd as a pinned server in anything with a `graphql` function. Call it again for more servers.
     * `server` takes the fields of ServerInput, and `credential` those of CredentialInput.
     */
    async register(api, server = {}, credential = {}) {
      const login = { vault: server.vault, name: `login-${port}`, username: sshd.username, ...credential };
      if (!login.password) login.privateKey ??= sshd.privateKey;
      const address = { name: 'test', host: sshd.host, port, hostKey: sshd.hostKey, credential: login.name };
      await api.graphql(
        `mutation ($login: CredentialInput!, $server: ServerInput!) {
          saveCredential(input: $login) { id }
          saveServer(input: $server) { id }
        }`,
        { login, server: { ...address, ...server } },
      );
      return { server: server.name ?? address.name, credential: login.name };
    },
    async close() {
      running.delete(child);
      if (child.kill()) await once(child, 'exit');
      child.stderr.destroy();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  return sshd;
}

/** Starts an sshd and saves it as a pinned server with a credential: `await addSshServer(app, { name: 'db-1' })`. */
export async function addSshServer(api, { name = 'test', tags = [], vault, ...options } = {}) {
  const sshd = await startSshd(options);
  return { ...sshd, ...(await sshd.register(api, { name, tags, vault })) };
}

/** Dropbear's own format for an Ed25519 key: its type, then its private and public halves as one string. */
function dropbearKey(folder, { part }) {
  const field = (data) => Buffer.concat([Buffer.from([0, 0, 0, data.length]), data]);
  const halves = Buffer.concat([part.k.data, part.A.data]);
  const path = join(folder, 'dropbear-key');
  writeFileSync(path, Buffer.concat([field(Buffer.from('ssh-ed25519')), field(halves)]), { mode: 0o600 });
  return path;
}

/** sshd cannot pick a port itself, and another process may take a free one first, so this tries again. */
async function listen(commandFor, triesLeft = 5) {
  const port = await freePort();
  const [program, ...args] = commandFor(port);
  // In a session of its own, so that no signal to a script's session or group could reach the tests.
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'], detached: true });
  let log = '';
  const listening = await new Promise((resolve, reject) => {
    child.on('error', reject).on('close', () => resolve(false));
    child.stderr.setEncoding('utf8').on('data', (text) => {
      log += text;
      if (/Server listening on|Not backgrounding/.test(text)) resolve(true);
    });
  });
  if (listening) return { child, port, log: () => log };
  if (log.includes('Address already in use') && triesLeft > 0) return listen(commandFor, triesLeft - 1);
  throw new Error(`The SSH server did not start:\n${log}`);
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
