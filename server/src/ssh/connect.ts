import type { Duplex } from 'node:stream';
import ssh2, { type Client, type ServerHostKeyAlgorithm } from 'ssh2';
import { AppError } from '../platform/errors.ts';
import { Patience } from '../platform/patience.ts';
import { type HostKey, hostKeyOf } from '../vault/host-key.ts';
import type { Target } from '../vault/targets.ts';
import { BatchingSocket } from './batching-socket.ts';
import { HeadStart } from './head-start.ts';
import { SignIn } from './sign-in.ts';

export interface Timing {
  connectTimeoutMs: number;
  /** A connection is given up after KEEPALIVE_MISSES of these pass with no answer. */
  keepaliveMs: number;
  idleMs: number;
  /** How long a failed sign-in is not tried again. */
  refusalMs: number;
  /** Their pauses start at 100 ms and double. */
  turnedAwayRetries: number;
}

const KEEPALIVE_MISSES = 4;

/** The signature algorithms of each type of host key, best first. */
const HOST_KEY_ALGORITHMS: Record<string, ServerHostKeyAlgorithm[]> = {
  'ssh-ed25519': ['ssh-ed25519'],
  'ecdsa-sha2-nistp256': ['ecdsa-sha2-nistp256'],
  'ecdsa-sha2-nistp384': ['ecdsa-sha2-nistp384'],
  'ecdsa-sha2-nistp521': ['ecdsa-sha2-nistp521'],
  'ssh-rsa': ['rsa-sha2-512', 'rsa-sha2-256', 'ssh-rsa'],
};

export interface Connection {
  client: Client;
  headStart: HeadStart;
  hostKeyType: string;
  /** Aborts when the connection ends, for whatever reason. */
  lost: AbortSignal;
  close(): void;
}

export class HostKeyError extends AppError {
  readonly server: string;
  readonly presented: HostKey & { type: string; line: string };
  readonly pinned: string | null;

  constructor(target: Target, presented: HostKeyError['presented']) {
    const pinned = target.hostKey?.fingerprint ?? null;
    const message = pinned
      ? `The host key of ${target.displayName} has changed: ${pinned} is pinned, but it presents ${presented.fingerprint}. If the server was rebuilt, test it in the vault and trust the new key.`
      : `The host key of ${target.displayName} is not pinned yet. It presents ${presented.fingerprint}. Test the server in the vault, and trust that key if it is right.`;
    super('host_key_unverified', message, { pinned, presented: presented.fingerprint });
    this.server = target.qualifiedName;
    this.presented = presented;
    this.pinned = pinned;
  }
}

/** The server hung up before it showed its key. sshd does that alike for a penalty and past `MaxStartups`. */
export class TurnedAwayError extends AppError {
  constructor(target: Target) {
    const source = target.jumpHost?.displayName ?? 'this machine';
    super(
      'connection_failed',
      `${unreachable(target, new Error('it hangs up before sign-in')).message} OpenSSH does that to an address that it has penalised for failed sign-ins, for up to 10 minutes (PerSourcePenalties), and when it is too busy (MaxStartups). Look for a wrong credential or host key in use from ${source}.`,
    );
  }
}

/** Connects, checks the host key, and only then signs in. `jump` is a connection to the target's jump host. */
export async function connect(target: Target, jump: Connection | null, timing: Timing): Promise<Connection> {
  const pinnedType = target.hostKey?.type;
  let types = Object.keys(HOST_KEY_ALGORITHMS).sort(
    (a, b) => Number(b === pinnedType) - Number(a === pinnedType),
  );
  let mismatch: HostKeyError | undefined;
  for (;;) {
    try {
      return await handshake(target, await openSocket(target, jump, timing), jump, types, timing);
    } catch (error) {
      if (!(error instanceof HostKeyError)) throw mismatch && isNegotiationFailure(error) ? mismatch : error;
      // A bare fingerprint may belong to any of the server's keys, so each is asked for in turn.
      mismatch ??= error;
      const untried = types.filter((type) => type !== error.presented.type);
      if (pinnedType !== null || untried.length === 0 || untried.length === types.length) throw mismatch;
      types = untried;
    }
  }
}

function isNegotiationFailure(error: unknown): boolean {
  return error instanceof AppError && error.message.includes('no matching host key');
}

