import { readFile } from 'node:fs/promises';
import { AppError, messageOf } from '../../platform/errors.ts';
import { isJsonObject } from '../../platform/json.ts';
import { watchbillCommand } from '../../platform/own-command.ts';
import { dataDirOf } from '../data-dir.ts';
import { findLocalServers } from '../local-server.ts';
import { usageError } from './exit-codes.ts';

export interface Address {
  url: string;
  token: string;
}

export interface ConnectionOptions extends Partial<Address> {
  config?: string;
}

const DEFAULT_URL = 'http://127.0.0.1:4700';

/** Options come first, then the `--config` file, the environment, and last the server on this machine. */
export async function findAddress(options: ConnectionOptions, env: NodeJS.ProcessEnv): Promise<Address> {
  const file = options.config ? await readConfig(options.config) : {};
  const local = await findLocalServers(dataDirOf(env));
  const given = options.url || file.url || env.WATCHBILL_URL?.trim();
  const url = originOf(given || local[0]?.url || DEFAULT_URL);
  // This machine's token has an admin's rights, so it goes to no other address.
  const localToken = local.find((server) => originOf(server.url) === url)?.token;
  const token = (options.token || file.token || env.WATCHBILL_TOKEN || localToken)?.trim();
  if (token && /^[!-~]+$/.test(token)) return { url, token };
  if (token) throw usageError('The token holds spaces or other characters that no token has. Copy it again.');
  if (given) {
    throw new AppError(
      'unauthenticated',
      `Set WATCHBILL_TOKEN or pass --token. Make one at ${url}/settings/tokens.`,
    );
  }
  throw new AppError(
    'unreachable',
    `No Watchbill is running from ${dataDirOf(env)}. Start one with \`${watchbillCommand()} serve\`, or pass --url and --token.`,
  );
}

/** Whether a password could travel to this address unread. */
export function isPrivateChannel(url: string): boolean {
  const { protocol, hostname } = new URL(url);
  return protocol === 'https:' || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

function originOf(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url.origin;
  throw usageError(`"${text}" is not an address. Write one such as https://watchbill.example.com.`);
}

async function readConfig(path: string): Promise<Partial<Address>> {
  const { parse } = await import('yaml');
  const value: unknown = await readFile(path, 'utf8')
    // A parser's excerpt of the file could show the token.
    .then((text) => parse(text, { prettyErrors: false, schema: 'failsafe' }) as unknown)
    .catch((error: unknown) => {
      throw usageError(`Cannot read ${path}: ${messageOf(error)}`);
    });
  const isSetting = ([key, setting]: [string, unknown]) =>
    /^(url|token)$/.test(key) && typeof setting === 'string';
  if (isJsonObject(value) && Object.entries(value).every(isSetting)) return value;
  throw usageError(
    `${path} may hold only \`url\` and \`token\`. A first-boot file goes to \`${watchbillCommand()} serve --config\`.`,
  );
}
