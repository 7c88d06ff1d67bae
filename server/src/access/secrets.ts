import { hash, randomBytes } from 'node:crypto';

/** The prefix lets people and secret scanners tell what they have found. */
export function newSecret(prefix: string): string {
  return `${prefix}_${randomBytes(32).toString('base64url')}`;
}

/** Only this is stored. The secrets are random, so a fast hash is enough. */
export function hashSecret(secret: string): string {
  return hash('sha256', secret, 'base64url');
}
