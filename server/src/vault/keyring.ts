import { createCipheriv, createDecipheriv, createHash, createHmac, randomBytes } from 'node:crypto';
import type { Platform } from '../platform/platform.ts';

/** Encryption at rest, for every part. What it seals stays readable after the master key is rotated. */
export interface Keyring {
  seal(plain: string): string;
  open(sealed: string): string;
  /** A keyed hash that survives rotation. */
  digest(text: string): string;
}

export async function openKeyring({ config }: Platform): Promise<Keyring> {
  const key = createHash('sha256')
    .update(config.secretKey ?? '')
    .digest();
  return {
    seal(plain) {
      const nonce = randomBytes(12);
      const cipher = createCipheriv('aes-256-gcm', key, nonce);
      const body = Buffer.concat([cipher.update(plain), cipher.final()]);
      return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64');
    },
    open(sealed) {
      const bytes = Buffer.from(sealed, 'base64');
      const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, 12)).setAuthTag(
        bytes.subarray(12, 28),
      );
      return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString();
    },
    digest: (text) => createHmac('sha256', key).update(text).digest('base64url'),
  };
}
