import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { callbackify, promisify } from 'node:util';
import type { buildConnector } from 'undici';
import { addressRefusal, createAddressGuard, withoutBrackets } from './address-guard.ts';

/**
 * Opens sockets only to allowed addresses. It judges the very address that the socket is given, so a name that
 * resolves differently a moment later gains nothing.
 */
export function guardedConnector(
  build: typeof buildConnector,
  allowList: string[],
): buildConnector.connector {
  const allows = createAddressGuard(allowList);
  return (options, callback) => {
    const hostname = withoutBrackets(options.hostname);
    const port = Number(options.port) || (options.protocol === 'https:' ? 443 : 80);
    // Sockets look nothing up for a literal address.
    if (isIP(hostname) && !allows({ hostname, port, address: hostname })) {
      return queueMicrotask(() => callback(addressRefusal(hostname), null));
    }
    const lookUpAllowed: LookupFunction = (_hostname, lookupOptions, done) =>
      lookup(hostname, { ...lookupOptions, all: true }, (error, found) => {
        if (error) return done(error, []);
        const allowed = found.filter(({ address }) => allows({ hostname, port, address }));
        done(allowed.length > 0 ? null : addressRefusal(hostname), allowed);
      });
    // With autoSelectFamily, the socket always asks its lookup for a list.
    build({ lookup: lookUpAllowed, autoSelectFamily: true })(options, callback);
  };
}

/** Holds each new socket back until `beforeUse` has resolved. One that was held past `freshMs` may be dead, and is replaced. */
export function pausingConnector(
  connect: buildConnector.connector,
  beforeUse: () => Promise<void>,
  freshMs: number,
): buildConnector.connector {
  return callbackify(async (options: buildConnector.Options) => {
    const socket = await promisify(connect)(options);
    const connectedAt = performance.now();
    await beforeUse().catch((error: unknown) => {
      socket?.destroy();
      throw error;
    });
    if (performance.now() - connectedAt <= freshMs) return socket;
    socket?.destroy();
    return promisify(connect)(options);
  }) as buildConnector.connector;
}
