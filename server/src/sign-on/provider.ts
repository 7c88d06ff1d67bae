// All talk with the OpenID Connect provider. Only `sign-on.ts` loads this, and only once it is needed.
import * as oidc from 'openid-client';
import { reasonOf } from '../agents/outgoing/causes.ts';
import type { Fetch } from '../agents/outgoing/http.ts';
import { AppError } from '../platform/errors.ts';
import { isPrivateWay } from '../platform/private-way.ts';
import { type Claims, isComplete, type Profile, profileOf } from './claims.ts';
import type { SignOnSettings } from './settings.ts';

const TIMEOUT_SECONDS = 10;
/** Asked for where the provider lists them. Google refuses a request with either. */
const OPTIONAL_SCOPES = ['offline_access', 'groups'];
/** The only answers that are about the person. Any other, such as `invalid_client`, is a fault to wait out. */
const REFUSALS = new Set(['invalid_grant', 'access_denied']);

/** What binds the provider's answer to the browser that asked. */
export interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
  redirectUri: string;
}

export interface Grant {
  refreshToken: string | undefined;
  /** A step of its own, so that a new refresh token can be stored even if this fails. */
  profile(): Promise<Profile>;
}

/** Each method throws `provider_refused` when the provider turns the person down, and else `provider_failed`. */
export interface Provider {
  /** As the provider itself writes it. */
  issuer: string;
  challenge(redirectUri: string, asksConsent: boolean): Promise<{ url: string; challenge: Challenge }>;
  redeem(challenge: Challenge, answer: URLSearchParams): Promise<Grant>;
  refresh(subject: string, refreshToken: string): Promise<Grant>;
}

export async function discoverProvider(
  settings: Pick<SignOnSettings, 'issuer' | 'clientId' | 'scopes' | 'groupsClaim'>,
  clientSecret: string | undefined,
  fetch: Fetch,
): Promise<Provider> {
  const { clientId, groupsClaim } = settings;
  const issuer = new URL(settings.issuer);
  const explain = (error: unknown): never => {
    throw explained(error, issuer.host);
  };
  const config = await oidc
    .discovery(issuer, clientId, undefined, authenticationWith(clientSecret), {
      timeout: TIMEOUT_SECONDS,
      // Plain HTTP is for loopback only, which the next lines see to.
      execute: [oidc.allowInsecureRequests],
      async [oidc.customFetch](url, options) {
        if (!isPrivateWay(new URL(url))) throw new Error(`it names an address without HTTPS, ${url}.`);
        return fetch(url, options as RequestInit);
      },
    })
    .catch(explain);
  const metadata = config.serverMetadata();
  const listed = OPTIONAL_SCOPES.filter((scope) => metadata.scopes_supported?.includes(scope));
  const scopes = new Set([
    'openid',
    ...(settings.scopes?.split(/[\s,]+/) ?? ['email', 'profile', ...listed]),
  ]);

  function grantOf(
    tokens: Awaited<ReturnType<typeof oidc.refreshTokenGrant | typeof oidc.authorizationCodeGrant>>,
    subject: string,
  ): Grant {
    const idToken = tokens.claims();
    async function readProfile(): Promise<Profile> {
      if (idToken && idToken.sub !== subject) throw new Error('it answered about someone else.');
      const sources: Claims[] = idToken ? [idToken] : [];
      if (metadata.userinfo_endpoint && !(idToken && isComplete(idToken, groupsClaim)))
        sources.push(await oidc.fetchUserInfo(config, tokens.access_token, subject));
      const profile = profileOf(subject, sources, groupsClaim);
      // A refresh need not bring an ID token, and that may be the only place where the groups are.
      if (!idToken && profile.groups.length === 0) throw new Error('it sent neither an ID token nor groups.');
      return profile;
    }
    return { refreshToken: tokens.refresh_token, profile: () => readProfile().catch(explain) };
  }

  return {
    issuer: metadata.issuer,

    async challenge(redirectUri, asksConsent) {
      const [state, nonce, verifier] = [
        oidc.randomState(),
        oidc.randomNonce(),
        oidc.randomPKCECodeVerifier(),
      ];
      const url = oidc.buildAuthorizationUrl(config, {
        redirect_uri: redirectUri,
        scope: [...scopes].join(' '),
        state,
        nonce,
        code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
        code_challenge_method: 'S256',
        // Google's way of asking for a refresh token. OAuth has others ignore what they do not know.
        access_type: 'offline',
        ...(asksConsent && { prompt: 'consent' }),
      });
      return { url: url.href, challenge: { state, nonce, verifier, redirectUri } };
    },

    async redeem({ state, nonce, verifier, redirectUri }, answer) {
      const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
      const tokens = await oidc
        .authorizationCodeGrant(config, new URL(`${redirectUri}?${answer}`), checks)
        .catch(explain);
      // With a nonce to check, an answer that has no ID token was refused above.
      return grantOf(tokens, tokens.claims()?.sub ?? '');
    },

    refresh: async (subject, refreshToken) =>
      grantOf(await oidc.refreshTokenGrant(config, refreshToken).catch(explain), subject),
  };
}

/** In the body where that is allowed: providers disagree on how a secret is escaped in the header. */
function authenticationWith(secret: string | undefined): oidc.ClientAuth {
  if (!secret) return oidc.None();
  return (server, ...request) => {
    const inBody = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    return (inBody ? oidc.ClientSecretPost : oidc.ClientSecretBasic)(secret)(server, ...request);
  };
}

/** The library's errors carry whole responses, tokens included, so only their words are passed on. */
function explained(error: unknown, host: string): AppError {
  if (error instanceof AppError) return error;
  if (error instanceof oidc.ResponseBodyError || error instanceof oidc.AuthorizationResponseError) {
    const said = [error.error, error.error_description].filter(Boolean).join(': ').slice(0, 300);
    return new AppError(
      REFUSALS.has(error.error) ? 'provider_refused' : 'provider_failed',
      `${host} answered ${said}`,
    );
  }
  return new AppError('provider_failed', `The exchange with ${host} failed: ${reasonIn(error)}`);
}

function reasonIn(error: unknown): string {
  if (error instanceof oidc.WWWAuthenticateChallengeError)
    return `HTTP ${error.status}. Check the client ID and secret.`;
  if (!(error instanceof oidc.ClientError)) return reasonOf(error);
  const cause = error.cause as { status?: number; message?: string; body?: { issuer?: string } } | undefined;
  if (cause?.body?.issuer) return `its issuer is ${cause.body.issuer}. Enter exactly that.`;
  return cause?.status ? `${error.message} (HTTP ${cause.status}).` : `${cause?.message ?? error.message}.`;
}
