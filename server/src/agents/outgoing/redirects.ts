import { AppError } from '../../platform/errors.ts';

export interface Hop {
  url: URL;
  method: string;
  headers: [string, string][];
  body: string | undefined;
}

/** Any other header may be a credential, such as `x-api-key`, and stays with the host that it was written for. */
const PORTABLE_HEADERS = new Set(['accept', 'accept-language', 'content-type', 'user-agent']);

export interface RedirectPolicy {
  /** Refuses redirects to another host. */
  carriesSecrets?: boolean;
  /** Refuses to become a GET, whose success would say nothing of the request. */
  keepsMethod?: boolean;
}

/** The request that a redirect asks for. */
export function followRedirect(
  from: Hop,
  status: number,
  location: string,
  { carriesSecrets, keepsMethod }: RedirectPolicy,
): Hop {
  const url = new URL(location, from.url);
  const upgraded = url.protocol === 'https:' && url.host === from.url.host;
  const sameHost = url.origin === from.url.origin || upgraded;
  if (carriesSecrets && !sameHost) {
    throw new AppError(
      'redirect_refused',
      `${from.url.origin} redirected to ${url.origin}. A request with a secret in it never follows a redirect to another host.`,
      { final: true },
    );
  }
  const headers = sameHost ? from.headers : from.headers.filter(([name]) => PORTABLE_HEADERS.has(name));
  // Browsers also turn a POST into a GET after a 301. But an address that has moved has not acted on the request.
  const becomesGet =
    status === 303 ? !['GET', 'HEAD'].includes(from.method) : status === 302 && from.method === 'POST';
  if (becomesGet && keepsMethod) {
    throw new AppError(
      'redirect_refused',
      `${from.url.origin} answered with a redirect (${status}), as a sign-in page does. Save the address that takes the request.`,
      { final: true },
    );
  }
  return becomesGet
    ? { url, method: 'GET', headers: headers.filter(([name]) => name !== 'content-type'), body: undefined }
    : { ...from, url, headers };
}
