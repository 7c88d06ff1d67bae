import { execFileSync } from 'node:child_process';
import { createPrivateKey, createPublicKey, generateKeyPairSync, verify } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import ssh2 from 'ssh2';
import { expect, onTestFinished, test } from 'vitest';
import { readPrivateKey } from '../../src/vault/private-key.ts';

function keygen(...args) {
  const folder = mkdtempSync(join(tmpdir(), 'watchbill-key-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  execFileSync('ssh-keygen', ['-q', '-a', '1', '-f', join(folder, 'key'), ...args]);
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  return { key: read('key'), publicKey: read('key.pub').split(' ').slice(0, 2).join(' ') };
}

const PASSPHRASE = 'open sesame';

test.for([
  ['ed25519', 'RFC4716'],
  ['ecdsa', 'RFC4716'],
  ['ecdsa', 'PEM'],
  ['ecdsa', 'PKCS8'],
  ['rsa', 'RFC4716'],
  ['rsa', 'PEM'],
  ['rsa', 'PKCS8'],
])('%s in %s is read plain, encrypted, and as people paste it', ([type, format]) => {
  for (const passphrase of ['', PASSPHRASE]) {
    const { key, publicKey } = keygen(
      '-t',
      type,
      '-m',
      format,
      '-N',
      passphrase,
      ...(type === 'rsa' ? ['-b', '2048'] : []),
    );
    const pasted = [
      key,
      `\uFEFF${key.replaceAll('\n', '\r\n')}`,
      key.replaceAll('\n', '\n    ').trim(),
      key.replaceAll('\n', ' '),
      JSON.stringify(key),
    ];
    for (const text of pasted)
      expect(readPrivateKey(text, passphrase || undefined).publicKey).toBe(publicKey);
    if (passphrase) {
      expect(() => readPrivateKey(key, undefined)).toThrow('Give its passphrase');
      expect(() => readPrivateKey(key, 'wrong')).toThrow('passphrase is wrong');
    }
  }
});

test('PKCS#8 Ed25519 keys sign correctly, whatever bytes they start with', () => {
  const prefix = Buffer.from('302e020100300506032b657004220420', 'hex');
  for (let seed = 0; seed < 400; seed++) {
    const bytes = Buffer.alloc(32, seed % 256);
    bytes.writeUInt16BE(seed < 300 ? seed : seed * 100);
    const original = createPrivateKey({ key: Buffer.concat([prefix, bytes]), format: 'der', type: 'pkcs8' });
    const publicKey = createPublicKey(original);
    const read = readPrivateKey(original.export({ type: 'pkcs8', format: 'pem' }), undefined);
    const parsed = ssh2.utils.parseKey(read.privateKey);
    expect(parsed.getPublicSSH().subarray(-32).toString('base64url')).toBe(
      publicKey.export({ format: 'jwk' }).x,
    );
    expect(verify(null, bytes, publicKey, parsed.sign(bytes))).toBe(true);
  }
});

test('what is not a usable private key is refused with advice', () => {
  const { key, publicKey } = keygen('-t', 'ed25519', '-N', '');
  const pem = (type) =>
    generateKeyPairSync(type, {
      privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
      publicKeyEncoding: { type: 'spki', format: 'pem' },
    });
  expect(() => readPrivateKey(publicKey, undefined)).toThrow('This is a public key');
  expect(() => readPrivateKey(pem('ed25519').publicKey, undefined)).toThrow('This is a public key');
  expect(() => readPrivateKey('PuTTY-User-Key-File-3: ssh-ed25519', undefined)).toThrow('puttygen');
  expect(() => readPrivateKey(key.slice(0, 200), undefined)).toThrow('Paste the whole private key');
  expect(() => readPrivateKey(key.replace(/\n.{70}\n/, '\n'), undefined)).toThrow('damaged');
  expect(() => readPrivateKey(pem('x25519').privateKey, undefined)).toThrow(
    'not an Ed25519, ECDSA or RSA key',
  );
});
