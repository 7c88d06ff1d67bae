import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseHostKey } from '../../src/vault/host-key.ts';
import { readPrivateKey } from '../../src/vault/private-key.ts';

const folder = mkdtempSync(join(tmpdir(), 'watchbill-key-'));
const keygen = (...args) => execFileSync('ssh-keygen', ['-q', ...args], { cwd: folder, encoding: 'utf8' });
for (const name of ['ca', 'key']) keygen('-t', 'ed25519', '-N', '', '-f', name);
keygen('-s', 'ca', '-I', 'test', 'key.pub');
const fingerprint = keygen('-lf', 'key.pub').split(' ')[1];
const [otherKey, privateKey, publicKey, certificate] = ['ca', 'key', 'key.pub', 'key-cert.pub'].map((name) =>
  readFileSync(join(folder, name), 'utf8'),
);
rmSync(folder, { recursive: true });

test.for([`db-1,[10.0.0.1]:22 ${publicKey}`, `# db-1:22 SSH-2.0-OpenSSH_9.2\r\ndb-1 ${publicKey}`])(
  'a line of known_hosts or ssh-keyscan is pinned (%#)',
  (line) => expect(parseHostKey(line)).toEqual({ fingerprint, type: 'ssh-ed25519' }),
);

test.for([
  ['must never be trusted', `@revoked * ${publicKey}`],
  ['must never be trusted', `\uFEFF  @Revoked\tdb-1 ${publicKey}`],
  ['certificate authority', `@cert-authority *.example.test ${publicKey}`],
  ['certificate authority', `cert-authority,principals="a" ${publicKey}`],
  ['That is a certificate', certificate],
  ['starts with a marker', `@revoke db-1 ${publicKey}`],
  ['Give a SHA256', `# db-1 ${publicKey}`],
])('what is no host key is refused: %s', ([advice, line]) => {
  expect(() => parseHostKey(line)).toThrow(advice);
});

test('a private key is refused with a certificate or a second key, and read beside its public key', () => {
  for (const text of [privateKey + certificate, certificate + privateKey]) {
    expect(() => readPrivateKey(text, undefined)).toThrow('comes with a certificate');
  }
  expect(() => readPrivateKey(privateKey + otherKey, undefined)).toThrow('several private keys');
  expect(publicKey).toContain(readPrivateKey(privateKey + publicKey, undefined).publicKey);
});
