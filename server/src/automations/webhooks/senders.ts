// How the services that send webhooks prove that they have the secret, and what they say about each delivery.
import { createHmac, timingSafeEqual } from 'node:crypto';
import { fingerprintOf, shortened } from '../text.ts';

/** By lower-case name. */
export type Headers = Record<string, string | undefined>;

/** Each holds an HMAC-SHA256 of the body in hex, some after `sha256=`. */
const SIGNATURE_HEADERS = [
  'x-watchbill-signature',
  // GitHub, Gitea and Forgejo.
  'x-hub-signature-256',
  'x-gitea-signature',
  // Bitbucket. GitHub and Gitea put a SHA-1 here, which never matches.
  'x-hub-signature',
  // Grafana has had both names.
  'x-grafana-alerting-signature',
  'x-grafana-alert-signature',
];

const EVENT_HEADERS = [
  'x-watchbill-event',
  'x-gitea-event',
  'x-github-event',
  'x-gitlab-event',
  'x-event-key',
];
/** What GitHub sends when a hook is made, and Bitbucket Data Center when its connection is tested. */
const PINGS = { 'x-github-event': 'ping', 'x-event-key': 'diagnostics:ping' };
const LONGEST_EVENT_NAME = 100;

/** Each stays the same when a delivery is sent again. GitLab's own UUIDs do not name one delivery. */
const DELIVERY_HEADERS = [
  'webhook-id',
  'idempotency-key',
  'x-github-delivery',
  'x-gitea-delivery',
  'x-request-uuid',
];

/** Only known names are kept, because senders and proxies put credentials in headers of any other. */
const HARMLESS_HEADER =
  /^(content-type|user-agent|idempotency-key|webhook-(id|timestamp)|x-(event-key|hook-uuid|request-(uu)?id|attempt-number|(watchbill|github|gitlab|gitea|forgejo)-.+))$/;
const CREDENTIAL_HEADER = /token|signature|secret|password/;

export function signatureOf(secret: string, body: Buffer | string): string {
  return `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
}

/** Whether the call carries the secret itself, or a signature made with it. */
export function provesSecret(headers: Headers, body: Buffer, secret: string): boolean {
  return (
    anyIs([...authorizationsIn(headers), headers['x-gitlab-token']], secret) ||
    isSigned(headers, body, secret) ||
    hasStandardSignature(headers, body, secret)
  );
}

/** Basic authentication may have the secret as its password, with any user name, or as a user name alone. */
function authorizationsIn({ authorization = '' }: Headers): string[] {
  const [, scheme = '', credentials = ''] = /^(\S+) +(.*)$/.exec(authorization) ?? [];
  if (scheme.toLowerCase() === 'bearer') return [credentials];
  if (scheme.toLowerCase() !== 'basic') return [];
  const [user = '', ...password] = Buffer.from(credentials, 'base64').toString().split(':');
  return [password.join(':') || user];
}

function isSigned(headers: Headers, body: Buffer, secret: string): boolean {
  const given = SIGNATURE_HEADERS.flatMap(
    (name) => headers[name]?.toLowerCase().replace(/^(sha256=)?/, 'sha256=') ?? [],
  );
  if (given.length === 0) return false;
  if (anyIs(given, signatureOf(secret, body))) return true;
  // Gitea signs its JSON before it wraps that in a form.
  const form = headers['x-gitea-signature'] ? new URLSearchParams(body.toString()) : undefined;
  const json = form?.size === 1 && form.get('payload');
  return json ? anyIs(given, signatureOf(secret, json)) : false;
}

/** The Standard Webhooks scheme, which GitLab's signing token follows. */
function hasStandardSignature(headers: Headers, body: Buffer, secret: string): boolean {
  const given = headers['webhook-signature']?.split(' ');
  if (!given) return false;
  const key = secret.startsWith('whsec_') ? Buffer.from(secret.slice('whsec_'.length), 'base64') : secret;
  const hmac = createHmac('sha256', key).update(`${headers['webhook-id']}.${headers['webhook-timestamp']}.`);
  return anyIs(given, `v1,${hmac.update(body).digest('base64')}`);
}

function anyIs(given: (string | undefined)[], expected: string): boolean {
  const wanted = Buffer.from(fingerprintOf(expected));
  return given.some((text) => text && timingSafeEqual(Buffer.from(fingerprintOf(text)), wanted));
}

export function isPing(headers: Headers): boolean {
  return Object.entries(PINGS).some(([name, event]) => headers[name] === event);
}

export function eventNameIn(headers: Headers): string | null {
  const name = firstOf(headers, EVENT_HEADERS);
  return name ? shortened(name, LONGEST_EVENT_NAME) : null;
}

export function deliveryIdIn(headers: Headers): string | undefined {
  // That is Bitbucket Data Center's name for it. From any other sender it may be a trace that many calls share.
  return firstOf(headers, headers['x-event-key'] ? [...DELIVERY_HEADERS, 'x-request-id'] : DELIVERY_HEADERS);
}

export function harmlessHeadersIn(headers: Headers, secret: string): Record<string, string> {
  const harmless = Object.entries(headers).filter(
    ([name, value]) =>
      HARMLESS_HEADER.test(name) && !CREDENTIAL_HEADER.test(name) && !value?.includes(secret),
  );
  return Object.fromEntries(harmless) as Record<string, string>;
}

function firstOf(headers: Headers, names: string[]): string | undefined {
  return names.map((name) => headers[name]).find(Boolean);
}
