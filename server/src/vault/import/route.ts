// Works out, from ssh's settings for a host, where ssh would really connect and through what.
import { basename } from 'node:path/win32';
import { parseArgs } from 'node:util';
import type { Hop, ListedServer } from './listing.ts';
import { readSshArguments, type Settings, shellWords } from './ssh-arguments.ts';

type Endpoint = Pick<ListedServer, 'host' | 'port' | 'user' | 'hops' | 'problem' | 'note'>;
type Route = Partial<Endpoint>;
type Expand = (text: string) => string;

const HOP = /^(?:ssh:\/\/)?(?:(?<user>.*)@)?(?<host>\[[^\]]+\]|[^:@\s]+)(?::(?<port>\d+))?$/;
const FORWARD = /^\[?(?<host>.+?)\]?:(?<port>\d+)$/;
const NOT_A_JUMP = { problem: 'It is reached through a ProxyCommand that is not a plain jump host.' };
/** Those that change only how long netcat waits, and which IP version it uses. */
const NETCAT_OPTIONS = {
  w: { type: 'string', short: 'w' },
  q: { type: 'string', short: 'q' },
  N: { type: 'boolean', short: 'N' },
  4: { type: 'boolean', short: '4' },
  6: { type: 'boolean', short: '6' },
} as const;

export function hostOf(alias: string, settings: Settings): string {
  return expander({ h: alias })(settings.get('hostname') ?? '%h').toLowerCase();
}

export function endpointOf(alias: string, settings: Settings): Endpoint {
  const [host, port] = [hostOf(alias, settings), settings.get('port')];
  const tokens = { h: host, n: alias, p: port ?? '22' };
  const user = expander(tokens)(settings.get('user') ?? '') || undefined;
  // With no User, %r is whoever runs ssh, which the file does not say.
  const route = routeOf(settings, expander({ ...tokens, r: user ?? '' }));
  const { host: farHost = host, port: farPort = tokens.p } = route;
  if (farHost === host && farPort === tokens.p) return { hops: [], ...route, host, port, user };
  const note = `Its ProxyCommand connects to this address, and not to ${host} port ${tokens.p}.`;
  return { hops: [], ...route, host: farHost, user, note };
}

function expander(tokens: Record<string, string>): Expand {
  return (text) =>
    text.replace(/%(.)/g, (token, name: string) => (name === '%' ? '%' : (tokens[name] ?? token)));
}

/** The two keywords compete: whichever came first is used. */
function proxyIn(settings: Settings): [keyword: string, value: string] | undefined {
  return settings.entries().find(([keyword]) => keyword === 'proxyjump' || keyword === 'proxycommand');
}

function routeOf(settings: Settings, expand: Expand): Route {
  const [keyword, value = 'none'] = proxyIn(settings) ?? [];
  if (value.toLowerCase() === 'none') return {};
  return keyword === 'proxyjump' ? routeOfProxyJump(expand(value)) : routeOfProxyCommand(value, expand);
}

function routeOfProxyJump(value: string): Route {
  const hops = value.split(',').map((hop) => HOP.exec(hop.trim())?.groups as Hop | undefined);
  if (hops.every((hop) => hop !== undefined))
    return { hops: hops.map((hop) => ({ ...hop, user: hop.user || undefined })) };
  return { problem: 'Its ProxyJump is not of the form [user@]host[:port].' };
}

/** Understands `ssh -W host:port gate` and `ssh gate nc host port`, as jump hosts were written before ProxyJump. */
function routeOfProxyCommand(line: string, expand: Expand): Route {
  const [program = '', ...args] = commandWords(line).map(expand);
  if (!/^ssh(\.exe)?$/.test(basename(program))) return NOT_A_JUMP;
  const { settings, destination, command } = readSshArguments(args);
  const forward = settings.get('forward');
  const far = forward ? FORWARD.exec(forward)?.groups : netcatTarget(command);
  if (!destination || !far?.host) return NOT_A_JUMP;
  if (settings.has('configfile')) return { problem: 'Its ProxyCommand reads another ssh config file.' };

  const [proxyKeyword, proxy] = proxyIn(settings) ?? [];
  if (proxyKeyword === 'proxycommand' && proxy?.toLowerCase() !== 'none') return NOT_A_JUMP;
  const { hops = [], problem } = routeOf(settings, (text) => text);
  const hop: Hop = {
    host: destination,
    hostName: settings.get('hostname'),
    user: settings.get('user'),
    port: settings.get('port'),
    hasOwnRoute: proxy !== undefined,
  };
  return { host: far.host.toLowerCase(), port: far.port, hops: [...hops, hop], problem };
}

/** A command's words, less what makes no difference to where it connects. */
function commandWords(line: string): string[] {
  return shellWords(line.replace(/^\s*exec\s+|\s2>\s*\/dev\/null\s*$/g, '')) ?? [];
}

/** ssh joins a command's words, and the shell on the far side splits them again. */
function netcatTarget(command: string[]): { host?: string; port?: string } | undefined {
  const [program = '', ...args] = commandWords(command.join(' '));
  const { values, positionals } = parseArgs({ args, options: NETCAT_OPTIONS, strict: false });
  const isPlain = Object.keys(values).every((option) => option in NETCAT_OPTIONS) && positionals.length === 2;
  return isPlain && /^(nc|ncat|netcat)$/.test(basename(program))
    ? { host: positionals[0], port: positionals[1] }
    : undefined;
}
