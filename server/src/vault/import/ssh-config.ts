import { type Directive, glob, type Line, LineType, parse } from 'ssh-config';
import {
  badListing,
  type ListedServer,
  type Listing,
  refuseIfTooMany,
  type Route,
  routeOfProxyCommand,
  routeOfProxyJump,
} from './listing.ts';

// The library's `compute` runs `Match exec` commands and nslookup, so only its parser and patterns are used.

interface Block {
  order: number;
  applies(alias: string, settings: Settings): boolean;
  settings: [keyword: string, value: string][];
}

type Settings = Map<string, string>;

const READ_KEYWORDS = new Set(['hostname', 'port', 'user', 'proxyjump', 'proxycommand', 'tag']);
const PATTERN = /[*?!]/;

export function readSshConfig(text: string): Listing {
  const warnings = new Set<string>();
  /** Indexed by alias, so that a long file is not walked once for each of its hosts. */
  const named = new Map<string, Block[]>();
  const general: Block[] = [];
  const aliases = new Set<string>();

  for (const [order, line] of parseLines(text).entries()) {
    const keyword = line.param.toLowerCase();
    const directives = 'config' in line ? directivesOf(line.config as Line[]) : [line];
    for (const warning of directives.flatMap(warningsFor)) warnings.add(warning);
    const settings = directives
      .map((directive): [string, string] => [directive.param.toLowerCase(), wordsOf(directive).join(' ')])
      .filter(([name]) => READ_KEYWORDS.has(name));

    const words = wordsOf(line);
    if (keyword === 'host') {
      const block = { order, settings, applies: (alias: string) => glob(words, alias) };
      const plain = words.filter((word) => !PATTERN.test(word));
      for (const alias of plain) aliases.add(alias);
      if (plain.length < words.length) general.push(block);
      else for (const alias of plain) named.set(alias, [...(named.get(alias) ?? []), block]);
    } else if (settings.length > 0) {
      const applies = keyword === 'match' ? matcherFor(words) : () => true;
      if (applies) general.push({ order, settings, applies });
      else warnings.add(`"Match ${words[0]} …" depends on where ssh runs, so its settings were left out.`);
    }
  }
  refuseIfTooMany(aliases.size);

  function describe(alias: string): ListedServer {
    const settings: Settings = new Map();
    for (const block of [...(named.get(alias) ?? []), ...general].sort((a, b) => a.order - b.order)) {
      if (!block.applies(alias, settings)) continue;
      // As in ssh, the first value of each keyword wins.
      for (const [keyword, value] of block.settings) if (!settings.has(keyword)) settings.set(keyword, value);
    }
    const tag = settings.get('tag');
    return {
      name: alias,
      host: hostOf(alias, settings),
      port: settings.get('port'),
      user: settings.get('user'),
      tags: tag ? [tag] : [],
      ...routeOf(settings),
    };
  }
  return { servers: Array.from(aliases, describe), warnings: [...warnings], describe };
}

function parseLines(text: string): Directive[] {
  // The parser would take the line after a keyword with no value for that value.
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const bad = lines.findIndex((line) => !/^(#|$|[A-Za-z]\w*(\s*=\s*|\s+)[^\s#=])/.test(line));
  if (bad >= 0) {
    throw badListing(
      `Line ${bad + 1} is not a keyword with a value. Give an OpenSSH config, or the JSON of \`ansible-inventory --list\`.`,
    );
  }
  try {
    return directivesOf(parse(lines.map((line) => line.replace(/\s/g, ' ')).join('\n')));
  } catch {
    throw badListing('The OpenSSH config has an unclosed quote or an unfinished Match.');
  }
}

function directivesOf(lines: Line[]): Directive[] {
  return Array.from(lines).filter((line) => line.type === LineType.DIRECTIVE);
}

function wordsOf({ value }: Directive): string[] {
  const words = typeof value === 'string' ? [value] : value.map(({ val }) => val);
  return words.map((word) => word.replace(/^'(.*)'$/, '$1'));
}

function warningsFor(directive: Directive): string[] {
  const [keyword, value] = [directive.param.toLowerCase(), wordsOf(directive).join(' ')];
  if (keyword === 'include') return [`"Include ${value}" was not followed. Paste those files in its place.`];
  if (keyword === 'canonicalizehostname' && value.toLowerCase() !== 'no') {
    return ['CanonicalizeHostname was not applied, so short host names stay short.'];
  }
  return [];
}

/** Undefined when the criteria cannot be judged from the file alone. */
function matcherFor(words: string[]): Block['applies'] | undefined {
  if (words.join().toLowerCase() === 'all') return () => true;
  const tests: Block['applies'][] = [];
  for (let index = 0; index < words.length; index += 2) {
    const [, negated, criterion] = /^(!?)(host|originalhost)$/.exec(words[index]?.toLowerCase() ?? '') ?? [];
    if (!criterion) return undefined;
    const patterns = words[index + 1] ?? '';
    tests.push(
      (alias, settings) =>
        glob(patterns, criterion === 'host' ? hostOf(alias, settings) : alias) === !negated,
    );
  }
  return (alias, settings) => tests.every((test) => test(alias, settings));
}

function hostOf(alias: string, settings: Settings): string {
  return settings.get('hostname')?.replace(/%[h%]/g, (token) => (token === '%h' ? alias : '%')) ?? alias;
}

/** The two keywords compete: whichever came first is used. */
function routeOf(settings: Settings): Route {
  for (const [keyword, value] of settings) {
    if (keyword === 'proxyjump') return routeOfProxyJump(value);
    if (keyword === 'proxycommand') return routeOfProxyCommand(value);
  }
  return { hops: [] };
}
