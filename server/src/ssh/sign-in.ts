import type { AnyAuthMethod, AuthHandlerMiddleware } from 'ssh2';
import type { Login } from '../vault/targets.ts';

/** The server's answer to a step that did not complete the sign-in. */
interface Answer {
  allowed: string[];
  wasAccepted: boolean;
}

/** Tries the key, then the password. A password is never sent twice, since servers lock accounts for that. */
export class SignIn {
  /** What the server asked for after it accepted a step, as with `AuthenticationMethods password,publickey`. */
  stillWanted: string[] = [];
  readonly #steps: Generator<AnyAuthMethod, void, Answer>;

  constructor(login: Login) {
    this.#steps = stepsOf(login);
  }

  readonly next: AuthHandlerMiddleware = (allowed, wasAccepted, take) => {
    if (wasAccepted) this.stillWanted = allowed;
    // ssh2 takes false as "nothing more to try", which its types leave out.
    take(this.#steps.next({ allowed: allowed ?? [], wasAccepted }).value ?? (false as never));
  };
}

function* stepsOf({ username, key, password }: Login): Generator<AnyAuthMethod, void, Answer> {
  const byKey = key && ({ type: 'publickey', username, key: key.privateKey } as const);
  const first = yield byKey ?? { type: 'none', username };
  const byPassword = password !== undefined && passwordStep(username, password, first.allowed);
  if (!byPassword) return;
  const second = yield byPassword;
  // The key was not refused, but only came too early.
  if (byKey && !first.wasAccepted && second.wasAccepted && second.allowed.includes('publickey')) yield byKey;
}

function passwordStep(username: string, password: string, allowed: string[]): AnyAuthMethod | undefined {
  if (allowed.includes('password')) return { type: 'password', username, password };
  if (!allowed.includes('keyboard-interactive')) return undefined;
  const unsent = [password];
  return {
    type: 'keyboard-interactive',
    username,
    prompt: (_name, _instructions, _language, prompts, finish) =>
      finish(prompts.map(({ echo }) => (echo ? '' : (unsent.pop() ?? '')))),
  };
}
