import { AppError, type Failure, failureOf } from '../platform/errors.ts';
import { Masker } from '../vault/masker.ts';
import type { Target } from '../vault/targets.ts';
import { HostKeyError } from './connect.ts';
import type { Pool } from './pool.ts';
import { runScript } from './run-script.ts';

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
  ok: boolean;
  error: Failure | null;
  /** The key that the tested server presented, if it was reached. */
  fingerprint: string | null;
  untrustedKey: UntrustedHostKey | null;
  system: string | null;
}

const TIMEOUT_MS = 45_000;

/** Signs in on a new connection, since a pooled one would hide a changed key or password, and runs `uname`. */
export async function testServer(pool: Pool, target: Target): Promise<ServerTest> {
  const test: ServerTest = { ok: false, error: null, fingerprint: null, untrustedKey: null, system: null };
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    (await pool.connectAfresh(target, signal)).close();
    test.fingerprint = target.hostKey?.fingerprint ?? null;
    const masker = new Masker();
    let printed = '';
    const { exitCode } = await runScript(pool, {
      source: 'uname -sr',
      language: 'sh',
      env: {},
      target,
      sudo: false,
      masker,
      signal,
      beforeStart: async () => {},
      onOutput: async (_stream, text) => void (printed = (printed + text).slice(0, 1000)),
    });
    const said = masker.text(printed).trim();
    if (exitCode !== 0) throw new AppError('shell_failed', `Signed in, but a script failed to run: ${said}`);
    return { ...test, ok: true, system: said };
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
