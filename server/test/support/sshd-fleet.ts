import sshpk from 'sshpk';
import { startSshd } from './sshd.ts';

/** One sshd listens on at most this many addresses. */
const ADDRESSES_PER_SSHD = 16;

/** Saves `count` servers with the tag `fleet`, each at a loopback address of its own. Every credential works on all. */
export async function addFleet(api, count, credentials) {
  const sshds = [];
  const keys = credentials.map(() => sshpk.generatePrivateKey('ed25519'));
  for (let first = 0; first < count; first += ADDRESSES_PER_SSHD) {
    const length = Math.min(ADDRESSES_PER_SSHD, count - first);
    const hosts = Array.from({ length }, (_, index) => `127.1.${sshds.length}.${index + 1}`);
    const sshd = await startSshd({ settings: { ListenAddress: hosts, MaxStartups: 100, LogLevel: 'INFO' } });
    sshds.push(sshd);
    for (const [index, name] of credentials.entries()) {
      sshd.authorize(keys[index].toPublic().toString('ssh'));
      const input = { name, username: sshd.username, privateKey: keys[index].toString('openssh') };
      if (first === 0)
        await api.graphql('mutation ($input: CredentialInput!) { saveCredential(input: $input) { id } }', {
          input,
        });
    }
    for (const [index, host] of hosts.entries()) {
      const input = {
        name: `host-${first + index}`,
        host,
        port: sshd.port,
        hostKey: sshd.hostKey,
        tags: ['fleet'],
      };
      await api.graphql('mutation ($input: ServerInput!) { saveServer(input: $input) { id } }', { input });
    }
  }
  return { sshds, [Symbol.asyncDispose]: () => Promise.all(sshds.map((sshd) => sshd.close())) };
}