async function openSocket(target: Target, jump: Connection | null, timing: Timing): Promise<Duplex> {
  const { host, port } = target;
  const { promise, resolve, reject } = Promise.withResolvers<Duplex>();
  using _patience = new Patience(timing.connectTimeoutMs, () => reject(new Error('no answer')));
  let socket: Duplex | undefined;
  let gaveUp = false;
  try {
    if (jump) {
      jump.client.forwardOut('127.0.0.1', 0, host, port, (error, channel) => {
        if (error) reject(error);
        else if (gaveUp) channel.destroy();
        else resolve(channel);
      });
    } else {
      // With Nagle's algorithm on, each of a script's small messages waits some 40 ms for an acknowledgement.
      const tcp = new BatchingSocket().setNoDelay().connect({ host, port });
      socket = tcp.on('error', reject).on('connect', () => resolve(tcp));
    }
    return await promise;
  } catch (error) {
    gaveUp = true;
    socket?.destroy();
    throw unreachable(target, error as Error);
  }
}

function handshake(
  target: Target,
  socket: Duplex,
  jump: Connection | null,
  hostKeyTypes: string[],
  timing: Timing,
): Promise<Connection> {
  const { promise, resolve, reject } = Promise.withResolvers<Connection>();
  const client = new ssh2.Client();
  const lost = new AbortController();
  const signIn = target.login && new SignIn(target.login);
  let hostKeyType = '';
  const patience = new Patience(timing.connectTimeoutMs, () =>
    fail(unreachable(target, new Error('Timed out while waiting for handshake'))),
  );

  function close(): void {
    if (lost.signal.aborted) return;
    lost.abort();
    jump?.lost.removeEventListener('abort', hungUp);
    client.end();
    socket.destroy();
  }
  function fail(error: Error & { level?: string }): void {
    if (error instanceof AppError) reject(error);
    else if (error.level === 'client-authentication') reject(refusedLogin(target, signIn?.stillWanted));
    else if (hostKeyType || error.level === 'handshake') reject(unreachable(target, error));
    else reject(new TurnedAwayError(target));
    close();
  }
  function hungUp(): void {
    fail(new Error('it closed the connection'));
  }

  jump?.lost.addEventListener('abort', hungUp);
  client.on('error', fail).on('close', hungUp).on('end', hungUp);
  client.on('ready', () =>
    resolve({ client, headStart: new HeadStart(client), hostKeyType, lost: lost.signal, close }),
  );
  client.connect({
    sock: socket,
    username: target.login?.username ?? '',
    readyTimeout: 0,
    keepaliveInterval: timing.keepaliveMs,
    keepaliveCountMax: KEEPALIVE_MISSES,
    algorithms: { serverHostKey: hostKeyTypes.flatMap((type) => HOST_KEY_ALGORITHMS[type] ?? []) },
    authHandler: signIn?.next ?? [],
    hostVerifier(wire: Buffer) {
      const key = hostKeyOf(wire);
      hostKeyType = key.type;
      if (key.fingerprint !== target.hostKey?.fingerprint) {
        reject(new HostKeyError(target, { ...key, line: `${key.type} ${wire.toString('base64')}` }));
        return false;
      }
      if (!target.login) reject(missingCredential(target));
      return target.login !== null;
    },
  });
  return promise.finally(() => patience.stop());
}

function unreachable({ displayName, host, port, jumpHost }: Target, cause: NodeJS.ErrnoException): AppError {
  const reasons: Record<string, string> = {
    ECONNREFUSED: 'nothing is listening on that port',
    ENOTFOUND: 'that host name does not resolve',
  };
  const route = jumpHost ? ` through ${jumpHost.displayName}` : '';
  const reason = reasons[cause.code ?? ''] ?? (cause.message || cause.code);
  return new AppError(
    'connection_failed',
    `Cannot reach ${displayName} (${host} port ${port})${route}: ${reason}.`,
  );
}

function refusedLogin({ displayName, login }: Target, stillWanted: string[] = []): AppError {
  const advice =
    stillWanted.length > 0
      ? `It accepted one step, and then asked for ${stillWanted.join(' or ')}. The credential needs both a key and a password that the server accepts.`
      : 'Check its user name and its password or key.';
  return new AppError(
    'authentication_failed',
    `${displayName} refused the credential "${login?.credential}" (user ${login?.username}). ${advice}`,
  );
}

export function missingCredential({ displayName }: Target): AppError {
  return new AppError(
    'credential_required',
    `${displayName} has no default credential. Give it one in the vault, or name a credential.`,
  );
}
