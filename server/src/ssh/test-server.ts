import { AppError, type Failure, failureOf } from '../platform/errors.ts';
import { asText, type JsonObject } from '../platform/json.ts';
import type { Target } from '../vault/targets.ts';
import { HostKeyError } from './connect.ts';
import type { Pool } from './pool.ts';

/** A key that a person may now choose to trust. */
export interface UntrustedHostKey {
  /** `vault/name` of the tested server, or of one of its jump hosts. */
  server: string;
  type: string;
  fingerprint: string;
  publicKey: string;
  /** Set when the key has changed. */
  pinnedFingerprint: string | null;
}

export interface ServerTest {
  /** `vault/name`. */
  server: string;
  ok: boolean;
  error: Failure | null;
  /** The key that the tested server presented, if it was reached. */
  fingerprint: string | null;
  untrustedKey: UntrustedHostKey | null;
  system: string | null;
}

const TIMEOUT_MS = 45_000;

export function unreached(server: string, error: Failure | null = null): ServerTest {
  return { server, ok: false, error, fingerprint: null, untrustedKey: null, system: null };
}

/** Signs in on a new connection, since a pooled one would hide a changed key or password, and gathers the facts. */
export async function testServer(
  pool: Pool,
  target: Target,
  gatherFacts: (target: Target) => Promise<JsonObject>,
): Promise<ServerTest> {
  const test = unreached(target.qualifiedName);
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    (await pool.connectAfresh(target, signal)).close();
    test.fingerprint = target.hostKey?.fingerprint ?? null;
    const { system, kernel } = await gatherFacts(target);
    return { ...test, ok: true, system: `${asText(system)} ${asText(kernel)}` };
  } catch (error) {
    if (error === signal.reason)
      return { ...test, error: { code: 'timeout', message: 'The server is too slow.' } };
    if (!(error instanceof AppError)) throw error;
    if (error instanceof HostKeyError) {
      const { fingerprint, type, line } = error.presented;
      test.untrustedKey = {
        server: error.server,
        type,
        fingerprint,
        publicKey: line,
        pinnedFingerprint: error.pinned,
      };
      if (error.server === target.qualifiedName) test.fingerprint = fingerprint;
    }
    return { ...test, error: failureOf(error) };
  }
}
