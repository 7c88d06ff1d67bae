import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { parseCookie, stringifySetCookie } from 'cookie';
import type { Proof } from '../access/authenticate.ts';
import type { NewSession } from '../access/sessions.ts';
import type { Config } from '../platform/config.ts';

export const SESSION_COOKIE = 'watchbill_session';

/** What a request or a WebSocket's handshake says about where it comes from. */
export interface Caller extends Proof {
  address: string;
  /** The origin of the page that sent it. Scripts have none. */
  origin: string | undefined;
  /** Sent by a page that is not the app's. Its cookie is ignored. */
  foreign: boolean;
  /** Whom the page shows as signed in. Another tab may have given the cookie to someone else since. */
  shownPersonId?: string;
}

export function callerOf(request: IncomingMessage, config: Config): Caller {
  const { authorization, cookie, origin } = request.headers;
  const foreign = isForeign(request, config);
  return {
    authorization,
    session: cookie && !foreign ? parseCookie(cookie)[SESSION_COOKIE] : undefined,
    address: addressOf(request, config),
    origin,
    foreign,
    shownPersonId: request.headers['x-watchbill-person']?.toString(),
  };
}

/** SameSite alone would let in other ports and subdomains of the same site. */
function isForeign({ headers }: IncomingMessage, { publicUrl }: Config): boolean {
  const site = headers['sec-fetch-site'];
  if (site) return site !== 'same-origin' && site !== 'none';
  // Browsers leave that header out of WebSocket handshakes, and over plain HTTP.
  if (headers.origin === undefined || headers.origin === publicUrl) return false;
  return URL.parse(headers.origin)?.host !== headers.host;
}

function addressOf({ headers, socket }: IncomingMessage, { trustProxy }: Config): string {
  // The proxy appends the address that it saw. Anything before that came from the caller.
  const forwarded = trustProxy ? String(headers['x-forwarded-for']).split(',').at(-1)?.trim() : undefined;
  const address = forwarded && isIP(forwarded) ? forwarded : socket.remoteAddress;
  return address?.replace(/^::ffff:/, '') ?? 'unknown';
}

/** The Set-Cookie header that signs a browser in, or out when there is no session. */
export function sessionCookie({ origin }: Pick<Caller, 'origin'>, session: NewSession | null): string {
  return stringifySetCookie({
    name: SESSION_COOKIE,
    value: session?.secret ?? '',
    expires: session?.expiresAt ?? new Date(0),
    path: '/',
    httpOnly: true,
    sameSite: 'lax',
    secure: origin?.startsWith('https:'),
  });
}
