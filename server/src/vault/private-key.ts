import { createPrivateKey } from 'node:crypto';
import ssh2 from 'ssh2';
import sshpk from 'sshpk';
import { AppError } from '../platform/errors.ts';

export interface UsableKey {
  /** Unencrypted, in a format that ssh2 reads. Opening a passphrase is slow by design, so it is done only once. */
  privateKey: string;
  /** The line for `authorized_keys`. */
  publicKey: string;
}

const PEM_BLOCK = /-----BEGIN ([A-Z ]*PRIVATE KEY)-----(.*?)-----END \1-----/s;
const PEM_HEADER = /(?:Proc-Type|DEK-Info): *\S+/g;
const PUBLIC_KEY = /^\s*(ssh|ecdsa|sk)-\S+ AAAA|BEGIN [A-Z0-9 ]*(PUBLIC KEY|CERTIFICATE)/;
const CERTIFICATE = /-cert-v\d+@openssh\.com|BEGIN [A-Z0-9 ]*CERTIFICATE/;

/** Reads an OpenSSH, PKCS#1, SEC 1 or PKCS#8 key, or refuses it with advice. No message quotes the key. */
export function readPrivateKey(text: string, passphrase: string | undefined): UsableKey {
  const [, label, content] = PEM_BLOCK.exec(text) ?? [];
  if (!label || !content) throw refusal(adviceFor(text));
  if (CERTIFICATE.test(text)) {
    throw refusal(
      "This key comes with a certificate, which Watchbill cannot sign in with. Paste the private key alone, and add its public key to the server's authorized_keys.",
    );
  }
  if (PEM_BLOCK.test(text.replace(PEM_BLOCK, '')))
    throw refusal('That is several private keys. Paste one of them.');
  const pem = tidyPem(label, content);

  let privateKey: string;
  try {
    privateKey = label.startsWith('OPENSSH') ? openOpenSsh(pem, passphrase) : openPkcs(pem, passphrase);
  } catch (error) {
    if (!passphrase && (error instanceof sshpk.KeyEncryptedError || pem.includes('ENCRYPTED'))) {
      throw refusal('This key is encrypted. Give its passphrase.');
    }
    throw refusal(passphrase ? `The passphrase is wrong. If it is not: ${DAMAGED}` : DAMAGED);
  }
  const parsed = ssh2.utils.parseKey(privateKey);
  if (parsed instanceof Error || parsed.type === 'ssh-dss') throw refusal(DAMAGED);
  return { privateKey, publicKey: `${parsed.type} ${parsed.getPublicSSH().toString('base64')}` };
}

const DAMAGED = 'The key is damaged, or is not an Ed25519, ECDSA or RSA key. Copy the whole file again.';

function refusal(advice: string): AppError {
  return new AppError('invalid_input', advice);
}

function adviceFor(text: string): string {
  if (PUBLIC_KEY.test(text)) {
    return 'This is a public key. Paste the private one: the file without ".pub", which starts with "-----BEGIN".';
  }
  if (text.includes('PuTTY-User-Key-File')) {
    return 'This is a PuTTY key. Convert it with: puttygen key.ppk -O private-openssh -o key';
  }
  return 'Paste the whole private key, from its "-----BEGIN" line to its "-----END" line.';
}

/** Undoes what copying does to a key: indents, CRLF, and line breaks that became spaces or `\n`. */
function tidyPem(label: string, content: string): string {
  const unescaped = content.replace(/\\[rn]/g, '\n');
  const headers = unescaped.match(PEM_HEADER);
  const body = unescaped.replace(PEM_HEADER, '').replace(/\s/g, '');
  const lines = [...(headers ? [...headers, ''] : []), ...(body.match(/.{1,64}/g) ?? [])];
  return `-----BEGIN ${label}-----\n${lines.join('\n')}\n-----END ${label}-----\n`;
}

function openOpenSsh(pem: string, passphrase: string | undefined): string {
  return sshpk.parsePrivateKey(pem, 'pem', { passphrase }).toString('openssh');
}

function openPkcs(pem: string, passphrase: string | undefined): string {
  const key = createPrivateKey({ key: pem, passphrase: passphrase ?? '' });
  return openOpenSsh(key.export({ type: 'pkcs8', format: 'pem' }).toString(), undefined);
}
