// Single sign-on by OpenID Connect. `signing-in.ts` lets people in, and `confirming.ts` finds out when they have left.
import { LRUCache } from 'lru-cache';
import ms from 'ms';
import type { Actor } from '../access/actor.ts';
import type { Trail } from '../access/audit.ts';
import { passwordSignIn } from '../access/passwords.ts';
import { demand } from '../access/policy.ts';
import type { NewSession } from '../access/sessions.ts';
import type { Agents } from '../agents/agents.ts';
import type { Check } from '../health/warnings.ts';
import type { Background } from '../platform/background.ts';
import { AppError } from '../platform/errors.ts';
import type { Precondition } from '../platform/etag.ts';
import type { Platform } from '../platform/platform.ts';
import { etagOfSetting } from '../platform/settings.ts';
import type { Keyring } from '../vault/keyring.ts';
import { deleteSignOn, saveSignOn, setPasswordSignIn } from './configuring.ts';
import { confirmDue, createConfirming } from './confirming.ts';
import type { SignOnDeps } from './deps.ts';
import type { Provider } from './provider.ts';
import { type SignOnInput, type SignOnSettings, signOnSetting } from './settings.ts';
import { begin, type Departure, finish, openTicket, type Ticket } from './signing-in.ts';

const DISCOVERY_MS = ms('10m');
const WARN_AFTER_MS = ms('30m');

export interface SignInMethods {
  passwords: boolean;
  providerName: string | null;
}

export interface SignOn {
  /** For anyone to see. */
  methods(): Promise<SignInMethods>;
  settings(actor: Actor): Promise<SignOnSettings | null>;
  save(actor: Actor, input: SignOnInput, precondition?: Precondition): Promise<SignOnSettings>;
  remove(actor: Actor): Promise<void>;
  setPasswordSignIn(actor: Actor, isOn: boolean): Promise<void>;
  begin(request: { redirectUri: string; next: string }): Promise<Departure>;
  openTicket(sealed: string | undefined): Ticket | null;
  /** A session, or one more trip to the provider. */
  finish(trail: Trail, ticket: Ticket, answer: URLSearchParams): Promise<NewSession | Departure>;
  /** One pass of the background work. */
  confirmDue(): Promise<number>;
  checks: Check[];
  background: Background[];
}

export function createSignOn({ agents, ...parts }: Platform & { keyring: Keyring; agents: Agents }): SignOn {
  const { db, keyring } = parts;
  const discovered = new LRUCache<string, Provider, SignOnSettings>({
    max: 1,
    ttl: DISCOVERY_MS,
    ignoreFetchAbort: true,
    fetchMethod: (_etag, _stale, { context }) => discover(context),
  });

  async function discover(settings: SignOnSettings): Promise<Provider> {
    const { discoverProvider } = await import('./provider.ts');
    const secret = settings.sealedClientSecret ? keyring.open(settings.sealedClientSecret) : undefined;
    return discoverProvider(settings, secret, agents.http.fetcher({ trusted: true, carriesSecrets: true }));
  }

  async function connect(): ReturnType<SignOnDeps['connect']> {
    const settings = await signOnSetting.read(db);
    if (!settings) throw new AppError('not_found', 'Single sign-on is not set up.');
    return {
      settings,
      provider: await discovered.forceFetch(etagOfSetting(settings), { context: settings }),
    };
  }

  const deps: SignOnDeps = { ...parts, connect, discover };
  return {
    methods: async () => ({
      passwords: await passwordSignIn.read(db),
      providerName: (await signOnSetting.read(db))?.name ?? null,
    }),
    async settings(actor) {
      demand(actor, 'administer');
      return signOnSetting.read(db);
    },
    save: (...request) => saveSignOn(deps, ...request),
    remove: (actor) => deleteSignOn(deps, actor),
    setPasswordSignIn: (actor, isOn) => setPasswordSignIn(deps, actor, isOn),
    begin: (request) => begin(deps, request),
    openTicket: (sealed) => openTicket(deps, sealed),
    finish: (...request) => finish(deps, ...request),
    confirmDue: () => confirmDue(deps),
    checks: [unconfirmedCheck(deps)],
    background: [createConfirming(deps)],
  };
}

function unconfirmedCheck({ db, clock }: Platform): Check {
  return {
    code: 'sign_on_failing',
    title: 'The sign-on provider is not confirming people',
    link: '/settings/sign-on',
    alarm: { over: 'The sign-on provider confirms people again', waits: true },
    async find() {
      const since = new Date(clock.now().getTime() - WARN_AFTER_MS);
      const first = await db.prisma.identity.findFirst({
        where: {
          failure: { not: null },
          confirmedAt: { lt: since },
          validUntil: { not: null },
          person: { revokedAt: null },
        },
        orderBy: { validUntil: 'asc' },
      });
      if (!first?.validUntil) return false;
      return `Unless it does, people and their automations are suspended from ${first.validUntil.toISOString()}. ${first.failure}`;
    },
  };
}
