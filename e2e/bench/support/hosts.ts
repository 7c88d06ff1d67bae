// Real sshd processes for both sides of a benchmark, and what OpenSSH's own client needs to reach them.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { followRun, startRun } from '../../../server/test/support/runs.ts';
import { startSshd } from '../../../server/test/support/sshd.ts';

export const run = promisify(execFile);
/** One sshd listens on at most this many addresses. */
const ADDRESSES_PER_SSHD = 16;

/** Gives a loopback port for each address, through which it is a round trip away. TCP's own handshake is not delayed. */
export async function startDelaying(stack, roundTripMs, addresses) {
  const words = [
    join(import.meta.dirname, 'delaying-relay.ts'),
    String(roundTripMs / 2),
    ...addresses.map(({ host, port }) => `${host}:${port}`),
  ];
  const relay = stack.adopt(
    spawn(process.execPath, words, { stdio: ['ignore', 'pipe', 'inherit'] }),
    (child) => void child.kill(),
  );
  return JSON.parse(String(await once(relay.stdout, 'data')));
}

/** Saves `count` hosts, `<tag>-0` and so on, in Watchbill and in an ssh config with ControlMaster. */
export async function startHosts(
  stack,
  server,
  { tag, count, roundTripMs = 0, perSshd = ADDRESSES_PER_SSHD },
) {
  const hosts = [];
  for (let first = 0; first < count; first += perSshd) {
    const addresses = Array.from(
      { length: Math.min(perSshd, count - first) },
      (_, n) => `127.1.${first / perSshd}.${n + 1}`,
    );
    const sshd = stack.adopt(
      await startSshd({
        settings: {
          ListenAddress: addresses,
          MaxStartups: 200,
          LogLevel: 'INFO',
          Subsystem: 'sftp internal-sftp',
        },
      }),
      (started) => started.close(),
    );
    for (const host of addresses) hosts.push({ name: `${tag}-${hosts.length}`, host, port: sshd.port, sshd });
  }
  if (roundTripMs > 0) {
    const ports = await startDelaying(stack, roundTripMs, hosts);
    for (const [index, host] of hosts.entries())
      Object.assign(host, { host: '127.0.0.1', port: ports[index] });
  }

  const folder = mkdtempSync(join(tmpdir(), 'wb-'));
  function write(name, content) {
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content), {
      mode: 0o600,
    });
    return join(folder, name);
  }
  async function closeMasters() {
    for (const name of readdirSync(folder).filter((each) => each.startsWith('control-')))
      await run('ssh', ['-F', 'none', '-S', join(folder, name), '-O', 'exit', 'host']);
  }
  stack.defer(() => closeMasters().finally(() => rmSync(folder, { recursive: true })));

  for (const { name, host, port, sshd } of hosts) {
    await server.graphql(
      'mutation ($login: CredentialInput!, $server: ServerInput!) { saveCredential(input: $login) { id } saveServer(input: $server) { id } }',
      {
        login: { name, username: sshd.username, privateKey: sshd.privateKey },
        server: { name, host, port, credential: name, hostKey: sshd.hostKey, tags: [tag] },
      },
    );
  }
  const knownHosts = write(
    'known_hosts',
    hosts.map(({ name, sshd }) => `${name} ${sshd.hostKey}\n`).join(''),
  );
  const entries = hosts.map(
    ({ name, host, port, sshd }) =>
      `Host ${name}\nHostKeyAlias ${name}\nHostName ${host}\nPort ${port}\nUser ${sshd.username}\nIdentityFile ${write(`key-${name}`, sshd.privateKey)}\n`,
  );
  const shared = `Host *\nUserKnownHostsFile ${knownHosts}\nCiphers aes128-gcm@openssh.com\nControlMaster auto\nControlPersist 10m\nControlPath ${folder}/control-%n\n`;
  return { hosts, folder, write, sshConfig: write('config', entries.join('') + shared) };
}

/** From the HTTP request to the run's last event. */
export async function runWhole(server, workflowId, options = {}) {
  const events = await Array.fromAsync(followRun(server, await startRun(server, workflowId, options)));
  if (events.at(-1).runEvents.runStatus !== 'SUCCEEDED')
    throw new Error(`The run failed: ${JSON.stringify(events.slice(-3))}`);
}
