// Reads an OpenSSH config as `ssh -G` would, but runs nothing in it: no `Match exec`, and no name lookup.
import {
  badListing,
  type ListedServer,
  type Listing,
  refuseIfTooMany,
  unreadableListing,
} from './listing.ts';
import { endpointOf, hostOf } from './route.ts';
import { setOnce, type Settings, shellWords } from './ssh-arguments.ts';

interface Directive {
  keyword: string;
  value: string;
  line: number;
}

/** A `Host` or `Match` line and what follows it, or the top of the file. */
interface Block {
  head: Directive;
  settings: [keyword: string, value: string][];
  /** Left out when it is found by its alias. */
  applies?: Condition;
}

type Condition = (alias: string, settings: Settings) => boolean;

const DIRECTIVE = /^([A-Za-z]\w*)(?:\s*=\s*|\s+)(?!ansible_\w+=)([^\s#=].*)/;
const READ_KEYWORDS = new Set(['hostname', 'port', 'user', 'proxyjump', 'proxycommand', 'tag']);
const PATTERN = /[*?!]/;
/** What each supported criterion of `Match` compares its patterns with. */
const MATCH_SUBJECTS = new Map<string, (alias: string, settings: Settings) => string>([
  ['host', hostOf],
  ['originalhost', (alias) => alias],
  ['tagged', (_alias, settings) => settings.get('tag') ?? ''],
]);

export function readSshConfig(text: string): Listing {
  const directives = directivesIn(text);
  const warnings = new Set(directives.flatMap(warningsFor));
  /** Indexed by alias, so that a long file is not walked once for each of its hosts. */
  const named = new Map<string, Block[]>();
  const general: Block[] = [];
  const hostLines: string[][] = [];

  for (const block of blocksOf(directives)) {
    const words = wordsOf(block.head);
    if (block.head.keyword === 'host') {
      const plain = words.filter((word) => !PATTERN.test(word));
      hostLines.push(plain);
      if (plain.length < words.length) general.push({ ...block, applies: patternTest(words) });
      else for (const alias of plain) named.set(alias, [...(named.get(alias) ?? []), block]);
    } else if (block.settings.length > 0) {
      const applies = conditionOf(words);
      if (typeof applies === 'function') general.push({ ...block, applies });
      else
        warnings.add(
          `"Match ${applies.unsupported}" is not supported, so the settings under it were left out.`,
        );
    }
  }
  const aliases = new Set(hostLines.flat());
  refuseIfTooMany(aliases.size);

  function describe(alias: string): ListedServer {
    const settings: Settings = new Map();
    for (const block of [...(named.get(alias) ?? []), ...general].sort((a, b) => a.head.line - b.head.line)) {
      if (block.applies?.(alias, settings) === false) continue;
      for (const [keyword, value] of block.settings) setOnce(settings, keyword, value);
    }
    const tag = settings.get('tag');
    return { name: alias, tags: tag ? [tag] : [], ...endpointOf(alias, settings) };
  }
  return {
    servers: mergeAliases(Array.from(aliases, describe), hostLines),
    warnings: [...warnings],
    describe,
  };
}

function directivesIn(text: string): Directive[] {
  return text.split(/\r\n?|\n/).flatMap((raw, index) => {
    const content = raw
      .replace(/\s/g, ' ')
      .replace(/(^| )#.*/, '')
      .trim();
    if (!content) return [];
    const [, keyword, value] = DIRECTIVE.exec(content) ?? [];
    if (!keyword || !value) throw unreadableListing(`Line ${index + 1} is not an ssh keyword with a value.`);
    return { keyword: keyword.toLowerCase(), value, line: index + 1 };
  });
}

function blocksOf(directives: Directive[]): Block[] {
  const blocks: Block[] = [{ head: { keyword: 'match', value: 'all', line: 0 }, settings: [] }];
  for (const directive of directives) {
    const { keyword, value } = directive;
    if (keyword === 'host' || keyword === 'match') blocks.push({ head: directive, settings: [] });
    if (!READ_KEYWORDS.has(keyword)) continue;
    // A command keeps its quotes, which are for the shell.
    blocks
      .at(-1)
      ?.settings.push([keyword, keyword === 'proxycommand' ? value : wordsOf(directive).join(' ')]);
  }
  return blocks;
}

function wordsOf({ value, line }: Directive): string[] {
  // Unlike a shell, ssh keeps a backslash that escapes nothing, as in `DOMAIN\user`.
  const words = shellWords(value.replace(/\\(["'\\ ])?/g, (escape, sign) => (sign ? escape : '\\\\')));
  if (!words) throw badListing(`Line ${line} has a quote that is not closed.`);
  return words;
}

function warningsFor({ keyword, value }: Directive): string[] {
  if (keyword === 'include') return [`"Include ${value}" was not followed. Paste those files in its place.`];
  if (keyword === 'canonicalizehostname' && value.toLowerCase() !== 'no') {
    return ['CanonicalizeHostname was not applied, so short host names stay short.'];
  }
  return [];
}

function patternTest(patterns: string[], flags = ''): (text: string) => boolean {
  const anyOf = (globs: string[]) => {
    const sources = globs.map((glob) =>
      Array.from(glob, (sign) => ({ '*': '.*', '?': '.' })[sign] ?? RegExp.escape(sign)).join(''),
    );
    return new RegExp(`^(?:${sources.join('|') || '(?!)'})$`, flags);
  };
  const wanted = anyOf(patterns.filter((pattern) => !pattern.startsWith('!')));
  const barred = anyOf(patterns.flatMap((pattern) => (pattern.startsWith('!') ? pattern.slice(1) : [])));
  return (text) => wanted.test(text) && !barred.test(text);
}

/** Gives the first criterion that cannot be judged from the file alone, if there is one. */
function conditionOf(given: string[]): Condition | { unsupported: string } {
  const words = given.flatMap((word) => /^(!?\w+)=(.+)/.exec(word)?.slice(1) ?? word);
  const tests: Condition[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [isWanted, criterion] = [!word.startsWith('!'), word.replace(/^!/, '').toLowerCase()];
    const subjectOf = MATCH_SUBJECTS.get(criterion);
    if (criterion === 'all') tests.push(() => isWanted);
    else if (subjectOf) {
      const matches = patternTest(words.shift()?.split(',') ?? [], criterion === 'tagged' ? '' : 'i');
      tests.push((alias, settings) => matches(subjectOf(alias, settings)) === isWanted);
    } else return { unsupported: criterion };
  }
  return (alias, settings) => tests.every((test) => test(alias, settings));
}

/** Aliases on one `Host` line become one server when they lead to one machine, under the first of those names. */
function mergeAliases(servers: ListedServer[], hostLines: string[][]): ListedServer[] {
  const kept = new Map(servers.map((server) => [server.name, server]));
  for (const line of hostLines) {
    const byMachine = new Map<string, ListedServer>();
    for (const server of new Set(line.flatMap((alias) => kept.get(alias) ?? []))) {
      const { host, port, user, hops, problem } = server;
      const machine = JSON.stringify([shortNameOn(line, server) ?? host, port, user, hops, problem]);
      const first = byMachine.get(machine);
      if (first) {
        first.aliases = [...(first.aliases ?? []), server.name, ...(server.aliases ?? [])];
        first.tags = [...new Set([...first.tags, ...server.tags])];
        kept.delete(server.name);
      } else byMachine.set(machine, server);
    }
  }
  return [...kept.values()];
}

/** With no `HostName`, `db1.example.test` is the `db1` beside it, unless that is short for another name too. */
function shortNameOn(line: string[], { name, host }: ListedServer): string | undefined {
  const [label] = name.split('.');
  if (host !== name.toLowerCase() || !label || label === name || !line.includes(label)) return undefined;
  return line.filter((alias) => alias.startsWith(`${label}.`)).length === 1 ? label.toLowerCase() : undefined;
}
