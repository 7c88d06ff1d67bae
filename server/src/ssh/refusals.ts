import { AppError } from '../platform/errors.ts';
import type { Target } from '../vault/targets.ts';

/** These end a connection before it has signed in, and would do so again. */
const LASTING_FAILURES = new Set(['authentication_failed', 'host_key_unverified']);

/**
 * Remembers for a while which sign-ins failed. OpenSSH 9.8 and later, like fail2ban, shuts out a whole address after a
 * few of those, so one bad credential in a map would otherwise lock out the good ones too.
 */
export class Refusals {
  readonly #forMs: number;
  readonly #byRevision = new Map<string, { target: Target; error: AppError; timer: NodeJS.Timeout }>();

  constructor(forMs: number) {
    this.#forMs = forMs;
  }

  async unlessRefused<T>(target: Target, signIn: () => Promise<T>): Promise<T> {
    const known = this.#byRevision.get(target.revision)?.error;
    if (known) {
      const pause = `Watchbill waits ${this.#forMs / 1000} s before it tries again, unless you test or save the server.`;
      throw new AppError(known.code, `${known.message} ${pause}`, known.details);
    }
    try {
      return await signIn();
    } catch (error) {
      if (error instanceof AppError && LASTING_FAILURES.has(error.code)) this.#remember(target, error);
      throw error;
    }
  }

  forget(matches: (target: Target) => boolean): void {
    for (const [revision, { target, timer }] of this.#byRevision) {
      if (!matches(target)) continue;
      clearTimeout(timer);
      this.#byRevision.delete(revision);
    }
  }

  #remember(target: Target, error: AppError): void {
    if (this.#byRevision.has(target.revision)) return;
    const timer = setTimeout(() => this.#byRevision.delete(target.revision), this.#forMs).unref();
    this.#byRevision.set(target.revision, { target, error, timer });
  }
}
