import { createHash } from 'node:crypto';
import sshpk from 'sshpk';
import { AppError } from '../platform/errors.ts';

export interface HostKey {
  /** As `ssh-keygen -l` prints it: `SHA256:…`. */
  fingerprint: string;
  /** Such as `ssh-ed25519`. Null when only the fingerprint is known. */
  type: string | null;
}

const FINGERPRINT = /(?:^|\s)SHA256:([A-Za-z0-9+/]{43})=?(?=\.?(?:\s|$))/gi;
const KEY_LINE = /(?:^|\s)((?:ssh|ecdsa)-[\w-]+)\s+(AAAA\S+)/g;
const NOT_A_HOST_KEY: [RegExp, string][] = [
  [/(^|\s)@revoked\b/i, 'That key is marked @revoked, so it must never be trusted.'],
  [
    /(^|[\s,])@?cert-authority[\s,]/i,
    'That is the key of a certificate authority, and host certificates are not supported.',
  ],
  [/-cert-v\d+@openssh\.com/, 'That is a certificate, and host certificates are not supported.'],
  [/^[^\S\n]*@/m, "That line starts with a marker, so it is not simply a host's key."],
];

/** From a key in the SSH wire format, which starts with its length-prefixed type. */
export function hostKeyOf(wire: Buffer): HostKey & { type: string } {
  return {
    fingerprint: `SHA256:${createHash('sha256').update(wire).digest('base64').replace(/=$/, '')}`,
    type: wire.toString('latin1', 4, 4 + wire.readUInt32BE(0)),
  };
}

/** Reads a fingerprint, or a line from a `.pub` file, `known_hosts`, `ssh-keyscan` or `ssh-keygen -l`. */
export function parseHostKey(given: string): HostKey {
  // ssh-keyscan prints comments, and a key that was commented out is no longer trusted.
  const text = given.replace(/^[^\S\n]*#.*/gm, '');
  const refusal = NOT_A_HOST_KEY.find(([pattern]) => pattern.test(text))?.[1];
  if (refusal) {
    throw new AppError(
      'invalid_input',
      `hostKey: ${refusal} Give the server's own key, or leave it out and test the server.`,
    );
  }
  const [key, another] = [
    ...Array.from(text.matchAll(FINGERPRINT), ([, hash]) => ({ fingerprint: `SHA256:${hash}`, type: null })),
    ...Array.from(text.matchAll(KEY_LINE), ([, type, body]) => readKeyLine(`${type} ${body}`)),
  ];
  if (another) throw new AppError('invalid_input', 'hostKey: That is several keys. Give one of them.');
  if (key) return key;
  throw new AppError(
    'invalid_input',
    'hostKey: Give a SHA256:… fingerprint or a public key line, or leave it out and test the server.',
  );
}

function readKeyLine(line: string): HostKey {
  try {
    return hostKeyOf(sshpk.parseKey(line, 'ssh').toBuffer('rfc4253'));
  } catch {
    throw new AppError('invalid_input', 'hostKey: That public key is damaged or cut short. Copy it again.');
  }
}
