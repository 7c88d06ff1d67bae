import type { ServerResponse } from 'node:http';
import { parseCookie, stringifySetCookie } from 'cookie';
import type { Departure } from '../../sign-on/signing-in.ts';
import { SESSION_COOKIE, sessionCookie } from '../caller.ts';
import { publicErrorOf } from '../errors.ts';
import type { Route } from '../route.ts';

export const START_PATH = '/sign-on/start';
export const CALLBACK_PATH = '/sign-on/callback';
const MAX_NEXT_LENGTH = 1000;
/** Each of these requests makes one to the provider. */
const COST = 5;

/** A browser is sent here as a whole page, so a failure leads back to the sign-in page, which explains its code. */
export const signOnRoutes: Route[] = [
  {
    method: 'GET',
    path: START_PATH,
    async handle({ services: { signOn, config, log }, response, url, address, limit }) {
      await limit({ address, at: 'sign-on' }, COST);
      const origin = config.publicUrl ?? url.origin;
      const next = pathWithin(origin, url.searchParams.get('next'));
      try {
        depart(response, origin, await signOn.begin({ redirectUri: origin + CALLBACK_PATH, next }));
      } catch (error) {
        const { code, message } = publicErrorOf(error, log);
        log.warn({ code, reason: message }, 'a sign-in could not start');
        redirect(response, signInPage(code, next));
      }
    },
  },
  {
    method: 'GET',
    path: CALLBACK_PATH,
    async handle({ services: { signOn, access, config, log }, request, response, url, address, limit }) {
      await limit({ address, at: 'sign-on' }, COST);
      const origin = config.publicUrl ?? url.origin;
      // The provider's page sent the browser here, so the cookies are read although the request is a foreign one.
      const cookies = parseCookie(request.headers.cookie ?? '');
      const ticket = signOn.openTicket(cookies[ticketName(url.searchParams.get('state'))]);
      if (!ticket) return redirect(response, signInPage('sign_on_expired', '/'));
      response.appendHeader(
        'set-cookie',
        ticketCookie(origin, { state: ticket.state, sealedTicket: '', expiresAt: new Date(0) }),
      );

      const trail = access.openTrail({ address, action: 'signOn' });
      try {
        const outcome = await signOn.finish(trail, ticket, url.searchParams);
        if ('url' in outcome) return depart(response, origin, outcome);
        const earlier = cookies[SESSION_COOKIE];
        if (earlier) await access.endSession(earlier);
        await trail.close({ actor: outcome.person });
        response.appendHeader('set-cookie', sessionCookie({ origin }, outcome));
        redirect(response, origin + ticket.next);
      } catch (error) {
        const { code, message } = publicErrorOf(error, log);
        await trail.close({ actor: null, errorCode: code, sentence: `could not sign in. ${message}` });
        redirect(response, signInPage(code, ticket.next));
      }
    },
  },
];

/** `next` never leads to another site. */
function pathWithin(origin: string, next: string | null): string {
  const url = URL.parse(next ?? '/', origin);
  const path = url?.href.startsWith(`${origin}/`) ? url.href.slice(origin.length) : '/';
  return path.length <= MAX_NEXT_LENGTH ? path : '/';
}

function signInPage(error: string, next: string): string {
  return `/sign-in?${new URLSearchParams({ error, next })}`;
}

/** One for each sign-in, so that two tabs can each finish theirs. */
function ticketName(state: string | null): string {
  return `watchbill_sign_on_${state}`;
}

function ticketCookie(origin: string, { state, sealedTicket, expiresAt }: Omit<Departure, 'url'>): string {
  return stringifySetCookie({
    name: ticketName(state),
    value: sealedTicket,
    expires: expiresAt,
    path: CALLBACK_PATH,
    httpOnly: true,
    sameSite: 'lax',
    secure: origin.startsWith('https:'),
  });
}

function depart(response: ServerResponse, origin: string, departure: Departure): void {
  response.appendHeader('set-cookie', ticketCookie(origin, departure));
  redirect(response, departure.url);
}

function redirect(response: ServerResponse, location: string): void {
  response.writeHead(303, { location }).end();
}
